"""What every window has: the view of a session with its HUD, and a loop that runs until it is closed or signalled."""

import signal
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass

from maze.app.pacing import Governor
from maze.app.settings import Settings
from maze.app.ui.hud import Hud
from maze.app.window import Window
from maze.level.level import Level
from maze.render.camera import Camera
from maze.render.moment import Moment
from maze.render.overlay import Overlay, Panel
from maze.render.renderer import Renderer

SHORTEST_FRAME = 1 / 250  # where the driver ignores vsync, do not spin


@dataclass(frozen=True)
class Presentation:
    """As the flags ask. What they leave open, the settings or the level decide."""

    size: tuple[int, int] = (1280, 720)
    fullscreen: bool = False
    quality: str | None = None
    theme: str | None = None
    effect: str | None = None


class Stage:
    def __init__(self, level: Level, presentation: Presentation, settings: Settings) -> None:
        for name in ("quality", "effect"):
            if value := getattr(presentation, name):
                settings.override(name, value)
        self.window = Window(presentation.size, presentation.fullscreen)
        self.frame_seconds = 1 / 60
        self.status: int | None = None
        self._settings, self._theme, self._level = settings, presentation.theme, level
        self._overlay = Overlay(self.window.context)
        self._make_renderer()
        self.window.set_title(f"{level.name} - Maze")

    def _make_renderer(self) -> None:
        self._quality = self._settings["quality"]
        self.renderer = Renderer(self.window.context, self._level, self._quality, self._theme)
        self._governor, self._governed_size = Governor(), self.window.size

    def show(self, level: Level) -> None:
        self._level = level
        self.renderer.show(level)
        self.window.set_title(f"{level.name} - Maze")

    def draw(self, hud: Hud, camera: Camera, moment: Moment, menu: Panel | None = None) -> None:
        settings, size = self._settings, self.window.size
        if settings["quality"] != self._quality:
            self.renderer.release()
            self._make_renderer()
        if size != self._governed_size:
            self._governor, self._governed_size = Governor(), size
        if self._quality == "auto" and menu is None:
            self._governor.note(self.frame_seconds)
        self.renderer.scale, self.renderer.effect = self._governor.scale, settings["effect"]
        moment.steady = settings["steady"]

        scene = self.renderer.scene
        scene.build_ahead()
        self.renderer.draw(self.window.screen, size, camera, moment)
        if menu:
            panels = [menu]
        else:
            panels = hud.panels(size, camera, scene.terrain, self.frame_seconds, settings["minimap"], moment.steady)
        self._overlay.draw(self.window.screen, size, panels + hud.message_panels(size, menu is not None))
        self.window.present()

    def loop(self, frame: Callable[[float], None]) -> int:
        """Calls `frame` with the seconds since its last call. Returns the exit status."""

        def stop(number: int, _: object) -> None:
            self.status = 128 + number

        with ExitStack() as stack:
            stack.callback(self.window.close)
            for number in (signal.SIGINT, signal.SIGTERM):  # ending between frames leaves every file whole
                stack.callback(signal.signal, number, signal.signal(number, stop))
            frame(0.0)  # the first is slow, and must not count as time played
            last = time.perf_counter()
            while self.status is None and not self.window.closing:
                time.sleep(max(0.0, last + SHORTEST_FRAME - time.perf_counter()))
                now = time.perf_counter()
                self.frame_seconds, last = now - last, now
                frame(self.frame_seconds)
        return self.status or 0
