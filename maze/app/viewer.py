"""A plain window that shows whatever picture it is given, for Gymnasium's `human` render mode."""

from PIL import Image

from maze.app.window import Window
from maze.arrays import Pixels
from maze.render.overlay import Overlay, Panel


class Viewer:
    def __init__(self, size: tuple[int, int]) -> None:
        zoom = max(1, 640 // size[0])
        self._window = Window((size[0] * zoom, size[1] * zoom))
        self._overlay = Overlay(self._window.context)
        self._window.set_current(False)

    def show(self, pixels: Pixels) -> None:
        window = self._window
        window.set_current(True)
        self._overlay.draw(
            window.screen, window.size, [Panel("view", Image.fromarray(pixels).convert("RGBA"), 0, 0, window.size)]
        )
        window.present()
        window.take_inputs()
        window.set_current(False)

    def close(self) -> None:
        self._window.close()
