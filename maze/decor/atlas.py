"""The layers of the texture arrays, and the cells of the props atlas that scripts/make_textures.py draws."""

import numpy as np

from maze.arrays import Floats

PARTS = ("wall", "floor", "ceiling")
WALL, FLOOR, CEILING, PROPS = range(4)
GREY = 4  # added to WALL or FLOOR: the same without its colour, for a model to give its own
FIRST_OWN = 6
MOST_OWN = 28  # a model's textures beyond these show as their average colour

EMBLEMS = 8
PLAIN, PLANKS, START_SIGN, EXIT_SIGN = 8, 9, 12, 13


def cell_uvs(cell: int, within: Floats) -> Floats:
    """Texture coordinates for points in a cell, given from (0, 0) at its top left to (1, 1)."""
    return (np.array([cell % 4, cell // 4]) + 0.03 + within * 0.94) / 4
