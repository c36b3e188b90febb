"""One thing that the window is doing. Modes lie in a stack: a menu over a menu over the game, say."""

from maze.app.ui.canvas import Canvas
from maze.app.window import Input
from maze.render.frame import Frame


class Mode:
    captures_mouse = False
    takes_every_key = False  # even the one for fullscreen
    is_idle = True  # while the top mode is, the window waits for input between frames

    def on_input(self, event: Input) -> None:
        """Only the top mode gets input, except that a dropped file goes to the bottom one."""

    def update(self, seconds: float) -> None:
        """Every mode gets this once a frame."""

    def frame(self) -> Frame:
        """The bottom mode says what is seen of the level."""
        raise NotImplementedError

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        """The top mode draws over that."""

    def close(self) -> None:
        """As it leaves the stack."""
