"""Shows on stderr that slow work is going on. Quick work shows nothing."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from maze import stages
from maze.console import printable

QUIET_SECONDS = 2.0


@contextmanager
def waiting(task: str, measured: bool = False) -> Iterator[Callable[[float], object]]:
    """Yields a function that takes the share done, for work that is `measured`."""
    form = "{desc}" + " {bar:24} {percentage:3.0f}%" * measured + "{postfix} ({elapsed_s:.0f} s)"
    is_log, finished = not sys.stderr.isatty(), threading.Event()
    options = {
        "delay": QUIET_SECONDS,
        "mininterval": 5 if is_log else 0.2,
        "miniters": 0,
        "leave": is_log,
        "bar_format": form,
    }
    with tqdm(desc=f"maze: {printable(task)}", total=1, **options) as bar:  # type: ignore[call-overload]

        def keep_time() -> None:
            while not finished.wait(0.2):
                bar.update(0)

        (thread := threading.Thread(target=keep_time, daemon=True)).start()
        token = stages.listener.set(lambda stage: bar.set_postfix_str(stage, refresh=False))
        try:
            yield lambda share: setattr(bar, "n", share)
        finally:
            stages.listener.reset(token)
            finished.set()
            thread.join()
