"""Turns a bitmap of walls of any shape into a level with straight or smoothly curved walls."""

from typing import NamedTuple

import contourpy
import numpy as np
import shapely
from pyrr import matrix44
from scipy import ndimage

from maze.arrays import Bools, Floats, transform
from maze.errors import MazeError
from maze.level.building.ends import Clues, Ends, Marks, settle_ends
from maze.level.building.grid import WALL_HEIGHT
from maze.level.building.outline import Outline
from maze.level.building.survey import survey
from maze.level.building.wrapping import with_curves
from maze.level.geometry import MeshGeometry, Surface, flat, lifted, upright
from maze.level.graph import WalkGraph
from maze.level.level import Level, Reading

CORRIDOR_METRES = 2.2
ELBOW_ROOM = 0.4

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
    rooms = np.bincount(regions.ravel()) / outline.corridor**2
    roomy = rooms > 0.2
    dents = np.unique(regions[ndimage.maximum_filter(~outline.inside, 3)])  # in a zigzag outer wall
    roomy[dents] = rooms[dents] > 1.5
    roomy[[regions[int(gap.middle[1]), int(gap.middle[0])] for gap in outline.gaps]] = True
    roomy[0] = False
    free = roomy[regions]
    field[(regions > 0) & ~free] = 1
    rings = trace(field, tolerance=0.28)
    if not rings:
        raise MazeError("no corridors were found in it (--invert or --wall COLOUR says what is wall)")
    surfaces = plan_surfaces(rings, world)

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
    start, goals, origin = roomy_ends(graph, clues, warnings)
    reading = Reading(format_, origin, matrix44.inverse(world), warnings=warnings)
    return Level(MeshGeometry(surfaces, world), world, graph, start, goals, reading)


def roomy_ends(graph: WalkGraph, clues: Clues, warnings: list[str]) -> Ends:
    """Far-apart places lie deep in corners, so chosen ends are moved off the walls."""
    ends = settle_ends(graph, clues, warnings)
    if ends.origin != "chosen":
        return ends
    start, *goals = (roomy_place(graph, graph.positions[end]) for end in (ends.start, *ends.goals))
    return Ends(start, goals, ends.origin)


def roomy_place(graph: WalkGraph, point: Floats) -> int:
    """The place for a point, moved off any wall that it is pressed against, but never through one."""
    place = graph.nearest(point)
    if not graph.weighted:
        return place
    links = graph.links
    for _ in range(2 * round(ELBOW_ROOM / graph.pitch)):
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


def plan_surfaces(rings: list[Floats], world: Floats) -> list[Surface]:
    """Walls one unit tall along closed rings, and a floor under all of them."""
    starts, ends = np.concatenate([ring[:-1] for ring in rings]), np.concatenate([ring[1:] for ring in rings])
    floor = flat(starts.min(axis=0, keepdims=True), starts.max(axis=0, keepdims=True), 0)
    return [with_curves(Surface(upright(starts, ends, 0, 1)), world), Surface(floor)]


def outlined_level(walls: shapely.Geometry, ends: Floats, format_: str) -> Level:
    """A level from walls that are already polygons, in metres, between two (x, z) ends."""
    world = matrix44.create_from_scale([1.0, WALL_HEIGHT, 1.0])
    spaces = shapely.get_parts(walls.envelope.difference(walls))
    floor = shapely.orient_polygons(spaces[shapely.contains_xy(spaces, *ends[0])][0])
    surfaces = plan_surfaces([shapely.get_coordinates(ring) for ring in shapely.get_rings(floor)], world)
    shapely.prepare(floor)
    triangles = transform(np.concatenate([surface.triangles for surface in surfaces]), world)
    graph = survey(triangles, lambda positions: shapely.contains_xy(floor, positions[:, 0], positions[:, 2]))
    start, goal = (graph.nearest(end) for end in lifted(ends, 0))
    reading = Reading(format_, "marked", matrix44.inverse(world))
    return Level(MeshGeometry(surfaces, world), world, graph, start, [goal], reading, outline=walls)
