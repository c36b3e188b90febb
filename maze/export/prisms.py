"""The triangles of polygons that are given a height. Each polygon lies in (x, z), and the triangles face outwards."""

import numpy as np
import shapely

from maze.arrays import Floats
from maze.meshing.geometry import lifted, upright


def prism(area: shapely.Geometry, bottom: float, top: float) -> Floats:
    return np.concatenate([cap(area, top), sides(area, bottom, top), cap(area, bottom)[:, ::-1]])


def cap(area: shapely.Geometry, height: float) -> Floats:
    pieces = shapely.orient_polygons(shapely.get_parts(shapely.constrained_delaunay_triangles(area)), exterior_cw=True)
    return lifted(shapely.get_coordinates(pieces).reshape(-1, 4, 2)[:, :3], height)


def sides(area: shapely.Geometry, bottom: float, top: float) -> Floats:
    rings = [
        shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area)))
    ]
    return upright(
        np.concatenate([ring[1:] for ring in rings]), np.concatenate([ring[:-1] for ring in rings]), bottom, top
    )
