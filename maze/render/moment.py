"""What changes from frame to frame, other than the camera."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from maze.render.world.glows import Glow

if TYPE_CHECKING:
    from maze.game.game import Game


@dataclass
class Moment:
    time: float = 0.0  # for flames and clouds
    game_time: float = 0.0  # for whatever the rules move
    flashlight: bool = False
    steady: bool = False  # lamps do not flicker
    taken: frozenset[int] = frozenset()
    checkpoint: int | None = None
    door_drops: dict[int, float] = field(default_factory=dict)
    glows: list[Glow] = field(default_factory=list)

    @classmethod
    def of(cls, game: "Game", time: float | None = None) -> "Moment":
        progress, time = game._progress, game.time if time is None else time
        drops = {index: progress.door_drop(index, time) for index in progress.opened_at}
        return cls(time, time, taken=progress.taken, checkpoint=progress.checkpoint, door_drops=drops)
