"""The game itself: steps a run by the player's or the autopilot's commands, and reacts to what happens."""

import math
import sys
from collections.abc import Iterator
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from maze import console
from maze.app import recent
from maze.app.application import Application
from maze.app.hints import Hint
from maze.app.input import Input
from maze.app.loader import Opener, Reloader
from maze.app.modes.navigator import Navigator
from maze.app.modes.watching import RunMode
from maze.app.race import Race
from maze.app.records import BestTimes
from maze.app.session import Session
from maze.app.sound.soundtrack import Soundtrack
from maze.app.sound.speaker import Speaker
from maze.app.ui.messages import LOADING
from maze.app.ui.style import clock
from maze.arrays import Point
from maze.errors import MazeError
from maze.game.autopilot import autopilot
from maze.game.command import Command
from maze.game.game import Game
from maze.game.progress import Event
from maze.layout.items import SYMBOLS
from maze.level.level import Level
from maze.render.frame import Frame
from maze.runs.recorder import Recorder

AUTOPILOT_LINGERS = 4.0


class RunOptions(NamedTuple):
    piloted: bool = False
    record: Path | None = None
    label: str | None = None

    @property
    def is_unattended(self) -> bool:
        """Then a maze is walked as it was read, and no question comes first."""
        return self.piloted or self.record is not None


