"""Plays a recording in the window, with pause and seeking."""

import glfw

from maze.app.application import Application
from maze.app.modes.watching import RunMode
from maze.app.session import Session
from maze.app.ui.drawing import FAINT, GOLD, INK, box, clock, font, hud_unit
from maze.app.window import Input
from maze.game.command import TICK
from maze.render.frame import Frame
from maze.render.overlay import Panel
from maze.runs.playback import Playback

SEEKS = {
    glfw.KEY_LEFT: -300,
    glfw.KEY_RIGHT: 300,
    glfw.KEY_COMMA: -1,
    glfw.KEY_PERIOD: 1,
    glfw.KEY_HOME: -(10**9),
    glfw.KEY_END: 10**9,
}
HELP = "Space: pause  |  arrows: 5 s  |  , and .: one tick  |  click the bar: seek  |  M: map  |  Esc: quit"


class ReplayMode(RunMode):
    def __init__(self, app: Application, playback: Playback) -> None:
        super().__init__(app)
        self._playback, self._length = playback, len(playback.commands)
        self._paused = False
        self.follow(Session(playback.at(0), playback.step))
        app.messages.say(HELP, 6)

    def on_input(self, event: Input) -> None:
        kind, value = event
        if kind == "click" and value[1] > self._bar().top:
            self._seek(round(value[0] / self.app.window.size[0] * self._length))
        elif kind in ("key", "repeat") and value in SEEKS:
            self._seek(self.session.game.ticks + SEEKS[value])
        elif kind == "key" and value in (glfw.KEY_ESCAPE, glfw.KEY_Q):
            self.app.quit()
        elif kind == "key":
            self._paused ^= value == glfw.KEY_SPACE
            self.toggle("map" if value == glfw.KEY_M else self.app.controls.action(value))

    def update(self, seconds: float) -> None:
        tick = self.session.game.ticks
        self.is_idle = self._paused or tick >= self._length
        for command in [] if self.is_idle else self._playback.commands[tick : tick + self.session.clock.ticks(seconds)]:
            self.session.step(command)

    def frame(self) -> Frame:
        return Frame(self.session.snapshot())

    def panels(self, frame: Frame) -> list[Panel]:
        return [*super().panels(frame), self._bar()]

    def _seek(self, tick: int) -> None:
        self.follow(Session(self._playback.at(min(max(tick, 0), self._length)), self._playback.step))
        self.app.window.set_title(f"{self.app.level.name} at {clock(self.session.game.time)}")

    def _bar(self) -> Panel:
        size = self.app.window.size
        unit, ticks = hud_unit(size), self.session.game.ticks
        image, pen = box(size[0], 22 * unit, 0)
        pen.rectangle((0, 0, size[0], 4 * unit), FAINT)
        pen.rectangle((0, 0, size[0] * ticks / max(self._length, 1), 4 * unit), GOLD)
        text = f"{clock(ticks * TICK)} of {clock(self._length * TICK)}{'   paused' * self._paused}"
        pen.text((8 * unit, 13 * unit), text, INK, font(11 * unit), anchor="lm")
        return Panel("bar", image, 0, size[1] - image.height)
