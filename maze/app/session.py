"""One run as the window shows it: the game, drawn between ticks, with its trail and its recording."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from maze.app.pacing import TickClock
from maze.arrays import Floats
from maze.game.command import TICK, Command
from maze.game.game import STEEPEST_LOOK, Game
from maze.game.progress import Event
from maze.game.recording import Recorder
from maze.render.camera import Camera
from maze.render.moment import Moment

STRIDE = 1.5  # metres between footfalls
TRAIL_EVERY = 0.4


class Session:
    def __init__(self, game: Game, recorder: Recorder | None = None) -> None:
        self.game, self.recorder = game, recorder
        self.advance: Callable[[Command], None] = (recorder or game).step
        self.clock = TickClock()
        self.walked = 0.0
        self.counts = True  # towards a best time
        self._before = game._view
        self._mouse = (0.0, 0.0)
        self._trails = [[game.position]]

    def step(self, command: Command, mouse: tuple[float, float] = (0.0, 0.0)) -> Iterator[Event | str]:
        """One tick. Yields the game's events, and the footfalls. `mouse` is the part of the command that it made."""
        game = self.game
        self._before, self._mouse, start = game._view, mouse, game.position
        self.advance(command)
        if any(event.what == "hazard" for event in game._events):
            self._before, self._mouse = game._view, (0.0, 0.0)
            self._trails.append([game.position])
        else:
            footfalls = self.walked // STRIDE
            self.walked += math.dist(start[::2], game.position[::2])
            if self.walked // STRIDE > footfalls:
                yield "left foot" if footfalls % 2 else "right foot"
        if game.finished or math.dist(self._trails[-1][-1], game.position) > TRAIL_EVERY:
            self._trails[-1].append(game.position)
        yield from game._events

    @property
    def trails(self) -> list[Floats]:
        """A new one starts wherever a hazard sent the player back."""
        return [np.array(trail) for trail in self._trails]

    @property
    def time(self) -> float:
        return self.game.time if self.game.finished else max(0.0, self.game.time - (1 - self.clock.share) * TICK)

    @property
    def moment(self) -> Moment:
        return Moment.of(self.game, self.time)

    def camera(self, fov: float, unused_mouse: tuple[float, float] = (0.0, 0.0), bob: bool = False) -> Camera:
        """Between the last two ticks, except that the mouse is never kept waiting."""
        share = 1.0 if self.game.finished else self.clock.share
        (x, y, z), yaw, pitch = self._before.towards(self.game._view, share)
        yaw += self._mouse[0] * (1 - share) + unused_mouse[0]
        pitch = min(max(pitch + self._mouse[1] * (1 - share) + unused_mouse[1], -STEEPEST_LOOK), STEEPEST_LOOK)
        return Camera((x, y + bob * 0.025 * math.sin(self.walked / STRIDE * math.tau), z), yaw, pitch, fov)

    def close(self) -> None:
        if self.recorder:
            self.recorder.close()
            self.recorder, self.advance = None, self.game.step
