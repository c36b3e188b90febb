"""Reads a workbook: the sheet that is asked for, or the first that holds a maze."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from maze.errors import MazeError, located
from maze.formats.options import Options
from maze.formats.sheet import ods, xlsx
from maze.formats.sheet.choosing import Reading, read_sheet
from maze.formats.sheet.sheet import assemble
from maze.formats.source import Source
from maze.layout.grid import Grid
from maze.layout.layout import Doubt

Workbook = xlsx.Workbook | ods.Workbook
MOST_SEARCHED = 20  # sheets


def read_xlsx(source: Source, options: Options) -> Grid:
    with _parsing():
        workbook = xlsx.Workbook(source.data)
    return _read(workbook, options)


def read_ods(source: Source, options: Options) -> Grid:
    with _parsing():
        workbook = ods.Workbook(source.data)
    return _read(workbook, options)


@contextmanager
def _parsing() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (MazeError, MemoryError):
        raise
    except Exception as error:  # zipfile and openpyxl raise whatever the damage happens to cause
        detail = f"{type(error).__name__}: {error}"[:120].splitlines()[0]
        raise MazeError(f"the workbook is damaged or cut off ({detail})") from None


def _read(workbook: Workbook, options: Options) -> Grid:
    if not workbook.names:
        raise MazeError("it has no sheets that can be read; save it as an ordinary Excel workbook")
    names = workbook.names[:MOST_SEARCHED] if options.sheet is None else [_named(workbook, options.sheet)]
    readings, errors = {}, []
    for name in names:
        try:
            readings[name] = _read_one(workbook, name, options)
        except MazeError as error:
            errors.append(str(error))
    if not readings:
        telling = min(errors, key=lambda error: "no maze was found" in error)
        raise MazeError(telling + (f"; its sheets are {_listed(workbook.names)} (--sheet)" if len(names) > 1 else ""))

    convincing = [name for name, reading in readings.items() if reading.is_sound or reading.has_ends]
    name, *others = convincing or readings
    way, area, grid = readings[name]
    if others:
        grid.warnings.append(f"read sheet {name!r}; there are also mazes in {_listed(others)} (--sheet names one)")
    if not readings[name].is_sound:
        unlike = Doubt(f"took the {way} in {area.name} of sheet {name!r} as the maze, though they look little like one")
        return replace(grid, doubts=(*grid.doubts, unlike))
    return grid


def _read_one(workbook: Workbook, name: str, options: Options) -> Reading:
    with located(f"sheet {name[:40]!r}"):
        with _parsing():
            sheet = assemble(workbook.contents(name))
        return read_sheet(sheet, options)


def _named(workbook: Workbook, wanted: str) -> str:
    for name in workbook.names:
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    raise MazeError(f"it has no sheet {wanted!r}; its sheets are {_listed(workbook.names)}")


def _listed(names: list[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:6]) + ", ..." * (len(names) > 6)
