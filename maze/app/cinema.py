"""Plays a recording in a window, with pause and seeking."""

from functools import partial

import glfw

from maze.app.session import Session
from maze.app.settings import Settings
from maze.app.stage import Presentation, Stage
from maze.app.ui.drawing import FAINT, GOLD, INK, box, clock, font, hud_unit
from maze.app.ui.hud import Hud
from maze.app.window import Input
from maze.game.command import TICK
from maze.game.replay import Playback, Recording
from maze.level.level import Level
from maze.render.overlay import Panel

SEEKS = {
    glfw.KEY_LEFT: -300,
    glfw.KEY_RIGHT: 300,
    glfw.KEY_COMMA: -1,
    glfw.KEY_PERIOD: 1,
    glfw.KEY_HOME: -(10**9),
    glfw.KEY_END: 10**9,
}
HELP = "Space: pause  |  arrows: 5 s  |  , and .: one tick  |  click the bar: seek  |  M: map  |  Esc: quit"


class Cinema:
    def __init__(self, level: Level, recording: Recording, presentation: Presentation) -> None:
        self._commands, self._playback = recording.commands, Playback(level, recording)
        self._recording = recording
        self._session = self._session_at(0)
        self._hud = Hud(self._session)
        self._settings = Settings(self._hud.say)
        self._stage = Stage(level, presentation, self._settings)
        self._paused = False
        self._hud.say(HELP, 6)

    def run(self) -> int:
        return self._stage.loop(self._frame)

    def _frame(self, seconds: float) -> None:
        for event in self._stage.window.take_inputs():
            self._on_input(event)
        session = self._session
        stopped = self._paused or session.game.ticks >= len(self._commands)
        if stopped:
            self._stage.window.wait(1 / 30)
        for _ in range(0 if stopped else min(session.clock.ticks(seconds), len(self._commands) - session.game.ticks)):
            list(session.step(self._commands[session.game.ticks]))
        self._hud.extra = [self._bar()]
        self._stage.draw(self._hud, session.camera(self._settings["fov"]), session.moment)

    def _on_input(self, event: Input) -> None:
        kind, value = event
        if kind == "click" and value[1] > self._bar().top:
            self._seek(round(value[0] / self._stage.window.size[0] * len(self._commands)))
        elif kind in ("key", "repeat") and value in SEEKS:
            self._seek(self._session.game.ticks + SEEKS[value])
        elif kind == "key":
            self._paused ^= value == glfw.KEY_SPACE
            self._hud.show_rays ^= value == glfw.KEY_F3
            self._hud.show_map ^= value in (glfw.KEY_M, glfw.KEY_TAB)
            if value == glfw.KEY_F11:
                self._stage.window.toggle_fullscreen()
            elif value in (glfw.KEY_ESCAPE, glfw.KEY_Q):
                self._stage.status = 0

    def _session_at(self, tick: int) -> Session:
        session = Session(self._playback.at(tick))
        session.advance = partial(self._recording.step, session.game)
        return session

    def _seek(self, tick: int) -> None:
        self._session = self._session_at(min(max(tick, 0), len(self._commands)))
        self._hud.follow(self._session)
        self._stage.window.set_title(f"{self._session.game.level.name} at {clock(self._session.game.time)} - Maze")

    def _bar(self) -> Panel:
        size = self._stage.window.size
        unit, ticks = hud_unit(size), self._session.game.ticks
        image, pen = box(size[0], 22 * unit, 0)
        pen.rectangle((0, 0, size[0], 4 * unit), FAINT)
        pen.rectangle((0, 0, size[0] * ticks / max(len(self._commands), 1), 4 * unit), GOLD)
        text = f"{clock(ticks * TICK)} of {clock(len(self._commands) * TICK)}{'   paused' * self._paused}"
        pen.text((8 * unit, 13 * unit), text, INK, font(11 * unit), anchor="lm")
        return Panel("bar", image, 0, size[1] - image.height)
