"""What is drawn on a maze's floor, in world metres: its ends, its items and its solution."""

from typing import NamedTuple

import numpy as np
import scipy

from maze.arrays import XZ, Coordinates, Floats, distances_along, points_along, transform
from maze.export.outline import corridor_width
from maze.export.page import icons
from maze.export.page.floor import SPACING, Floor
from maze.export.page.shapes import Lines, Shape, placed
from maze.layout.items import COLOURS, Decal, Door, Item, Sign
from maze.level.level import Level
from maze.level.plan import storey_of
from maze.render.chart import ROUTE

# In widths of a corridor as it is drawn.
ICON_RADIUS, LEAST_RADIUS, DOOR_WIDTH, ROUTE_WIDTH = 0.29, 0.2, 0.2, 0.13
ROUTE_GAP = 0.46  # from the middle of an end, whose disc must stand free to be read back


class _Icon(NamedTuple):
    shapes: list[Shape]
    at: Floats


def shown_items(level: Level) -> list[Item]:
    return [item for item in level.items if storey_of(level, item.position[1]) == 0]


def shown_signs(level: Level) -> list[Sign]:
    """They are numbered in this order, from 1."""
    return [item for item in shown_items(level) if isinstance(item, Sign)]


def marks(level: Level, corridor: float, solution: bool) -> list[Shape]:
    """`corridor` is how wide the corridors are drawn."""
    items, signs = shown_items(level), shown_signs(level)
    doors = [item for item in items if isinstance(item, Door)]
    shapes: list[Shape] = [_bar(level, door, corridor) for door in doors]
    if solution and len(level.route_line):
        shapes.append(Lines([_shortened(_route(level), ROUTE_GAP * corridor)], ROUTE, ROUTE_WIDTH * corridor))

    fixed = [_icon(icons.padlock(door.colour), door.position) for door in doors]
    fixed += [_icon(icons.start(), level.start), *(_icon(icons.goal(), goal) for goal in level.goals)]
    loose = [_icon(icons.of_item(item), item.position) for item in items if isinstance(item, Decal)]
    loose += [_icon(icons.signboard(number), _before(level, sign)) for number, sign in enumerate(signs, 1)]
    radius = _radius(np.array([icon.at for icon in fixed + loose]), corridor)
    floor = Floor(level, radius, taken=[icon.at for icon in fixed], doors=[_across(door, door.size) for door in doors])
    for icon in loose:
        shapes += placed(icon.shapes, floor.take(icon.at), radius)
    for icon in fixed:
        shapes += placed(icon.shapes, icon.at, radius)
    return shapes


def _icon(shapes: list[Shape], position: Coordinates) -> _Icon:
    return _Icon(shapes, np.array(position)[XZ])


def _radius(places: Floats, corridor: float) -> float:
    """Icons on neighbouring tiles shrink to stay there. Those that are closer still will have to move."""
    nearest = scipy.spatial.KDTree(places).query(places, k=2)[0][:, 1]
    fitting = nearest / SPACING
    return float(fitting[fitting > LEAST_RADIUS * corridor].min(initial=ICON_RADIUS * corridor))


def _route(level: Level) -> Floats:
    """In a grid it keeps to the middles of the cells, though a walker swerves round hazards."""
    points = level.route_line[:, XZ]
    if not level.is_grid:
        return points
    cells = points // level.graph.pitch
    is_new = np.append(True, np.diff(cells, axis=0).any(axis=1))
    return (cells[is_new] + 0.5) * level.graph.pitch


def _shortened(line: Floats, metres: float) -> Floats:
    """At both ends."""
    along = distances_along(line)
    first = min(metres, along[-1] / 2)
    return points_along(line, np.unique(along.clip(first, along[-1] - first)))


def _bar(level: Level, door: Door, corridor: float) -> Lines:
    """Nearly from wall to wall, and too pale to be taken for one."""
    length = door.size + corridor - corridor_width(level) - 2 * DOOR_WIDTH * corridor
    return Lines([_across(door, length)], icons.pale(COLOURS[door.colour], 0.24), DOOR_WIDTH * corridor)


def _across(door: Door, length: float) -> Floats:
    return transform(np.array([(-length / 2, 0, 0), (length / 2, 0, 0)]), door.placing(0))[:, XZ]


def _before(level: Level, sign: Sign) -> Floats:
    """In the middle of the corridor."""
    return transform(np.array([0, 0, corridor_width(level) / 2]), sign.placing(0))
