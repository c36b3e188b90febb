"""STL for a 3D printer: the ground floor's walls on a plate, as one closed surface, in millimetres with Z up."""

from typing import NamedTuple

import numpy as np
import shapely
import trimesh

from maze.arrays import XZ, Floats
from maze.collision.engines import soup
from maze.errors import MazeError
from maze.export.centrelines import centrelines, has_rooms
from maze.export.outline import corridor_width, wall_outline
from maze.export.page import icons
from maze.level.level import Level
from maze.meshing.geometry import lifted, upright

MILLIMETRES_A_METRE = 4.0
# In metres, since they grow with the maze.
PLATE, PLATE_MARGIN, ENGRAVED, TALLEST, PRECISION = 0.4, 0.25, 0.15, 4.0, 1e-3
# In millimetres. A wall needs two lines of the usual nozzle, and the usual printer has a bed of this size.
THINNEST_PLATE, THINNEST_WALL, LARGEST_PLATE = 1.2, 0.8, 220
THICKEST_WALL = 0.6  # of the distance from the middle of one wall to the middle of the next


class Print(NamedTuple):
    stl: bytes
    warnings: list[str]


def stl(level: Level, size_mm: float | None = None, wall_mm: float | None = None) -> Print:
    """`size_mm` is the plate's longer side."""
    walls = wall_outline(level)
    if walls.is_empty:
        raise MazeError("the maze has no walls to print")
    thickness = _thickness(level, walls)
    if wall_mm:
        between_outer_walls = _longer_side(walls) - thickness + 2 * PLATE_MARGIN
        if size_mm and size_mm <= wall_mm:
            raise MazeError("--wall-mm must be much less than --size-mm")
        scale = (size_mm - wall_mm) / between_outer_walls if size_mm else MILLIMETRES_A_METRE
        walls, thickness = _rebuilt(level, walls, thickness, wall_mm / scale, scale), wall_mm / scale
    walls = shapely.set_precision(walls, PRECISION)
    letters = _letters(level, walls)
    plate = _plate(level, walls, letters)

    scale = size_mm / _longer_side(plate) if size_mm else MILLIMETRES_A_METRE
    height = min(level.headroom(level.storeys[0]), TALLEST)
    triangles = _surface(walls, letters, plate, height, max(PLATE, THINNEST_PLATE / scale))
    z_up = triangles[..., [0, 2, 1]] * (1, -1, 1) * scale
    data = trimesh.exchange.stl.export_stl(soup(z_up - z_up.min(axis=(0, 1))))
    return Print(data, _warnings(wall_mm or thickness * scale, np.ptp(z_up, axis=(0, 1))[:2]))


def _thickness(level: Level, walls: shapely.Geometry) -> float:
    """Exact in a grid, and elsewhere the mean: a long thin strip's area is its width times half its perimeter."""
    if level.is_grid:
        return float((level.tiles.xs[2] - level.tiles.xs[1]) * level.world[0, 0])
    return float(2 * walls.area / walls.length)


def _rebuilt(level: Level, walls: shapely.Geometry, present: float, wanted: float, scale: float) -> shapely.Geometry:
    """With the same middles, and another thickness."""
    spacing = corridor_width(level) + (0 if has_rooms(level) else present)
    if wanted > THICKEST_WALL * spacing:
        raise MazeError(
            f"such walls would fill its corridors; give a larger --size-mm, "
            f"or a --wall-mm under {THICKEST_WALL * spacing * scale:.2g}"
        )
    if level.is_grid:
        strips = shapely.buffer(shapely.linestrings(centrelines(level)), wanted / 2, cap_style="square")
        return shapely.union_all(strips, grid_size=PRECISION)
    rebuilt = walls.buffer((wanted - present) / 2, join_style="mitre", mitre_limit=2)
    if rebuilt.is_empty or shapely.get_num_geometries(rebuilt) > shapely.get_num_geometries(walls):
        raise MazeError("its walls are uneven, and would break if they were made that thin; give a larger --wall-mm")
    return rebuilt


def _letters(level: Level, walls: shapely.Geometry) -> shapely.Geometry:
    """S and E are cut into the floor, where they stop no marble."""
    radius, letters = 0.45 * corridor_width(level), []
    for strokes, place in [(icons.LETTER_S, level.start), *((icons.LETTER_E, goal) for goal in level.goals)]:
        lines = shapely.MultiLineString([stroke * radius + place[XZ] for stroke in strokes])
        letters.append(lines.buffer(icons.LETTER_PEN * radius / 2, quad_segs=2))
    engraved = shapely.union_all(letters)
    beside_walls = walls.intersection(engraved.buffer(radius)).buffer(0.05 * radius)
    return shapely.set_precision(engraved.difference(beside_walls), PRECISION)


def _plate(level: Level, walls: shapely.Geometry, letters: shapely.Geometry) -> shapely.Geometry:
    both = shapely.GeometryCollection([walls, letters])
    if level.is_grid:
        return both.envelope.buffer(PLATE_MARGIN, join_style="mitre")
    return both.convex_hull.buffer(PLATE_MARGIN, quad_segs=2)


def _surface(
    walls: shapely.Geometry, letters: shapely.Geometry, plate: shapely.Geometry, height: float, depth: float
) -> Floats:
    faces = [
        _cap(walls, height),
        _sides(walls, 0, height),
        _cap(plate.difference(walls).difference(letters), 0),
        _cap(plate, -depth)[:, ::-1],
        _sides(plate, -depth, 0),
    ]
    if not letters.is_empty:
        faces += [_cap(letters, -ENGRAVED), _sides(letters, -ENGRAVED, 0)[:, ::-1]]
    return np.concatenate(faces)


def _cap(area: shapely.Geometry, height: float) -> Floats:
    pieces = shapely.orient_polygons(shapely.get_parts(shapely.constrained_delaunay_triangles(area)), exterior_cw=True)
    return lifted(shapely.get_coordinates(pieces).reshape(-1, 4, 2)[:, :3], height)


def _sides(area: shapely.Geometry, bottom: float, top: float) -> Floats:
    rings = [
        shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area)))
    ]
    return upright(
        np.concatenate([ring[1:] for ring in rings]), np.concatenate([ring[:-1] for ring in rings]), bottom, top
    )


def _longer_side(area: shapely.Geometry) -> float:
    return float(np.ptp(np.reshape(area.bounds, (2, 2)), axis=0).max())


def _warnings(wall: float, plate: Floats) -> list[str]:
    warnings = []
    if round(wall, 2) < THINNEST_WALL:
        warnings.append(f"its walls are {wall:.2g} mm, too thin to print; --wall-mm {THINNEST_WALL} is about the least")
    if round(plate.max(), 1) > LARGEST_PLATE:
        warnings.append(
            f"its plate is {plate[0]:.0f} x {plate[1]:.0f} mm, and many printers take only {LARGEST_PLATE} mm"
            " (--size-mm sets it)"
        )
    return warnings
