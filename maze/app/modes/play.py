"""The game itself: steps a run by the player's or the autopilot's commands, and reacts to what happens."""

import math
import sys
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path

from maze import console
from maze.app.application import Application
from maze.app.hints import Hint
from maze.app.loader import Loaded, Loader, Opener
from maze.app.modes.menu import FinishMode, MenuMode
from maze.app.modes.screens import Screens
from maze.app.modes.watching import RunMode
from maze.app.session import Session
from maze.app.settings import BestTimes
from maze.app.sound import Speaker
from maze.app.ui.messages import LOADING
from maze.app.ui.style import clock
from maze.app.window import Input
from maze.errors import MazeError
from maze.game.autopilot import autopilot
from maze.game.command import Command
from maze.game.game import Game
from maze.game.progress import Event
from maze.layout.items import SYMBOLS
from maze.loading import load
from maze.render.frame import Frame
from maze.resources import ASSETS
from maze.runs.recorder import Recorder

AUTOPILOT_LINGERS = 4.0


class PlayMode(RunMode):
    is_idle = False
    _pilot: Iterator[Command] | None
    _hint: Hint | None

    def __init__(
        self,
        app: Application,
        opener: Opener,
        piloted: bool = False,
        record: Path | None = None,
        label: str | None = None,
    ) -> None:
        super().__init__(app)
        self._piloted, self._recordings, self._label = piloted, _numbered(record), label
        self._recorder: Recorder | None = None
        self._flashlight = False
        self._best_times, self._speaker, self._loader = BestTimes(app.complain), Speaker(), Loader(app.level, opener)
        self._screens = Screens(self, self._best_times, self._loader.open, self._restart)
        self._begin(Game(app.level))
        self._record()
        self._welcome()
        if app.settings.first_start:
            app.messages.say(app.controls.summary(), 14)
            app.settings["keys"] = app.settings["keys"]  # saving anything marks the first start as over

    def on_input(self, event: Input) -> None:
        kind, value, modifiers = event
        if kind == "drop":
            self._loader.open(partial(load, value))
        elif kind == "blur" and not self._pilot:
            self._on_action("pause")
        elif kind == "key":
            self.app.controls.tap(value)
            self._on_action(self.app.controls.action(value, modifiers))
        elif kind == "button":
            self._on_action(value[1])

    def update(self, seconds: float) -> None:
        if loaded := self._loader.poll():
            self._on_loaded(loaded)
        elif self._loader.busy:
            self.app.messages.say(LOADING, 0.1)
        if self.app.modes[-1] is self:
            self.app.controls.aim(*self.app.window.take_motion())
            for _ in range(self.session.clock.ticks(seconds)):
                if not self.session.game.finished:
                    self._tick()

    def frame(self) -> Frame:
        snapshot = self.session.snapshot(self.app.controls.mouse, self.app.settings["head_bob"])
        return Frame(snapshot, flashlight=self._flashlight, glows=self._hint.glows(snapshot.time) if self._hint else ())

    def close(self) -> None:
        self._stop_recording()
        self._speaker.close()

    def _tick(self) -> None:
        app, session = self.app, self.session
        mouse, footfalls = app.controls.mouse, session.footfalls
        command = next(self._pilot, None) if self._pilot else app.controls.command(app.window.held)
        if command is None:
            self._pilot, self.captures_mouse = None, True
            app.complain("the autopilot found no way on; you have the controls")
            return
        session.step(command, mouse)
        try:
            if self._recorder:
                self._recorder.write(command)
        except MazeError as error:  # the disk is full, say
            self._stop_recording()
            app.complain(str(error))
        if session.footfalls > footfalls:
            self._speaker.play("left foot" if footfalls % 2 else "right foot", app.settings["volume"] / 100)
        for event in session.game.events:
            self._on_event(event)

    def _on_event(self, event: Event) -> None:
        app, seconds = self.app, self.session.game.time
        self._speaker.play(event.what, app.settings["volume"] / 100)
        key = f"the {event.colour} key ({SYMBOLS.get(event.colour)})"
        texts = {"key": f"You have {key}", "locked": f"This door needs {key}", "checkpoint": "Checkpoint"}
        if text := texts.get(event.what):
            app.messages.say(text)
        elif event.what == "finish":
            self._stop_recording()
            menu = self._screens.finish(
                self.session, self._best_times.best(app.level.provenance.identity), self._counts
            )
            if self._counts:
                self._best_times.submit(app.level, seconds)
            app.modes.append(FinishMode(app, menu, AUTOPILOT_LINGERS if self._pilot else math.inf))
            console.mention(f"Finished {app.level.name} in {clock(seconds)}", sys.stdout)

    def _on_action(self, action: str | None) -> None:
        self.toggle(action)
        if action == "pause":
            self.app.modes.append(MenuMode(self.app, self._screens.pause()))
        elif action == "flashlight":
            self._flashlight = not self._flashlight
        elif action == "hint":
            self._hint = Hint(self.session.game)
            if not self._hint.points:
                self.app.messages.say("There is no way to the exit from here")

    def _on_loaded(self, loaded: Loaded) -> None:
        app, level, before = self.app, loaded.result, self.session.game
        if isinstance(level, MazeError):
            app.complain(str(level), 3600 if loaded.is_reload else 12)
            return
        app.messages.clear()
        if loaded.is_reload and level.provenance.digest == app.level.provenance.digest:
            return
        app.show(level)
        if loaded.is_reload and not before.finished:
            if self._recorder:
                app.complain("the maze has changed, so the recording ends here")
            (game := Game(level)).carry_on_from(before)
            self._begin(game, resumed=True)
        else:
            self._restart()
        for warning in level.warnings:
            console.warn(warning)
        self._welcome("Reloaded" if loaded.is_reload else None)

    def _restart(self) -> None:
        self.app.pop_to(1)
        self._begin(Game(self.app.level))
        try:
            self._record()
        except MazeError as error:
            self.app.complain(str(error))

    def _begin(self, game: Game, resumed: bool = False) -> None:
        self._stop_recording()
        self.follow(Session(game))
        self._pilot = autopilot(game) if self._piloted and not resumed else None
        self._counts = not resumed and not self._pilot  # towards a best time
        self._hint = None
        self.captures_mouse = not self._pilot

    def _record(self) -> None:
        if self.app.level.provenance.files and (path := next(self._recordings, None)):
            now = datetime.now().astimezone()
            self._recorder = Recorder(path, self.session.game, now, self._label, self.app.complain)

    def _stop_recording(self) -> None:
        if self._recorder:
            self._recorder.close()
        self._recorder = None

    def _welcome(self, text: str | None = None) -> None:
        app, files = self.app, self.app.level.provenance.files
        app.messages.say(text or app.level.name, 2.5)
        if files and ASSETS not in files[0].resolve().parents and text is None:
            app.settings.remember(files[0])
        for warning in app.level.warnings[:2]:
            app.messages.say(warning, 8)
        for problem in app.level.obstacles():
            app.complain(problem)


def _numbered(path: Path | None) -> Iterator[Path]:
    """RUN.csv, and for each later run in the same window the next of RUN-2.csv, RUN-3.csv that is not taken."""
    if path is not None:
        yield path
        yield from (later for number in count(2) if not (later := path.with_stem(f"{path.stem}-{number}")).exists())
