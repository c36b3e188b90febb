"""A screen of text that hides the maze, and waits for the participant."""

import time
from collections.abc import Callable, Iterator

import glfw

from maze.app.input import Input, shortcut
from maze.app.mode import Mode
from maze.app.ui.canvas import MIDDLE, Canvas
from maze.app.ui.style import FAINT, INK, PANEL, unit_of
from maze.console import printable
from maze.render.frame import Frame

ACCEPTING_KEYS = (glfw.KEY_SPACE, glfw.KEY_ENTER, glfw.KEY_KP_ENTER)
DEAF_SECONDS = 0.25  # so that a key that is pressed twice does not pass a second screen
WIDTH, HEIGHT, LARGEST, SMALLEST = 540, 270, 17, 5  # units, of the text and its letters


def is_accepting(event: Input) -> bool:
    return (event.kind == "key" and event.value in ACCEPTING_KEYS) or (
        event.kind == "button" and event.value[0] == "accept"
    )


def is_experimenters(event: Input) -> bool:
    return event.kind == "key" and shortcut(event.value, event.modifiers) == "p"


def as_shown(text: str) -> str:
    return "\n".join(map(printable, text.expandtabs(4).splitlines()))


class PageMode(Mode):
    def __init__(
        self,
        text: str,
        footer: str,
        then: Callable[[], object],
        interrupt: Callable[[], object],
        chores: Iterator[None] | None = None,
    ) -> None:
        """`chores` are worked off while it is read, one a frame."""
        self._text, self._footer, self._then, self._interrupt = as_shown(text), as_shown(footer), then, interrupt
        self._chores = chores or iter(())
        self._seen_at: float | None = None

    def on_input(self, event: Input) -> None:
        if is_experimenters(event):
            self._interrupt()
        elif is_accepting(event) and self._seen_at and time.monotonic() > self._seen_at + DEAF_SECONDS:
            self._then()

    def update(self, seconds: float) -> None:
        if self._seen_at:
            next(self._chores, None)

    def draw(self, canvas: Canvas, frame: Frame | None) -> None:
        self._seen_at = self._seen_at or time.monotonic()
        unit, (width, height) = unit_of(canvas.size), canvas.size
        canvas.box((0, 0, width, height), colour=PANEL)
        wrap = WIDTH * unit
        sizes = (size * unit for size in range(LARGEST, SMALLEST, -1))
        size = next(
            (size for size in sizes if canvas.measure(self._text, size, wrap)[1] <= HEIGHT * unit), SMALLEST * unit
        )
        canvas.text((width / 2, height / 2 - 18 * unit), self._text, size, INK, MIDDLE, wrap)
        canvas.text((width / 2, height - 30 * unit), self._footer, 12 * unit, FAINT, MIDDLE, wrap)
