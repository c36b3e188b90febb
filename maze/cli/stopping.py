"""Ends a command on Ctrl-C or SIGTERM by an exception, so that files are closed and temporary ones removed.

trimesh catches BaseException in many places, its imports among them, and would carry on as if nothing had happened.
So the signal is repeated until the command has ended.
"""

import signal
import sys
import threading
from _thread import interrupt_main
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

REPEAT_AFTER = 0.1  # seconds


@contextmanager
def stopped_by_signals() -> Iterator[None]:
    received: list[signal.Signals] = []
    ended = threading.Event()

    def repeat() -> None:
        while not ended.wait(REPEAT_AFTER):
            interrupt_main(received[0])

    def stop(number: int, frame: FrameType | None) -> None:
        if not received:
            received.append(signal.Signals(number))
            threading.Thread(target=repeat, daemon=True).start()
        if not _is_cleaning_up():
            raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)

    with ExitStack() as stack:
        for number in (signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) != signal.SIG_IGN:  # as Ctrl-C is for a shell's background job
                stack.callback(signal.signal, number, signal.signal(number, stop))
        stack.callback(ended.set)
        yield


def _is_cleaning_up() -> bool:
    """Whether this is a `finally` block, or the like, on the way out after an earlier signal."""
    error = sys.exc_info()[1]
    while error and not isinstance(error, KeyboardInterrupt | SystemExit):
        error = error.__context__
    return error is not None
