"""Meshes for tests, built from shapely plans without any of the product's code."""

import numpy as np
import shapely
import trimesh


def prism(plan, bottom=0.0, top=2.5):
    """A closed solid over a polygon drawn in (x, z)."""
    plan = shapely.orient_polygons(plan)
    triangles = []
    for ring in shapely.get_rings(shapely.get_parts(plan)):
        points = list(ring.coords)
        for (ax, az), (bx, bz) in zip(points, points[1:], strict=False):  # noqa: RUF007
            a, b, c, d = (ax, bottom, az), (bx, bottom, bz), (bx, top, bz), (ax, top, az)
            triangles += [(a, c, b), (a, d, c)]
    for cap in shapely.get_parts(shapely.orient_polygons(shapely.constrained_delaunay_triangles(plan))):
        corners = list(cap.exterior.coords)[:3]
        triangles += [[(x, bottom, z) for x, z in corners], [(x, top, z) for x, z in corners[::-1]]]
    return from_triangles(triangles)


def from_triangles(triangles):
    vertices = np.reshape(triangles, (-1, 3))
    return trimesh.Trimesh(vertices, np.arange(len(vertices)).reshape(-1, 3), process=False)


def block(x0, z0, x1, z1, bottom=0.0, top=2.5):
    return prism(shapely.box(x0, z0, x1, z1), bottom, top)


def floor(half=30.0):
    return block(-half, -half, half, half, -0.2, 0.0)


def join(*meshes):
    return trimesh.util.concatenate(meshes)


def stairs(x, z0, z1, steps, tread=0.25, riser=0.2):
    """Rising towards +X from x."""
    return join(*(block(x + i * tread, z0, x + (i + 1) * tread, z1, 0, (i + 1) * riser) for i in range(steps)))


def ramp(x0, x1, z0, z1, rise):
    a, b, c, d = (x0, 0, z0), (x0, 0, z1), (x1, rise, z1), (x1, rise, z0)
    return from_triangles([(a, b, c), (a, c, d)])
