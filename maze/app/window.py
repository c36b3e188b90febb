"""The window, through moderngl-window's glfw backend, with the input that it leaves out."""

import os
import sys
import warnings
from pathlib import Path
from typing import Any, Literal, NamedTuple

import glfw
from moderngl_window.context.glfw import Window as GlfwWindow

from maze.console import printable
from maze.errors import MazeError
from maze.render.gl import LINUX_PACKAGES, Context

WITHOUT_WINDOW = "`maze check FILE` and `maze render FILE -o view.png` need no window"


class Input(NamedTuple):
    """A key or a mouse's or gamepad's button going down, the pointer or wheel moving, a file dropped, or focus lost."""

    kind: Literal["key", "repeat", "click", "point", "scroll", "drop", "blur", "button"]
    value: Any = None


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def require_display() -> None:
    if not has_display():
        raise MazeError(
            f"there is no display (DISPLAY is not set). Run it on a desktop or under xvfb-run; {WITHOUT_WINDOW}"
        )


class Window:
    def __init__(self, size: tuple[int, int], fullscreen: bool = False, visible: bool = True) -> None:
        require_display()
        with warnings.catch_warnings(record=True, action="always") as complaints:
            try:
                self._window = GlfwWindow(title="Maze", size=size, gl_version=(3, 3), visible=visible, vsync=True)
            except Exception as error:  # from glfw, moderngl or moderngl-window, each in its own way
                raise MazeError(_explain(str(complaints[0].message if complaints else error))) from None
        warnings.filterwarnings("ignore", category=glfw.GLFWError)  # what a platform lacks, such as window positions
        self._window.exit_key = self._window.fullscreen_key = None
        self._handle = glfw.get_current_context()
        self.context: Context = self._window.ctx
        self.held: set[int] = set()
        self._inputs: list[Input] = []
        self._cursor: tuple[float, float] | None = None
        self._motion = [0.0, 0.0]
        self._captured = self._focused = self._was_focused = False

        self._window.key_event_func = self._on_key
        self._window.mouse_press_event_func = lambda x, y, button: self._inputs.append(
            Input("click", self._pixel(x, y))
        )
        self._window.mouse_scroll_event_func = lambda across, down: self._inputs.append(Input("scroll", down))
        # moderngl-window rounds the pointer to whole pixels, and has no hooks for the other two.
        glfw.set_cursor_pos_callback(self._handle, self._on_motion)
        glfw.set_window_focus_callback(self._handle, self._on_focus)
        glfw.set_drop_callback(self._handle, lambda _, paths: self._inputs.append(Input("drop", Path(paths[0]))))
        glfw.set_window_size_limits(self._handle, min(size[0], 320), min(size[1], 180), glfw.DONT_CARE, glfw.DONT_CARE)
        if fullscreen:
            self.toggle_fullscreen()

    @property
    def size(self) -> tuple[int, int]:
        """In real pixels, of which a HiDPI screen has more than the window's size says."""
        width, height = glfw.get_framebuffer_size(self._handle)
        return max(width, 1), max(height, 1)

    @property
    def closing(self) -> bool:
        return bool(self._window.is_closing)

    @property
    def screen(self) -> Any:
        screen = self.context.screen
        screen.scissor = (0, 0, *self.size)  # moderngl leaves it at the size that the window first had
        return screen

    def set_title(self, title: str) -> None:
        self._window.title = f"{printable(title)} - Maze"

    def toggle_fullscreen(self) -> None:
        if glfw.get_primary_monitor():
            self._window.fullscreen = not self._window.fullscreen
            self._cursor = None

    def capture_mouse(self, captured: bool) -> None:
        if captured != self._captured:
            self._window.mouse_exclusivity = self._captured = captured
            if glfw.raw_mouse_motion_supported():
                glfw.set_input_mode(self._handle, glfw.RAW_MOUSE_MOTION, captured)
            self._cursor, self._motion = glfw.get_cursor_pos(self._handle), [0.0, 0.0]

    def take_motion(self) -> tuple[float, float]:
        (across, down), self._motion = self._motion, [0.0, 0.0]
        # Capturing a pointer that lies outside the opening window warps it, which is no wish to turn.
        return (across, down) if self._window.frames > 2 else (0.0, 0.0)

    def take_inputs(self) -> list[Input]:
        inputs, self._inputs = self._inputs, []
        # Judged once a frame: without a window manager, focus comes and goes while the window opens.
        if self._was_focused and not self._focused:
            inputs.append(Input("blur"))
        self._was_focused = self._focused
        return inputs

    def present(self) -> None:
        self._window.swap_buffers()

    def wait(self, seconds: float) -> None:
        glfw.wait_events_timeout(seconds)

    def set_current(self, current: bool) -> None:
        """A thread has one GL context at a time, so a window must give way to an offscreen view."""
        glfw.make_context_current(self._handle if current else None)

    def close(self) -> None:
        glfw.destroy_window(self._handle)

    def _pixel(self, x: float, y: float) -> tuple[float, float]:
        scale = self.size[0] / max(glfw.get_window_size(self._handle)[0], 1)
        return x * scale, y * scale

    def _on_key(self, key: int, action: int, modifiers: object) -> None:
        if action == glfw.RELEASE:
            self.held.discard(key)
        else:
            self.held.add(key)
            self._inputs.append(Input("key" if action == glfw.PRESS else "repeat", key))

    def _on_motion(self, handle: object, x: float, y: float) -> None:
        if not self._captured:
            self._inputs.append(Input("point", self._pixel(x, y)))
        elif self._cursor is not None:
            self._motion[0] += x - self._cursor[0]
            self._motion[1] += y - self._cursor[1]
        self._cursor = x, y

    def _on_focus(self, handle: object, focused: int) -> None:
        self._focused = bool(focused)
        if not focused:
            self.held.clear()


def _explain(cause: str) -> str:
    cause = cause.rpartition("b'")[2].strip("'") or cause
    if "display" in cause.lower() or "platform" in cause.lower() or "initialize" in cause.lower():
        return f"the display cannot be opened ({cause}). Check DISPLAY, or run under xvfb-run; {WITHOUT_WINDOW}"
    mend = (
        f"try LIBGL_ALWAYS_SOFTWARE=1, after: {LINUX_PACKAGES}"
        if sys.platform == "linux"
        else "update the graphics driver"
    )
    return f"no window with OpenGL 3.3 could be made ({cause}); {mend}. `maze doctor` reports the driver"
