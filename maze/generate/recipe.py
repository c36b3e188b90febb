"""Everything that decides a generated maze."""

from dataclasses import dataclass, replace

import numpy as np

from maze.arrays import Bools, Floats
from maze.errors import MazeError
from maze.generate import shapes
from maze.generate.algorithms import ALGORITHMS, SQUARE_ONLY, braid
from maze.generate.furnishing import furnish
from maze.generate.random import SeededRandom
from maze.layout.layout import Look, Provenance
from maze.level.build import build
from maze.level.level import Level

MOST_SQUARE_ROOMS = 2499**2
MOST_OTHER_ROOMS = 300**2


@dataclass(frozen=True, eq=False)
class Recipe:
    cells: tuple[int, int] = (10, 10)
    algorithm: str = "backtracker"
    shape: str = "square"
    seed: int = 0
    braid: float = 0.0
    keys: int = 0
    hazards: int = 0
    silhouette: Floats | None = None  # how dark each pixel of a picture is; it takes the place of `shape`
    theme: str | None = None

    def carve(self) -> tuple[shapes.Shape, Bools, SeededRandom]:
        """The floor, which of its links are open, and the random for whatever comes next."""
        self.check()
        if self.silhouette is None:
            shape = shapes.SHAPES[self.shape](*self.cells)
        else:
            shape = shapes.silhouette(self.silhouette, *self.cells)
        random = SeededRandom(self.seed)
        opened = np.zeros(len(shape.cells.links), bool)
        opened[ALGORITHMS[self.algorithm](shape.cells, random)] = True
        if self.braid:
            braid(shape.cells, opened, self.braid, random)
        return shape, opened, random

    def level(self, gates: bool = False) -> Level:
        shape, opened, random = self.carve()
        name = f"{self.shape} {self.cells[0]}x{self.cells[1]}, seed {self.seed}"
        provenance = Provenance(digest=f"{name} {self.algorithm} {self.braid} {self.keys} {self.hazards} {len(opened)}")
        level = build(replace(shape.layout(opened, gates), name=name, look=Look(self.theme), provenance=provenance))
        if self.keys or self.hazards:
            return furnish(level, self.keys, self.hazards, random)
        return level

    def check(self) -> None:
        if self.algorithm not in ALGORITHMS:
            raise MazeError(f"there is no algorithm {self.algorithm!r}; there are {', '.join(ALGORITHMS)}")
        if self.shape not in shapes.SHAPES:
            raise MazeError(
                f"there is no shape {self.shape!r}; there are {', '.join(shapes.SHAPES)}, or name a picture"
            )
        if self.algorithm in SQUARE_ONLY and (self.shape != "square" or self.silhouette is not None):
            raise MazeError(f"{self.algorithm} works only on a square grid; take another --algorithm for this shape")
        most = MOST_SQUARE_ROOMS if self.shape == "square" else MOST_OTHER_ROOMS
        if min(self.cells) < 1 or not 2 <= self.cells[0] * self.cells[1] <= most:
            raise MazeError(f"a {self.shape} maze has from 2 to {most:,} rooms, not {self.cells[0]}x{self.cells[1]}")
        if not 0 <= self.braid <= 1:
            raise MazeError(f"--braid is the share of dead ends to open, from 0 to 1, not {self.braid:g}")
