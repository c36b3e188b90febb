"""Hands the window's input to Dear ImGui."""

import glfw
from slimgui import imgui

from maze.app.input import Input, shortcut

_KEYS = {
    glfw.KEY_LEFT: imgui.Key.KEY_LEFT_ARROW,
    glfw.KEY_RIGHT: imgui.Key.KEY_RIGHT_ARROW,
    glfw.KEY_UP: imgui.Key.KEY_UP_ARROW,
    glfw.KEY_DOWN: imgui.Key.KEY_DOWN_ARROW,
    glfw.KEY_HOME: imgui.Key.KEY_HOME,
    glfw.KEY_END: imgui.Key.KEY_END,
    glfw.KEY_BACKSPACE: imgui.Key.KEY_BACKSPACE,
    glfw.KEY_DELETE: imgui.Key.KEY_DELETE,
    glfw.KEY_ENTER: imgui.Key.KEY_ENTER,
    glfw.KEY_KP_ENTER: imgui.Key.KEY_ENTER,
    glfw.KEY_ESCAPE: imgui.Key.KEY_ESCAPE,
}
_SHORTCUTS = {"a": imgui.Key.KEY_A, "y": imgui.Key.KEY_Y, "z": imgui.Key.KEY_Z}  # the window itself pastes
_MODIFIERS = {
    glfw.MOD_CONTROL: imgui.Key.MOD_CTRL,
    glfw.MOD_SHIFT: imgui.Key.MOD_SHIFT,
    glfw.MOD_ALT: imgui.Key.MOD_ALT,
    glfw.MOD_SUPER: imgui.Key.MOD_SUPER,
}


def feed(io: imgui.IO, event: Input) -> bool:
    """True if a text field has taken it."""
    kind, value, modifiers = event
    if kind in ("point", "click", "release"):
        io.add_mouse_pos_event(*value)
    if kind in ("click", "release"):
        io.add_mouse_button_event(0, kind == "click")
    elif kind == "scroll":
        io.add_mouse_wheel_event(0, 1 if value > 0 else -1)
    elif kind == "type" and io.want_text_input:
        io.add_input_characters_utf8(value)
        return True
    elif kind in ("key", "repeat") and io.want_text_input:
        letter = shortcut(value, modifiers)
        if key := _SHORTCUTS.get(letter) or _KEYS.get(value):
            chord = [*(held for bit, held in _MODIFIERS.items() if modifiers & bit), key]
            for part, is_down in [*((part, True) for part in chord), *((part, False) for part in chord[::-1])]:
                io.add_key_event(part, is_down)
        return letter != "s"
    return False
