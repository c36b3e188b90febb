"""A maze of tiles, or of rooms with thin walls between them."""

from dataclasses import dataclass, field

import numpy as np

from maze.arrays import EVEN, ODD, Bools
from maze.layout.layout import Layout

Cell = tuple[int, int]  # column, row

TILE_METRES = 2.0
ROOM_METRES = 2.4
# Where each part lies in a lattice.
ROOMS, POSTS, HORIZONTAL_WALLS, VERTICAL_WALLS = (ODD, ODD), (EVEN, EVEN), (EVEN, ODD), (ODD, EVEN)


@dataclass(frozen=True, eq=False)
class Grid(Layout):
    """With `rooms`, `solid` is a lattice of 2n+1 entries each way: rooms at odd places, walls and posts between."""

    solid: Bools
    rooms: bool = False
    facing: float | None = None
    has_outside: bool = True  # whether open cells at the edge may be a margin or gaps in an outer wall
    spots: dict[str, list[Cell]] = field(default_factory=dict)  # where each symbol of a legend stands

    @property
    def solid_cells(self) -> Bools:
        return self.solid[ROOMS] if self.rooms else self.solid

    @property
    def cells(self) -> Cell:
        rows, columns = self.solid_cells.shape
        return columns, rows

    @property
    def pitch(self) -> float:
        return self.scale or (ROOM_METRES if self.rooms else TILE_METRES)


def lattice(horizontal: Bools, vertical: Bools) -> Bools:
    """A Grid's lattice, from the walls above and below the rooms and the walls to their left and right."""
    solid = np.zeros((2 * vertical.shape[0] + 1, 2 * horizontal.shape[1] + 1), bool)
    solid[HORIZONTAL_WALLS], solid[VERTICAL_WALLS] = horizontal, vertical
    beside, above = np.pad(horizontal, ((0, 0), (1, 1))), np.pad(vertical, ((1, 1), (0, 0)))
    solid[POSTS] = beside[:, :-1] | beside[:, 1:] | above[:-1] | above[1:]
    return solid
