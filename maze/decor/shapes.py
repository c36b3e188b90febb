"""Simple solids, as corners of triangles."""

import numpy as np

from maze.arrays import Floats, Point, area_vectors, unit
from maze.decor import atlas
from maze.decor.dressing import LAYER, NORMAL, POSITION, TINT, UV, WIDTH
from maze.meshing.geometry import at_corners

Colour = tuple[float, float, float]  # linear light


def painted(triangles: Floats, colour: Colour, cell: int = atlas.PLAIN, within: Floats | None = None) -> Floats:
    corners = np.empty((len(triangles), 3, WIDTH))
    corners[:, :, POSITION], corners[:, :, NORMAL] = triangles, unit(area_vectors(triangles))[:, None]
    corners[:, :, UV] = atlas.cell_uvs(cell, np.full(2, 0.5) if within is None else within)
    corners[:, :, LAYER], corners[:, :, TINT] = atlas.PROPS, colour
    return corners


def rod(start: Point, end: Point, radii: tuple[float, float], colour: Colour, sides: int = 5) -> Floats:
    """A tapering, capped rod."""
    axis = unit(np.subtract(end, start))
    across = unit(np.cross(axis, (1, 0, 0) if abs(axis[0]) < 0.9 else (0, 0, 1)))
    angles = (np.arange(sides + 1)[:, None] + 0.5) * 2 * np.pi / sides
    ring = np.cos(angles) * across + np.sin(angles) * np.cross(axis, across)
    low, high = start + ring * radii[0], end + ring * radii[1]
    caps = [(low[0], low[i + 1], low[i]) for i in range(1, sides - 1)] + [
        (high[0], high[i], high[i + 1]) for i in range(1, sides - 1)
    ]
    return painted(np.concatenate([at_corners(low[:-1], low[1:], high[1:], high[:-1]), caps]), colour)


def placed(corners: Floats, at: Point, normal: Point) -> Floats:
    """Turned so that +Z points along a level normal, and moved."""
    turn = np.array([(normal[2], 0, -normal[0]), (0, 1, 0), normal])
    moved = corners.copy()
    moved[:, :, POSITION], moved[:, :, NORMAL] = corners[:, :, POSITION] @ turn + at, corners[:, :, NORMAL] @ turn
    return moved
