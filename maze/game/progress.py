"""The rules of keys, doors, gems, checkpoints and hazards, and what has come of them so far in a run."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from maze import body
from maze.arrays import Point
from maze.game.command import TICK
from maze.game.touching import Neighbourhood
from maze.level.items import Item

DOOR_SECONDS = 0.7
DOOR_REACH = 1.7


class Event(NamedTuple):
    what: Literal["key", "gem", "checkpoint", "hazard", "door", "locked", "finish"]
    colour: str = ""


@dataclass
class Progress:
    respawn: tuple[Point, float]  # a position and a yaw
    checkpoint: int | None = None
    keys: frozenset[str] = frozenset()
    gems: int = 0
    hurts: int = 0
    taken: frozenset[int] = frozenset()
    opened_at: dict[int, float] = field(default_factory=dict)
    refused_by: int | None = None

    def copy(self) -> "Progress":
        return replace(self, opened_at=dict(self.opened_at))

    def door_drop(self, index: int, time: float) -> float:
        """How far a door has sunk into the floor, from 0 to 1."""
        return min(max((time - self.opened_at.get(index, time)) / DOOR_SECONDS, 0.0), 1.0)

    def advance(self, around: Neighbourhood, start: Point, end: Point, yaw: float, time: float) -> list[Event]:
        events = []
        refused_by = None
        for index, item in around.near(end, DOOR_REACH):
            if index in self.taken or index in self.opened_at or index == self.checkpoint:
                continue
            if item.kind != "door":
                if _within(item, end) and around.touches(item, start, end, time - TICK, time):
                    self._take(index, item, yaw)
                    events.append(Event(item.kind, item.colour))
            elif _is_before(item, end):
                if item.colour in self.keys:
                    self.opened_at[index] = time
                    events.append(Event("door", item.colour))
                else:
                    events += [Event("locked", item.colour)] * (index != self.refused_by)
                    refused_by = index
        self.refused_by = refused_by
        return events

    def _take(self, index: int, item: Item, yaw: float) -> None:
        if item.kind == "hazard":
            self.hurts += 1
        elif item.kind == "checkpoint":
            self.checkpoint, self.respawn = index, (item.position, yaw)
        else:
            self.taken |= {index}
            self.gems += item.kind == "gem"
            self.keys |= {item.colour} - {""}


def _within(item: Item, position: Point) -> bool:
    x0, z0, x1, z1 = item.extent
    margin = 2 * body.FOOT_RADIUS
    return x0 - margin <= position[0] <= x1 + margin and z0 - margin <= position[2] <= z1 + margin


def _is_before(door: Item, position: Point) -> bool:
    right, ahead = (abs(value) for value in door.local(position[0], position[2], 0))
    beside = DOOR_REACH / 2 if door.depth > 1 else 0  # one that fills its cell can be met from any side
    return (
        right < door.size / 2 + beside
        and ahead < door.depth / 2 + DOOR_REACH
        and abs(position[1] - door.position[1]) < 1
    )
