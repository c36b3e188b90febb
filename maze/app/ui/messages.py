"""Lines of text along the bottom of the window, each for a while."""

import time

from slimgui import imgui

from maze.app.ui.canvas import Canvas
from maze.app.ui.style import ALARM, INK, hud_unit
from maze.console import printable

LOADING = "Loading..."


class Messages:
    def __init__(self) -> None:
        self._shown: list[tuple[str, bool, float]] = []

    def say(self, text: str, seconds: float = 3.5, alarm: bool = False) -> None:
        others = [message for message in self._shown if message[0] != text]
        self._shown = [*others[-2:], (text, alarm, time.monotonic() + seconds)]

    def clear(self) -> None:
        self._shown = []

    @property
    def shown(self) -> list[tuple[str, bool]]:
        return [(text, alarm) for text, alarm, until in self._shown if until > time.monotonic()]

    def draw(self, canvas: Canvas, over_menu: bool) -> None:
        unit, (width, height) = hud_unit(canvas.size), canvas.size
        bottom, size, wrap = height - 22 * unit, 12 * unit, min(width * 0.94, 620 * unit) - 16 * unit
        canvas.pen = imgui.get_foreground_draw_list()
        for text, alarm in reversed(self.shown):
            if alarm or text == LOADING or not over_menu:
                text = "\n".join(map(printable, text[:600].split("\n")[:4]))
                across, down = canvas.measure(text, size, wrap)
                bottom -= down + 14 * unit
                canvas.box(((width - across) / 2 - 8 * unit, bottom, across + 16 * unit, down + 8 * unit), 5 * unit)
                canvas.text((width / 2, bottom + 4 * unit), text, size, ALARM if alarm else INK, (0.5, 0), wrap)
