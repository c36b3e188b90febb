"""Turns a grid of tiles, or of rooms with thin walls between them, into a level."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyrr import matrix44

from maze import stages
from maze.arrays import Bools, Floats, runs
from maze.errors import MazeError
from maze.level.building.ends import Clues, Marks, settle_ends
from maze.level.building.outside import wall_off_outside
from maze.level.graph import WalkGraph
from maze.level.level import Level, Reading
from maze.level.tiles import TileGeometry

Cell = tuple[int, int]  # column, row

TILE_METRES = 2.0
ROOM_METRES = 2.4
WALL_HEIGHT = 2.8
THIN_WALL = 0.1  # of a room's width


@dataclass
class Grid:
    """With `rooms`, `solid` is a lattice of 2n+1 entries each way: rooms at odd places, walls and posts between."""

    solid: Bools
    rooms: bool = False
    named: dict[str, tuple[list[Cell], list[Cell]]] = field(default_factory=dict)  # starts and goals, by origin
    facing: float | None = None
    has_outside: bool = True  # whether open cells at the edge may be a margin or gaps in an outer wall
    warnings: list[str] = field(default_factory=list)
    spots: dict[str, list[Cell]] = field(default_factory=dict)  # where each symbol of a legend stands

    @property
    def cells(self) -> Cell:
        rows, columns = self.solid.shape
        return (columns // 2, rows // 2) if self.rooms else (columns, rows)


def lattice(horizontal: Bools, vertical: Bools) -> Bools:
    """A Grid's lattice, from the walls above and below the rooms and the walls to their left and right."""
    solid = np.zeros((2 * vertical.shape[0] + 1, 2 * horizontal.shape[1] + 1), bool)
    solid[::2, 1::2], solid[1::2, ::2] = horizontal, vertical
    beside, above = np.pad(horizontal, ((0, 0), (1, 1))), np.pad(vertical, ((1, 1), (0, 0)))
    solid[::2, ::2] = beside[:, :-1] | beside[:, 1:] | above[:-1] | above[1:]
    return solid


def border(array: NDArray[Any]) -> NDArray[Any]:
    """The outermost entries, in order around the edge."""
    if min(array.shape) < 2:
        return array.ravel()
    return np.concatenate([array[0, :-1], array[:-1, -1], array[-1, :0:-1], array[:0:-1, 0]])


def grid_level(grid: Grid, format_: str, cell_metres: float | None = None, wall_height: float | None = None) -> Level:
    stages.begin("finding the ends")
    pitch = cell_metres or (ROOM_METRES if grid.rooms else TILE_METRES)
    step = 2 if grid.rooms else 1
    _check_named(grid)
    solid = grid.solid
    gaps: list[Cell] = []
    if grid.has_outside:
        kept = [cell for ends in grid.named.values() for cells in ends for cell in cells]
        solid, gaps = wall_off_outside(solid, [(x * step + step - 1, z * step + step - 1) for x, z in kept], grid.rooms)

    if grid.rooms:
        open_, east, south = ~solid[1::2, 1::2], ~solid[1::2, 2:-1:2], ~solid[2:-1:2, 1::2]
    else:
        open_, east, south = ~solid, ~solid[:, 1:], ~solid[1:]
    if open_.sum() < 2:
        raise MazeError("it has no room to walk in (--wall or --invert says what is wall)")
    graph = WalkGraph.of_cells(open_, east, south, pitch)
    row_firsts = np.concatenate([[0], np.cumsum(open_.sum(axis=1))])

    def places(cells: list[Cell]) -> list[int]:
        return [int(row_firsts[row] + open_[row, :column].sum()) for column, row in cells]

    columns, rows = grid.cells
    gap_cells = [(min(x // step, columns - 1), min(z // step, rows - 1)) for x, z in gaps]
    clues = Clues(
        {origin: Marks(places(starts), places(goals)) for origin, (starts, goals) in grid.named.items()},
        sorted(set(places([(x, z) for x, z in gap_cells if open_[z, x]]))),
    )
    warnings = list(grid.warnings)
    ends = settle_ends(graph, clues, warnings)

    world = matrix44.create_from_translation([0.5, 0.0, 0.5]) @ matrix44.create_from_scale(
        [pitch, wall_height or WALL_HEIGHT, pitch]
    )
    geometry = TileGeometry(solid, _edges(columns, grid.rooms), _edges(rows, grid.rooms), grid.rooms)
    reading = Reading(
        format_, ends.origin, matrix44.inverse(world), cells=grid.cells, warnings=warnings, spots=grid.spots
    )
    facing = None if grid.named.get("given", ([], []))[0] else grid.facing
    return Level(geometry, world, graph, ends.start, ends.goals, reading, facing=facing)


def count_breaks(flags: Bools) -> int:
    """How many stretches of False a ring of flags has."""
    return len(runs(~np.roll(flags, -int(np.argmax(flags))))[0])


def pieces(mask: Bools, diagonal: bool = False) -> tuple[int, float]:
    """How many separate pieces a mask has, and the largest one's share of it."""
    from scipy import ndimage

    regions, count = ndimage.label(mask, np.ones((3, 3)) if diagonal else None)
    return count, float(np.bincount(regions.ravel())[1:].max() / mask.sum()) if count else 0.0


def _edges(cells: int, rooms: bool) -> Floats:
    """Model space has cell (column, row) centred on (column, 0, row)."""
    lines = np.arange(cells + 1) - 0.5
    return (lines[:, None] + [-THIN_WALL / 2, THIN_WALL / 2]).ravel() if rooms else lines


def _check_named(grid: Grid) -> None:
    columns, rows = grid.cells
    blocked = grid.solid[1::2, 1::2] if grid.rooms else grid.solid
    for origin, ends in grid.named.items():
        for end, cells in zip(("start", "goal"), ends, strict=True):
            what = f"--{end}" if origin == "given" else f"the {end} at"
            for column, row in cells:
                if not (0 <= column < columns and 0 <= row < rows):
                    raise MazeError(f"{what} {column},{row} is outside the {columns}x{rows} maze (counted from 0,0)")
                if blocked[row, column]:
                    raise MazeError(f"{what} {column},{row} is in a wall (--{end} takes COLUMN,ROW, counted from 0,0)")
