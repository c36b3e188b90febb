"""Workbooks with a sheet to a storey."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from maze.errors import located
from maze.formats.grid.symbols import Symbols
from maze.formats.layers.layer import Layer
from maze.formats.options import Options
from maze.formats.sheet.choosing import Reading, read_sheet
from maze.formats.sheet.ends import with_ends_written
from maze.formats.sheet.finding import find_area, largest_cluster
from maze.formats.sheet.sheet import Sheet
from maze.layout.grid import Grid


def layers_of(sheets: Mapping[str, Sheet], readings: Mapping[str, Reading]) -> dict[str, Layer]:
    """`readings` are of those sheets that hold a maze by themselves, which a storey need not."""
    matrices = _matrices(sheets, readings)
    if len(matrices) >= max(2, len(readings)):
        return {
            name: Layer(partial(_read, name, sheets[name]), values, is_tiles=True) for name, values in matrices.items()
        }
    largest = max((reading.area.size for reading in readings.values()), default=0)
    return {
        name: Layer(partial(_read, name, sheets[name]), sheets[name].values_in(reading.area), is_tiles=False)
        for name, reading in readings.items()
        if reading.is_sound or reading.has_ends or reading.area.size == largest
    }


def _matrices(sheets: Mapping[str, Sheet], readings: Mapping[str, Reading]) -> dict[str, Symbols]:
    """The values of the sheets that have one in every cell of an area of the same size."""
    by_size: dict[tuple[int, int], dict[str, Symbols]] = {}
    for name, sheet in sheets.items():
        if not sheet.written.any():
            continue
        area = find_area(sheet, sheet.written) or largest_cluster(sheet.written, 0)
        is_plan = min(area.height, area.width) > 1
        if is_plan and np.all(sheet.written[area.slices]) and (name not in readings or readings[name].way == "values"):
            values = with_ends_written(sheet.values_in(area), sheet, area)
            by_size.setdefault((area.height, area.width), {})[name] = values
    return max(by_size.values(), key=len, default={})


def _read(name: str, sheet: Sheet, options: Options) -> Grid:
    with located(f"sheet {name[:40]!r}"):
        return read_sheet(sheet, options).grid
