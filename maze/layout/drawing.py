"""Mazes whose walls have any shape."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from maze.arrays import Floats
from maze.layout.layout import Layout

if TYPE_CHECKING:  # slow to import
    import shapely

    from maze.layout.outline import Outline


@dataclass(frozen=True, eq=False)
class Drawing(Layout):
    """Pixel (x, y) of `walls` is centred on (x, 0, y)."""

    walls: Floats  # how much of each pixel is wall, from 0 to 1
    outline: "Outline"


@dataclass(frozen=True, eq=False)
class Polygons(Layout):
    """Walls that are known exactly, in metres."""

    walls: "shapely.Geometry"
    printed: "shapely.Geometry"  # the same, or with gates beside the ends
