"""Ends that a file gives as pairs of numbers, beside its grid rather than in it."""

import re
from collections.abc import Callable
from functools import wraps

from maze.formats.marks import role_of_name
from maze.formats.options import Options
from maze.formats.source import Source
from maze.level.building.grid import Cell, Grid

Pairs = dict[str, list[Cell]]  # for "start" and "goal"
Reader = Callable[[Source, Options], Grid]
_PAIR_LINE = re.compile(r"^[ \t#]*([A-Za-z][A-Za-z _]{0,20})?[ \t:=(\[]*(\d{1,6})[ ,;\t]+(\d{1,6})[)\] \t]*$", re.M)
_NEAR_AN_END = 400  # characters


def as_cells(pairs: Pairs, grid: Grid) -> Pairs:
    """A pair is row and column, unless only the other way round lands on the floor."""
    every = [pair for own in pairs.values() for pair in own]
    as_written, swapped = all(_is_open(grid, a, b) for a, b in every), all(_is_open(grid, b, a) for a, b in every)
    if swapped and as_written and any(a != b for a, b in every):
        grid.warnings.append("took its start and goal as row, column (--start and --goal take COLUMN,ROW)")
    return {role: [(b, a) if swapped or not as_written else (a, b) for a, b in own] for role, own in pairs.items()}


def _is_open(grid: Grid, column: int, row: int) -> bool:
    return 0 <= column < grid.cells[0] and 0 <= row < grid.cells[1] and (grid.rooms or not grid.solid[row, column])


def with_listed_ends(read: Reader) -> Reader:
    """Lets a reader's text begin or end with lines for its start and goal, named or in that order after its size."""

    @wraps(read)
    def read_all(source: Source, options: Options) -> Grid:
        text = source.text
        lines = _end_lines(text)
        if not lines:
            return read(source, options)
        for match in sorted(lines.values(), key=lambda match: -match.start()):
            text = text[: match.start()] + text[match.end() :]
        grid = read(Source(source.path, text.encode(errors="replace"), source.read), options)
        cells = as_cells({role: [(int(match[2]), int(match[3]))] for role, match in lines.items()}, grid)
        if all(_is_open(grid, *own[0]) for own in cells.values()):
            starts, goals = grid.named.get("marked", ([], []))
            grid.named["marked"] = starts or cells.get("start", []), goals or cells.get("goal", [])
        else:
            grid.warnings.append("the places listed beside it are in a wall or outside, and were ignored")
        return grid

    return read_all


def _end_lines(text: str) -> dict[str, re.Match[str]]:
    if text.count("\n") < 4:
        return {}
    top = text.rfind("\n", 0, len(text) - len(text.lstrip()) + _NEAR_AN_END) + 1
    found = [*_PAIR_LINE.finditer(text, 0, top), *_PAIR_LINE.finditer(text, max(top, len(text) - _NEAR_AN_END))]
    named = {role: match for match in found if match[1] and (role := role_of_name(match[1]))}
    bare = [match for match in found if not match[1]]
    return named or (dict(zip(("start", "goal"), bare[-2:], strict=True)) if len(bare) in (2, 3) else {})
