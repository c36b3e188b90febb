"""Lines of text along the bottom of the window, each for a while."""

import time

from maze.app.ui.drawing import ALARM, INK, hud_unit, label
from maze.render.overlay import Panel

LOADING = "Loading..."


class Messages:
    def __init__(self) -> None:
        self._shown: list[tuple[str, bool, float]] = []

    def say(self, text: str, seconds: float = 3.5, alarm: bool = False) -> None:
        others = [message for message in self._shown if message[0] != text]
        self._shown = [*others[-2:], (text, alarm, time.monotonic() + seconds)]

    def clear(self) -> None:
        self._shown = []

    def panels(self, size: tuple[int, int], others: list[Panel], over_menu: bool) -> list[Panel]:
        unit, panels = hud_unit(size), []
        bottom = next((panel.top for panel in others if panel.name == "bar"), size[1])
        self._shown = [message for message in self._shown if message[2] > time.monotonic()]
        for index, (text, alarm, _) in enumerate(reversed(self._shown)):
            if alarm or text == LOADING or not over_menu:
                image = label(text, unit, min(size[0] * 0.94, 620 * unit), ALARM if alarm else INK)
                bottom -= image.height + round(6 * unit)
                panels.append(Panel(f"message {index}", image, (size[0] - image.width) // 2, bottom))
        return panels
