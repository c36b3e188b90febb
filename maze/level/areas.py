"""Sets a layout's zones down in the world, and gives the goals their names."""

import math
from dataclasses import replace

from maze.arrays import apart_on_plan
from maze.errors import MazeError, located
from maze.layout.rules import Area, Zone
from maze.level.level import Level
from maze.level.placing import in_world

MOVED_OFF_WALLS = 1.2  # metres: the most by which a goal may differ from where it was asked for, except in a grid


def with_areas(level: Level) -> Level:
    layout = level.layout
    if not layout.zones and not layout.named_goals:
        return level
    return replace(level, zones=tuple(_zone(level, area) for area in layout.zones), goal_names=_goal_names(level))


def _zone(level: Level, area: Area) -> Zone:
    graph = level.graph
    with located(f"the zone {area.name!r}"):
        point = in_world(level, area.at)
        if apart_on_plan(graph.positions[graph.nearest(point)], point) > area.radius + 0.71 * graph.pitch:
            raise MazeError("it covers no floor; its place is in the maze's own coordinates, and its radius in metres")
    return Zone(area.name, graph.footing(point), area.radius)


def _goal_names(level: Level) -> tuple[str, ...]:
    """By where they are, since flags may have chosen other goals, or only some."""
    if not (named := level.layout.named_goals):
        return ()
    with located("in its goals"):
        places = [(level.graph.footing(in_world(level, area.at)), area.name) for area in named]
    reach = 0.71 * level.graph.pitch if level.is_grid else MOVED_OFF_WALLS
    nearest = [min((math.dist(goal, place), name) for place, name in places) for goal in level.goals]
    return tuple(name if distance <= reach else "" for distance, name in nearest)
