"""From a file to a level."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from maze.errors import MazeError, UnreadableError
from maze.formats.options import Options
from maze.formats.registry import read
from maze.formats.source import Source
from maze.layout.grid import Grid
from maze.layout.layout import RefusedPictureError
from maze.level.build import build
from maze.level.level import Level
from maze.level.placing import MisplacedError


def load(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    wall: str | None = None,
    invert: bool = False,
    start: Sequence[float] | None = None,
    goal: Sequence[float] | Sequence[Sequence[float]] | None = None,
    up: str | None = None,
    scale: float | None = None,
    page: int | None = None,
    sheet: str | None = None,
    layers: str | int | None = None,
) -> Level:
    """Read any maze file. The keywords are the command line's reading flags; `goal` may list several.

    Raises MazeError if it cannot be read.
    """
    flags = {
        "format": format,
        "wall": wall,
        "invert": invert,
        "start": start,
        "goal": goal,
        "up": up,
        "scale": scale,
        "page": page,
        "sheet": sheet,
        "layers": layers,
    }
    return load_with(path, flags)


def load_with(path: str | os.PathLike[str], flags: dict[str, Any], first_release: bool = False) -> Level:
    files: dict[Path, bytes] = {}
    try:
        options = replace(Options.checked(flags), first_release=first_release)
        return _level(Source(Path(path), read=files), options)
    except RefusedPictureError as error:
        raise RefusedPictureError(f"{path}: {error}", error.backdrop, list(files)) from None
    except MazeError as error:
        raise UnreadableError(f"{path}: {error}", list(files)) from None
    except MemoryError:
        raise MazeError(f"{path}: there is not enough memory to read it") from None


def _level(source: Source, options: Options) -> Level:
    layout = read(source, options)
    provenance = layout.provenance._replace(digest=source.digest, files=tuple(source.read), flags=options.stated())
    try:
        return build(replace(layout, provenance=provenance))
    except MisplacedError:
        if (layout.backdrop or isinstance(layout, Grid)) and not options.first_release:
            with suppress(MazeError):  # its items may fit only as the first release read a picture, or several plans
                return _level(Source(source.path), replace(options, first_release=True))
        raise
    except MazeError as error:
        if layout.backdrop and not options.stated():
            raise RefusedPictureError(str(error), layout.backdrop) from None
        raise
