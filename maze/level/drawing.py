"""Turns a bitmap of walls of any shape into a level with straight or smoothly curved walls."""

from typing import NamedTuple

import contourpy
import numpy as np
import shapely
from pyrr import matrix44
from scipy import ndimage

from maze.arrays import Bools, Floats, transform, unit
from maze.errors import MazeError
from maze.level.ends import Clues, Marks, settle_ends
from maze.level.geometry import MeshGeometry, Surface, at_corners, flat, lifted, upright
from maze.level.graph import WalkGraph
from maze.level.grid import WALL_HEIGHT
from maze.level.level import Level, Reading
from maze.level.outline import Outline
from maze.level.survey import survey

CORRIDOR_METRES = 2.2
SMOOTH_TURN = np.cos(np.radians(32))  # gentler bends than this are shaded as a curve

Spots = tuple[list[Floats], list[Floats]]  # starts and goals


class Drawing(NamedTuple):
    """Model space has pixel (x, y) of `walls` centred on (x, 0, y)."""

    walls: Floats  # how much of each pixel is wall, from 0 to 1
    outline: Outline
    named: dict[str, Spots]
    warnings: list[str]


def drawing_level(drawing: Drawing, format_: str, pixel_metres: float | None, wall_height: float | None) -> Level:
    outline = drawing.outline
    scale = pixel_metres or CORRIDOR_METRES / outline.corridor
    world = matrix44.create_from_scale([scale, wall_height or WALL_HEIGHT, scale])
    field = np.maximum(drawing.walls, ndimage.gaussian_filter((~outline.inside).astype(np.float32), 1))
    field[[0, -1]], field[:, [0, -1]] = 1, 1
    regions, _ = ndimage.label(field < 0.5)
    roomy = np.bincount(regions.ravel()) > 0.2 * outline.corridor**2
    roomy[0] = False
    free = roomy[regions]
    field[(regions > 0) & ~free] = 1
    rings = trace(field, tolerance=max(0.6, 0.025 * outline.corridor))
    if not rings:
        raise MazeError("no corridors were found in it (--invert or --wall COLOUR says what is wall)")
    surfaces = plan_surfaces(rings)

    def allowed(positions: Floats) -> Bools:
        columns, rows = np.rint(positions[:, ::2] / scale).astype(int).T
        return free[rows.clip(0, free.shape[0] - 1), columns.clip(0, free.shape[1] - 1)]

    graph = survey(transform(np.concatenate([surface.triangles for surface in surfaces]), world), allowed)

    def place(pixel: Floats) -> int:
        return roomy_place(graph, lifted(pixel * scale, 0))

    clues = Clues(
        {
            origin: Marks([*map(place, starts)], [*map(place, goals)])
            for origin, (starts, goals) in drawing.named.items()
        },
        [place(gap.middle) for gap in outline.gaps if outline.encloses],
        hub=None if (hub := outline.hub) is None else place(hub),
    )
    warnings = list(drawing.warnings)
    ends = settle_ends(graph, clues, warnings)
    start, goals = ends.start, ends.goals
    if ends.origin == "chosen":
        start, *goals = (roomy_place(graph, graph.positions[end]) for end in (start, *goals))
    reading = Reading(format_, ends.origin, matrix44.inverse(world), warnings=warnings)
    return Level(MeshGeometry(surfaces, world), world, graph, start, goals, reading)


def roomy_place(graph: WalkGraph, point: Floats, elbow_room: float = 0.4) -> int:
    """The place for a point, moved off any wall that it is pressed against, but never through one."""
    place = graph.nearest(point)
    if not graph.weighted:
        return place
    links = graph.links
    for _ in range(2 * round(elbow_room / graph.pitch)):
        row = slice(links.indptr[place], links.indptr[place + 1])
        beside = links.indices[row]
        offsets = graph.positions[beside] - graph.positions[place]
        crampedness = links.data[row] / np.hypot(offsets[:, 0], offsets[:, 2])
        crampedness[graph.regions[beside] != graph.regions[place]] = np.inf
        if not len(beside) or (len(beside) == 8 and crampedness.max() < 1.9) or np.isinf(crampedness.min()):
            break
        place = int(beside[np.argmin(crampedness)])
    return place


def trace(field: Floats, tolerance: float) -> list[Floats]:
    """Closed (x, y) rings around where the field is over a half, running so that `upright` walls face the rest."""
    lines = contourpy.contour_generator(z=field, line_type="Separate").lines(0.5)
    simple = (shapely.linestrings(line).simplify(tolerance, preserve_topology=False) for line in lines)
    return [ring[::-1] for ring in map(shapely.get_coordinates, simple) if len(ring) > 3]


def plan_surfaces(rings: list[Floats]) -> list[Surface]:
    """Walls one unit tall along closed rings, and a floor under all of them."""
    pieces = [_ring_walls(ring) for ring in rings]
    triangles, normals, along = (np.concatenate(arrays) for arrays in zip(*pieces, strict=True))
    points = np.concatenate(rings)
    floor = flat(points.min(axis=0, keepdims=True), points.max(axis=0, keepdims=True), 0)
    return [Surface(triangles, normals, along), Surface(floor)]


def _ring_walls(ring: Floats) -> tuple[Floats, Floats, Floats]:
    spans = np.diff(ring, axis=0)
    normals = lifted(unit(np.stack([-spans[:, 1], spans[:, 0]], axis=1)), 0)
    lengths = np.linalg.norm(spans, axis=1)

    def blended(shift: int) -> Floats:
        # By length, so that a long straight wall stays flat and the short piece beside it does the bending.
        other, weight = np.roll(normals, shift, axis=0), np.roll(lengths, shift)
        smooth = np.vecdot(normals, other) > SMOOTH_TURN
        return unit(normals * lengths[:, None] + other * (weight * smooth)[:, None])

    left, right = blended(1), blended(-1)
    along = np.append(0, np.cumsum(lengths))
    return (
        upright(ring[:-1], ring[1:], 0, 1),
        at_corners(left, right, right, left),
        at_corners(along[:-1], along[1:], along[1:], along[:-1]),
    )
