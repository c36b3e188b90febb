"""A level file's `floor`: a polygon in metres, with a wall round it."""

from dataclasses import replace
from typing import Any

import shapely

from maze import body
from maze.errors import MazeError
from maze.formats.options import Options, typed
from maze.formats.wkt import shape_of
from maze.layout.drawing import Floor
from maze.layout.layout import Provenance


def read(value: Any, options: Options) -> Floor:
    floor = shape_of("floor", typed("floor", value, str, "a POLYGON in WKT"), "POLYGON")
    if floor.is_empty or not (options.start and options.goal):
        raise MazeError("a floor needs corners, a start = [X, Y] and a goal = [X, Y], all in metres")
    if options.scale:
        raise MazeError("a floor is in metres already, so it takes no scale")
    for name, end in (("start", options.start), *(("goal", goal) for goal in options.goal)):
        if len(end) != 2 or not floor.contains(shapely.Point(end).buffer(body.HALF_WIDTH, cap_style="square")):
            label = ",".join(f"{value:g}" for value in end)
            raise MazeError(f"the {name} at {label} must be X,Y on the floor, with room for a body clear of the walls")
    layout = Floor.of(floor, {"given": ([options.start], list(options.goal))})
    return replace(layout, wall_height=options.wall_height, provenance=Provenance("level"))
