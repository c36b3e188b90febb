"""What a run through a maze allows, and the places and sights by which a study measures and guides it."""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple, get_args

import msgspec
from msgspec import Meta

from maze.arrays import Pixels, Point, Spot, apart_on_plan

Aid = Literal["compass", "clock", "minimap", "map", "hint", "solution"]
AIDS: tuple[Aid, ...] = get_args(Aid)
ZONE_HEIGHT = 1.5  # metres above or below its middle, beyond which one is on another floor


class Rules(msgspec.Struct, frozen=True):
    aids: tuple[Aid, ...] = AIDS
    time_limit: Annotated[float, Meta(gt=0, le=86_400)] | None = None  # seconds
    goal_visible: bool = True
    goal_radius: Annotated[float, Meta(ge=0, le=100)] = 0.8  # at 0, no goal is ever reached
    heading: Annotated[float, Meta(ge=-360, le=360)] | None = None  # degrees to the left of north, at the start
    speed: Annotated[float, Meta(ge=0.1, le=10)] | None = None  # metres a second, for walking and running alike


class Area(NamedTuple):
    """A named goal or zone in a layout, in the coordinates of the maze's file."""

    name: str
    at: Spot
    radius: float = 1.0  # metres, of a zone


class Zone(NamedTuple):
    """A disc of floor, in the world. Those that share a name count as one."""

    name: str
    position: Point
    radius: float
    colour: tuple[int, int, int] | None = None  # of the beacon that marks it, if one does

    def contains(self, point: Point) -> bool:
        return apart_on_plan(point, self.position) <= self.radius and abs(point[1] - self.position[1]) < ZONE_HEIGHT


class Cue(NamedTuple):
    """A picture so far away that it is seen in the same direction from everywhere. Its angles are in degrees."""

    picture: Pixels  # RGBA
    path: Path
    bearing: float  # as on a compass: north is 0, and east is 90
    size: float = 20.0  # along its longer side
    elevation: float = 21.0  # of its middle, above the horizon
    colour_key: str = ""
