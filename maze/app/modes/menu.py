"""The modes that lie over a run and hold it still."""

import math
import time

from maze.app.application import Application
from maze.app.controls import MENU_KEYS
from maze.app.mode import Mode
from maze.app.ui.menu import Menu
from maze.app.window import Input
from maze.render.frame import Frame
from maze.render.overlay import Panel


class MenuMode(Mode):
    def __init__(self, app: Application, menu: Menu) -> None:
        self._app, self._menu = app, menu

    def on_input(self, event: Input) -> None:
        kind, value = event
        if kind in ("key", "repeat"):
            what = MENU_KEYS.get(value, "")
            self._press("" if kind == "repeat" and what in ("accept", "back") else what)
        elif kind == "button":
            self._press(value[0])
        elif kind == "scroll":
            self._press("up" if value > 0 else "down")
        elif kind in ("point", "click"):
            self._menu.point(value, self._app.window.size, click=kind == "click")

    def _press(self, what: str) -> None:
        if what == "back":
            self.go_back()
        elif what:
            self._menu.press(what)

    def go_back(self) -> None:
        self._app.pop_to()

    def panels(self, frame: Frame) -> list[Panel]:
        return [self._menu.panel(self._app.window.size)]


class FinishMode(MenuMode):
    def __init__(self, app: Application, menu: Menu, quit_after: float) -> None:
        """It quits after so many seconds, unless somebody is there."""
        super().__init__(app, menu)
        self._quit_at = time.monotonic() + quit_after

    def on_input(self, event: Input) -> None:
        if event.kind in ("key", "click", "button"):
            self._quit_at = math.inf
        if event.kind != "repeat":  # a key still held from walking into the exit must not run through the menu
            super().on_input(event)

    def go_back(self) -> None:
        """There is no run to go back to."""

    def update(self, seconds: float) -> None:
        if time.monotonic() > self._quit_at:
            self._app.quit()


class RebindMode(MenuMode):
    def __init__(self, app: Application, menu: Menu, action: str) -> None:
        super().__init__(app, menu)
        self.action = action

    def on_input(self, event: Input) -> None:
        if event.kind == "key":
            self._app.controls.bind(self.action, event.value)
        if event.kind in ("key", "button"):
            self.go_back()
