"""Loads levels beside the game, so that the window never freezes, and notices when their files are saved."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

from maze.errors import MazeError, UnreadableError
from maze.level.level import Level

Opener = Callable[[], Level]
LOOK_EVERY = 0.12


class Loaded(NamedTuple):
    result: Level | MazeError
    opener: Opener
    is_reload: bool


def _stamps(paths: Sequence[Path]) -> list[object]:
    """By name rather than by handle, since many editors save by renaming a new file over the old."""

    def stamp(path: Path) -> object:
        try:
            status = path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino

    return [stamp(path) for path in paths]


class Loader:
    def __init__(self, level: Level, opener: Opener) -> None:
        self._awaited: Future[Loaded] | None = None
        self._looked = 0.0
        self._watch(level.provenance.files, opener)

    def _watch(self, paths: Sequence[Path], opener: Opener) -> None:
        self._opener, self._paths = opener, paths
        self._loaded = self._seen = _stamps(self._paths)

    def open(self, opener: Opener, is_reload: bool = False) -> None:
        self._awaited = awaited = Future[Loaded]()  # in place of any earlier one

        def work() -> None:
            result: Level | MazeError
            try:
                result = opener()
                result.route_line  # noqa: B018  (the slow part of starting it)
            except MazeError as error:
                result = error
            except Exception as error:  # a fault in a reader must not cost the player the game in progress
                result = MazeError(f"the maze could not be read ({type(error).__name__}: {error})")
            awaited.set_result(Loaded(result, opener, is_reload))

        threading.Thread(target=work, daemon=True).start()

    @property
    def busy(self) -> bool:
        return self._awaited is not None

    def _follow(self, loaded: Loaded) -> None:
        """A broken save may name a file that is yet to be made, so that is watched too."""
        result = loaded.result
        if isinstance(result, Level) and not (loaded.is_reload and result.provenance.files == self._paths):
            self._watch(result.provenance.files, loaded.opener)
        elif isinstance(result, UnreadableError) and loaded.is_reload and not set(result.files) <= set(self._paths):
            self._watch(list(dict.fromkeys([*self._paths, *result.files])), loaded.opener)

    def poll(self) -> Loaded | None:
        if self._awaited and self._awaited.done():
            loaded, self._awaited = self._awaited.result(), None
            self._follow(loaded)
            return loaded
        if not self.busy and time.monotonic() > self._looked + LOOK_EVERY:
            self._looked, before, self._seen = time.monotonic(), self._seen, _stamps(self._paths)
            if self._seen == before != self._loaded:  # changed, and no longer changing
                self._loaded = self._seen
                self.open(self._opener, is_reload=True)
        return None
