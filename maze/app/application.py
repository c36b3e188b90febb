"""The game in its window: routes input to the menus or the player, steps the session, and reacts to what happens."""

import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from maze.app import screens
from maze.app.controls import MENU_KEYS, NAMES, Controls
from maze.app.hints import Hint
from maze.app.loader import Loaded, Loader, Opener
from maze.app.session import Session
from maze.app.settings import BestTimes, Settings
from maze.app.sound import Speaker
from maze.app.stage import Presentation, Stage
from maze.app.ui.drawing import clock
from maze.app.ui.hud import LOADING, Hud
from maze.app.ui.menu import Menu
from maze.app.window import Input
from maze.errors import MazeError
from maze.formats.registry import load
from maze.game.autopilot import autopilot
from maze.game.command import Command
from maze.game.game import Game
from maze.game.progress import Event
from maze.game.recording import Recorder
from maze.level.items import SYMBOLS
from maze.level.level import Level
from maze.resources import ASSETS

AUTOPILOT_LINGERS = 4.0


@dataclass(frozen=True)
class Wishes:
    autopilot: bool = False
    record: Path | None = None
    label: str | None = None


class Application:
    def __init__(self, level: Level, opener: Opener, presentation: Presentation, wishes: Wishes) -> None:
        self.level, self._wishes = level, wishes
        self.menus: list[Menu] = []
        self.rebinding: str | None = None
        self.recipe_choices: dict[str, Any] = {}
        self._recordings = _numbered(wishes.record)
        self._flashlight = False
        self._pilot: Iterator[Command] | None = None
        self._hint: Hint | None = None
        self._close_at: float | None = None

        self.session = Session(Game(level))
        self._hud = Hud(self.session)
        self.settings, self.best_times = Settings(self._complain), BestTimes(self._complain)
        self.controls = Controls(self.settings)
        self._stage = Stage(level, presentation, self.settings)
        self._speaker = Speaker()
        self._loader = Loader(level, opener)
        self._begin(self.session.game, must_record=True)
        self._welcome()
        if self.settings.first_start:
            self._hud.say(self._controls_text(), 14)
            self.settings["keys"] = self.settings["keys"]  # saving anything marks the first start as over

    def run(self) -> int:
        try:
            return self._stage.loop(self._frame)
        finally:
            self.session.close()
            self._speaker.close()

    def open(self, opener: Opener) -> None:
        self._loader.open(opener)

    def restart(self) -> None:
        self._begin(Game(self.level))

    def quit(self) -> None:
        self._stage.status = 0

    def _frame(self, seconds: float) -> None:
        window = self._stage.window
        for event in window.take_inputs():
            self._on_input(event)
        for in_menu, in_play in self.controls.gamepad.poll():
            if self.menus:
                self._on_menu(in_menu)
            else:
                self._on_action(in_play)
        if loaded := self._loader.poll():
            self._on_loaded(loaded)
        elif self._loader.busy:
            self._hud.say(LOADING, 0.1)

        window.capture_mouse(not self.menus and not self._pilot)
        if self.menus:
            window.wait(1 / 30)
        else:
            self.controls.aim(*window.take_motion())
            self._play(self.session.clock.ticks(seconds))
        if self._close_at is not None and time.monotonic() > self._close_at:
            self.quit()

        camera = self.session.camera(
            self.settings["fov"], (self.controls.turn, self.controls.look), self.settings["head_bob"]
        )
        moment = self.session.moment
        moment.flashlight, moment.glows = self._flashlight, self._hint.glows(moment.time) if self._hint else []
        self._stage.draw(self._hud, camera, moment, self.menus[-1].panel(window.size) if self.menus else None)

    def _play(self, ticks: int) -> None:
        for _ in range(ticks):
            if self.session.game.finished:
                return
            mouse = self.controls.turn, self.controls.look
            command = next(self._pilot, None) if self._pilot else self.controls.command(self._stage.window.held)
            if command is None:
                self._pilot = None
                self._complain("the autopilot found no way on; you have the controls")
                return
            try:
                for event in self.session.step(command, mouse):
                    self._speaker.play(event if isinstance(event, str) else event.what, self.settings["volume"] / 100)
                    if isinstance(event, Event):
                        self._on_event(event)
            except MazeError as error:  # the disk is full, say
                self.session.close()
                self._complain(str(error))

    def _on_event(self, event: Event) -> None:
        key = f"the {event.colour} key ({SYMBOLS.get(event.colour)})"
        texts = {"key": f"You have {key}", "locked": f"This door needs {key}", "checkpoint": "Checkpoint"}
        if text := texts.get(event.what):
            self._hud.say(text)
        elif event.what == "hazard":
            self._hud.hurt(self._stage.renderer.scene.terrain, self._stage.window.size)
        elif event.what == "finish":
            seconds, best = self.session.game.time, self.best_times.best(self.level.reading.identity)
            print(f"Finished {self.level.name} in {clock(seconds)}", flush=True)
            self.session.close()
            if self.session.counts:
                self.best_times.submit(self.level, seconds)
            self.menus[:] = [screens.finish(self, best)]
            self._close_at = time.monotonic() + AUTOPILOT_LINGERS if self._pilot else None

    def _on_input(self, event: Input) -> None:
        kind, value = event
        if kind in ("key", "click"):
            self._close_at = None
        if kind == "drop":
            self.open(partial(load, value))
        elif kind == "blur":
            if not self.menus and not self._pilot:
                self._on_action("pause")
        elif kind == "key" and self.rebinding:
            self.controls.bind(self.rebinding, value)
            self.rebinding = None
        elif kind == "key" and (not self.menus or self.controls.action(value) == "fullscreen"):
            self.controls.tap(value)
            self._on_action(self.controls.action(value))
        elif self.menus and kind in ("key", "repeat"):
            what = MENU_KEYS.get(NAMES.get(value, ""), "")
            # A key still held from walking into the exit must not run through the menu.
            if kind == "key" or (what not in ("accept", "back") and not self.session.game.finished):
                self._on_menu(what)
        elif self.menus and kind == "scroll":
            self._on_menu("up" if value > 0 else "down")
        elif self.menus and not self.rebinding:
            self.menus[-1].point(value, self._stage.window.size, click=kind == "click")

    def _on_menu(self, what: str) -> None:
        self.rebinding = None
        if what == "back":
            if len(self.menus) > 1 or not self.session.game.finished:
                self.menus.pop()
        elif what:
            self.menus[-1].press(what)

    def _on_action(self, action: str | None) -> None:
        match action:
            case "pause":
                self.menus.append(screens.pause(self))
            case "fullscreen":
                self._stage.window.toggle_fullscreen()
            case "rays":
                self._hud.show_rays = not self._hud.show_rays
            case "map":
                self._hud.show_map = not self._hud.show_map
            case "flashlight":
                self._flashlight = not self._flashlight
            case "hint":
                self._hint = Hint(self.session.game)
                if not self._hint.points:
                    self._hud.say("There is no way to the exit from here")

    def _on_loaded(self, loaded: Loaded) -> None:
        if isinstance(loaded.result, MazeError):
            self._complain(str(loaded.result), 3600 if loaded.is_reload else 12)
            return
        self._hud.clear_messages()
        if loaded.is_reload and loaded.result.reading.digest == self.level.reading.digest:
            return
        before, self.level = self.session.game, loaded.result
        self._stage.show(self.level)
        game = Game(self.level)
        if loaded.is_reload and not before.finished:
            game._carry_on_from(before)
            if self.session.recorder:
                self._complain("the maze has changed, so the recording ends here")
            menus = list(self.menus)
            self._begin(game, resumed=True)
            self.menus[:] = menus
        else:
            self._begin(game)
        for warning in self.level.warnings:
            print(f"maze: warning: {warning}", file=sys.stderr)
        self._welcome("Reloaded" if loaded.is_reload else None)

    def _begin(self, game: Game, must_record: bool = False, resumed: bool = False) -> None:
        self.session.close()
        recorder = None
        if not resumed and game.level.reading.files and (path := next(self._recordings, None)):
            try:
                recorder = Recorder(path, game, datetime.now().astimezone(), self._wishes.label, self._complain)
            except MazeError as error:
                if must_record:
                    raise
                self._complain(str(error))
        self.session = Session(game, recorder)
        self._pilot = autopilot(game) if self._wishes.autopilot and not resumed else None
        self.session.counts = not resumed and not self._pilot
        self._hint = None
        self._hud.follow(self.session)
        self.menus.clear()

    def _welcome(self, text: str | None = None) -> None:
        level = self.level
        self._hud.say(text or level.name, 2.5)
        if level.reading.files and ASSETS not in level.reading.files[0].resolve().parents and text is None:
            self.settings.remember(level.reading.files[0])
        for warning in level.warnings[:2]:
            self._hud.say(warning, 8)
        for problem in level.wayfinder.obstacles():
            self._complain(problem)

    def _controls_text(self) -> str:
        key = self.controls.label
        walk = " ".join(key(action) for action in ("forward", "left", "back", "right"))
        return (
            f"Find the golden exit.  {walk} or arrows: walk  |  mouse: look  |  {key('run')}: run\n"
            f"{key('map')}: map  |  {key('hint')}: hint  |  {key('flashlight')}: flashlight  |  "
            "Esc: menu  |  F11: fullscreen"
        )

    def _complain(self, text: str, seconds: float = 8) -> None:
        print(f"maze: warning: {text}", file=sys.stderr)
        self._hud.say(text, seconds, alarm=True)


def _numbered(path: Path | None) -> Iterator[Path]:
    """RUN.csv, and for each later run in the same window the next of RUN-2.csv, RUN-3.csv that is not taken."""
    if path is not None:
        yield path
        yield from (later for number in count(2) if not (later := path.with_stem(f"{path.stem}-{number}")).exists())
