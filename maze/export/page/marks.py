"""What is drawn on a maze's floor, in world metres: its ends, its items and its solution."""

from functools import cached_property

import numpy as np
import shapely

from maze.arrays import XZ, Floats, transform
from maze.export.outline import corridor_width, wall_outline
from maze.export.page import icons
from maze.export.page.shapes import Lines, Shape, placed
from maze.layout.items import COLOURS, Door, Item, Sign
from maze.level.level import Level
from maze.level.plan import storey_of
from maze.render.chart import ROUTE

# In widths of a corridor as it is drawn. Icons keep clear of the walls, or they would be read back as part of them.
END_RADIUS, ICON_RADIUS, DOOR_WIDTH, ROUTE_WIDTH = 0.27, 0.3, 0.2, 0.13


def shown_items(level: Level) -> list[Item]:
    return [item for item in level.items if storey_of(level, item.position[1]) == 0]


def shown_signs(level: Level) -> list[Sign]:
    """They are numbered in this order, from 1."""
    return [item for item in shown_items(level) if isinstance(item, Sign)]


def marks(level: Level, corridor: float, solution: bool) -> list[Shape]:
    """`corridor` is how wide the corridors are drawn."""
    items = shown_items(level)
    shapes: list[Shape] = [_bar(level, item, corridor) for item in items if isinstance(item, Door)]
    if solution and len(level.route_line):
        shapes.append(Lines([_route(level)], ROUTE, ROUTE_WIDTH * corridor))

    floor = _Floor(level, ICON_RADIUS * corridor)
    signs = shown_signs(level)
    for item in sorted(items, key=lambda item: (isinstance(item, Sign), not isinstance(item, Door))):
        if isinstance(item, Sign):
            icon, at = icons.signboard(signs.index(item) + 1), _before(item, corridor_width(level) / 2)
        else:
            icon, at = icons.of_item(item), np.array(item.position[XZ])
        shapes += placed(icon, floor.take(at), ICON_RADIUS * corridor)

    shapes += placed(icons.start(), np.array(level.start[XZ]), END_RADIUS * corridor)
    for goal in level.goals:
        shapes += placed(icons.goal(), np.array(goal[XZ]), END_RADIUS * corridor)
    return shapes


def _route(level: Level) -> Floats:
    """In a grid it keeps to the middles of the cells, though a walker swerves round hazards."""
    points = level.route_line[:, XZ]
    if not level.is_grid:
        return points
    cells = points // level.graph.pitch
    is_new = np.append(True, np.diff(cells, axis=0).any(axis=1))
    return (cells[is_new] + 0.5) * level.graph.pitch


def _bar(level: Level, door: Door, corridor: float) -> Lines:
    """From wall to wall, and too pale to be taken for one."""
    reach = (door.size + corridor - corridor_width(level)) / 2 - DOOR_WIDTH * corridor
    ends = transform(np.array([(-reach, 0, 0), (reach, 0, 0)]), door.placing(0))
    return Lines([ends[:, XZ]], icons.pale(COLOURS[door.colour], 0.3), DOOR_WIDTH * corridor)


def _before(sign: Sign, metres: float) -> Floats:
    return transform(np.array([(0, 0, metres)]), sign.placing(0))[0, XZ]


class _Floor:
    """Hands out places for icons, so that none hides another."""

    def __init__(self, level: Level, radius: float) -> None:
        self._level, self._radius = level, radius
        self._taken = np.array([level.start, *level.goals])[:, XZ]

    def take(self, wanted: Floats) -> Floats:
        """That place if it is free, or else the nearest free one in sight of it."""
        place = wanted if self._is_free(wanted) else next(filter(self._is_free, self._in_sight(wanted)), wanted)
        self._taken = np.vstack([self._taken, place])
        return place

    def _is_free(self, place: Floats) -> bool:
        return bool(np.linalg.norm(self._taken - place, axis=1).min() > 1.6 * self._radius)

    def _in_sight(self, point: Floats) -> Floats:
        graph = self._level.graph
        places = graph.positions[graph.within((point[0], 0, point[1]), 6 * self._radius), XZ]
        sight_lines = shapely.linestrings(np.stack(np.broadcast_arrays(point, places), axis=1))
        is_clear = ~shapely.dwithin(self._walls, shapely.points(places), 0.4 * corridor_width(self._level))
        places = places[is_clear & ~shapely.intersects(self._walls, sight_lines)]
        return places[np.argsort(np.linalg.norm(places - point, axis=1))]

    @cached_property
    def _walls(self) -> shapely.Geometry:
        walls = wall_outline(self._level)
        shapely.prepare(walls)
        return walls
