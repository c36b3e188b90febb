"""What the window tells the modes."""

from typing import Any, Literal, NamedTuple

import glfw


class Input(NamedTuple):
    """What the user did.

    `press` is a click while the mouse is captured, and so points at nothing. `side` is the right or middle mouse button
    going down or up; `button` is a gamepad's.
    """

    kind: Literal[
        "key",
        "repeat",
        "type",
        "click",
        "release",
        "press",
        "side",
        "point",
        "scroll",
        "drop",
        "blur",
        "expose",
        "close",
        "button",
    ]
    value: Any = None
    modifiers: int = 0  # held with a key


def shortcut(key: int, modifiers: int) -> str:
    """The letter that is pressed with Ctrl or Cmd. It goes by what is printed on the key, where that is Latin."""
    if not modifiers & (glfw.MOD_CONTROL | glfw.MOD_SUPER) or modifiers & glfw.MOD_ALT or not 32 < key < 127:
        return ""
    printed = glfw.get_key_name(key, 0)
    return printed if printed and printed.isascii() else chr(key).lower()