class PlayMode(RunMode):
    is_idle = False
    _pilot: Iterator[Command] | None
    _hint: Hint | None

    def __init__(self, app: Application, navigator: Navigator, best_times: BestTimes, options: RunOptions) -> None:
        super().__init__(app)
        self._navigator, self._best_times, self._options = navigator, best_times, options
        self._recordings = _numbered(options.record)
        self._recorder: Recorder | None = None
        self._flashlight = False
        self._speaker = Speaker()

    def enter(self, level: Level, opener: Opener, at: Point | None = None) -> None:
        """Raises MazeError if the run cannot be recorded, though it has then begun."""
        app = self.app
        app.replace_modes(self)
        app.show(level)
        self.opener, self._reloader = opener, Reloader(level, opener)
        self.has_reloaded = False
        game = Game(level)
        if at:
            game.put(at)
        self._begin(game, resumed=at is not None)
        self._welcome()
        if app.settings.first_start:
            app.messages.say(app.controls.summary(), 14)
            app.settings.first_start = False
            app.settings["keys"] = app.settings["keys"]  # saving anything marks the first start as over
        if at is None:
            self._record()

    def on_input(self, event: Input) -> None:
        super().on_input(event)
        kind, value, modifiers = event
        if (kind == "blur" and not self._pilot) or (kind == "side" and value):
            self._on_action("pause")
        elif kind == "key":
            self.app.controls.tap(value)
            self._on_action(self.app.controls.action(value, modifiers))
        elif kind == "button":
            self._on_action(value[1])

    def update(self, seconds: float) -> None:
        if loaded := self._reloader.poll():
            self._on_reloaded(loaded)
        elif self._reloader.busy:
            self.app.messages.say(LOADING, 0.1)
        if self.app.modes[-1] is self:
            self.app.controls.aim(*self.app.window.take_motion())
            for _ in range(self.session.clock.ticks(seconds)):
                if not self.session.game.finished:
                    self._tick()
        else:
            self._speaker.loop({})

    def frame(self) -> Frame:
        snapshot = self.session.snapshot(self.app.controls.mouse, self.app.settings["head_bob"])
        glows = self._hint.glows(snapshot.time) if self._hint else []
        if self.race.ghost and self.app.settings["ghost"] and not self._options.record:  # it would lead a participant
            glows += self.race.ghost.glows(self.session.timed(snapshot.time), snapshot.view.position)
        return Frame(snapshot, flashlight=self._flashlight, glows=glows)

    def close(self) -> None:
        self._speaker.loop({})

    def end(self) -> None:
        """Not as it leaves the stack, since a run may go on after a look at the editor."""
        self._stop_recording()
        self._speaker.close()

    def _tick(self) -> None:
        app, session = self.app, self.session
        mouse = app.controls.mouse
        command = (
            next(self._pilot, None) if self._pilot else app.controls.command(app.window.held, app.window.is_mouse_held)
        )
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
        self.race.assisted |= self.hud.shown["map"]
        self._soundtrack.follow(app.renderer.theme.name, app.settings["volume"] / 100)
        for event in session.game.events:
            self._on_event(event)

    def _on_event(self, event: Event) -> None:
        app = self.app
        key = f"the {event.colour} key ({SYMBOLS.get(event.colour)})"
        texts = {"key": f"You have {key}", "locked": f"This door needs {key}", "checkpoint": "Checkpoint"}
        if text := texts.get(event.what):
            app.messages.say(text)
        elif event.what == "finish":
            self._stop_recording()
            outcome = self.race.finish()
            self._navigator.show_finish(self.session, outcome, AUTOPILOT_LINGERS if self._pilot else math.inf)
            console.mention(f"Finished {app.level.name} in {clock(outcome.result.seconds)}", sys.stdout)

    def _on_action(self, action: str | None) -> None:
        self.toggle(action)
        if action == "pause":
            self._navigator.show_menu()
        elif action == "edit":
            self._navigator.edit()
        elif action == "flashlight":
            self._flashlight = not self._flashlight
        elif action == "hint":
            self._hint, self.race.assisted = Hint(self.session.game), True
            if not self._hint.points:
                self.app.messages.say("There is no way to the exit from here")

    def _on_reloaded(self, level: Level | MazeError) -> None:
        app, before = self.app, self.session.game
        if isinstance(level, MazeError):
            app.complain(str(level), 3600)
            return
        app.messages.clear()
        if level.provenance.digest == app.level.provenance.digest:
            return
        app.show(level)
        self.has_reloaded = True
        if before.finished:
            self.restart()
        else:
            if self._recorder:
                app.complain("the maze has changed, so the recording ends here")
            (game := Game(level)).carry_on_from(before)
            self._begin(game, resumed=True)
        for warning in level.warnings:
            console.warn(warning)
        self._welcome("Reloaded")

    def restart(self) -> None:
        self.app.pop_to(1)
        self._begin(Game(self.app.level))
        try:
            self._record()
        except MazeError as error:
            self.app.complain(str(error))

    def _begin(self, game: Game, resumed: bool = False) -> None:
        self._stop_recording()
        self.follow(Session(game))
        self._pilot = autopilot(game) if self._options.piloted and not resumed else None
        self.race = Race(self.session, self._best_times, not resumed and not self._pilot, self.app.complain)
        self._soundtrack = Soundtrack(self._speaker, self.session)
        self._hint = None
        self.captures_mouse = not self._pilot

    def _record(self) -> None:
        if self.app.level.provenance.files and (path := next(self._recordings, None)):
            now = datetime.now().astimezone()
            self._recorder = Recorder(path, self.session.game, now, self._options.label, self.app.complain)

    def _stop_recording(self) -> None:
        if self._recorder:
            self._recorder.close()
        self._recorder = None

    def _welcome(self, text: str | None = None) -> None:
        app, files = self.app, self.app.level.provenance.files
        app.messages.say(text or app.level.name, 2.5)
        if app.level.intro and text is None:
            app.messages.say(app.level.intro, 6 + len(app.level.intro) / 12)
        if files and text is None:
            recent.remember(app.settings, files[0], app.level)
        for warning in app.level.warnings[:2]:
            app.messages.say(warning, 8)
        for problem in app.level.obstacles():
            app.complain(f"{problem}. {app.controls.label('edit')} opens the editor")


def _numbered(path: Path | None) -> Iterator[Path]:
    """RUN.csv, and for each later run in the same window the next of RUN-2.csv, RUN-3.csv that is not taken."""
    if path is not None:
        yield path
        yield from (later for number in count(2) if not (later := path.with_stem(f"{path.stem}-{number}")).exists())
