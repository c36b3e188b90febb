"""Shows on stderr that slow work is going on. Quick work shows nothing."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from maze import stages

QUIET_SECONDS = 2.0


@contextmanager
def waiting(task: str) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the share done, for work that knows it."""
    began, finished = time.monotonic(), threading.Event()
    detail = ""

    def announce(stage: str) -> None:
        nonlocal detail
        detail = f": {stage}"

    def advance(share: float) -> None:
        nonlocal detail
        detail = f" [{'#' * round(share * 24):.<24}] {share:4.0%}"

    def show() -> None:
        terminal = sys.stderr.isatty()
        pause, width = QUIET_SECONDS, 0
        while not finished.wait(pause):
            line = f"maze: {task}{detail} ({time.monotonic() - began:.0f} s)"
            print(f"\r{line:{width}}" if terminal else line, end="" if terminal else "\n", file=sys.stderr, flush=True)
            pause, width = (0.2, len(line)) if terminal else (5.0, 0)
        if width:
            print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    token = stages.listener.set(announce)
    try:
        yield advance
    finally:
        stages.listener.reset(token)
        finished.set()
        thread.join()
