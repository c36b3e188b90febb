import signal
import time
from contextlib import suppress

import pytest

from maze.cli.stopping import REPEAT_AFTER, stopped_by_signals


@pytest.fixture(autouse=True)
def as_in_a_terminal():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def work(seconds):
    for _ in range(round(seconds * 100)):
        time.sleep(0.01)


@pytest.mark.parametrize(("number", "error"), [(signal.SIGINT, KeyboardInterrupt), (signal.SIGTERM, SystemExit)])
def test_a_signal_that_a_library_swallows_comes_again_but_not_while_cleaning_up(number, error):
    done, before = [], signal.getsignal(number)
    with pytest.raises(error), stopped_by_signals():
        try:
            with suppress(BaseException):
                signal.raise_signal(number)
            work(10)
            done.append("the work")
        finally:
            work(3 * REPEAT_AFTER)
            done.append("cleaning up")
    work(3 * REPEAT_AFTER)
    assert done == ["cleaning up"]
    assert signal.getsignal(number) == before
