"""The first gamepad that glfw knows a layout for."""

import math
from collections.abc import Sequence

import glfw

DEAD_ZONE = 0.2
PUSHED = 0.6
# Buttons act as these keys do. The second of each pair is for play, and the first for menus.
BUTTONS = {
    glfw.GAMEPAD_BUTTON_A: ("accept", ""),
    glfw.GAMEPAD_BUTTON_B: ("back", ""),
    glfw.GAMEPAD_BUTTON_X: ("", "flashlight"),
    glfw.GAMEPAD_BUTTON_Y: ("", "hint"),
    glfw.GAMEPAD_BUTTON_BACK: ("", "map"),
    glfw.GAMEPAD_BUTTON_START: ("back", "pause"),
    glfw.GAMEPAD_BUTTON_DPAD_UP: ("up", ""),
    glfw.GAMEPAD_BUTTON_DPAD_DOWN: ("down", ""),
    glfw.GAMEPAD_BUTTON_DPAD_LEFT: ("left", ""),
    glfw.GAMEPAD_BUTTON_DPAD_RIGHT: ("right", ""),
}


def stick(x: float, y: float) -> tuple[float, float]:
    """Nothing within a round dead zone, then rising smoothly from zero to one."""
    length = math.hypot(x, y)
    scale = (min(length, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / length if length > DEAD_ZONE else 0.0
    return x * scale, y * scale


class Gamepad:
    def __init__(self) -> None:
        self.move = self.look = (0.0, 0.0)
        self.run = False
        self._down: set[tuple[str, str]] = set()

    def poll(self) -> list[tuple[str, str]]:
        for number in range(glfw.JOYSTICK_1, glfw.JOYSTICK_4 + 1):
            if glfw.joystick_is_gamepad(number) and (state := glfw.get_gamepad_state(number)):
                return self.update(state.axes, state.buttons)
        return self.update([0.0] * 6, [0] * 15)

    def update(self, axes: Sequence[float], buttons: Sequence[int]) -> list[tuple[str, str]]:
        """Returns what has just been pressed."""
        x, y = self.move = stick(axes[glfw.GAMEPAD_AXIS_LEFT_X], axes[glfw.GAMEPAD_AXIS_LEFT_Y])
        self.look = stick(axes[glfw.GAMEPAD_AXIS_RIGHT_X], axes[glfw.GAMEPAD_AXIS_RIGHT_Y])
        self.run = axes[glfw.GAMEPAD_AXIS_RIGHT_TRIGGER] > 0.3 or bool(buttons[glfw.GAMEPAD_BUTTON_LEFT_THUMB])
        down = {meaning for button, meaning in BUTTONS.items() if buttons[button]}
        down |= {(name, "") for name, push in (("left", -x), ("right", x), ("up", -y), ("down", y)) if push > PUSHED}
        pressed, self._down = sorted(down - self._down), down
        return pressed
