"""Turns keys, mouse and gamepad into commands. glfw names keys by where they are on a US keyboard."""

import re

import glfw

from maze.app.gamepad import Gamepad
from maze.app.settings import Settings
from maze.game.command import TICK, Command

# Each action's label, the key that can be rebound, and any that serve as well unless they are given another job.
ACTIONS = {
    "forward": ("Forward", "W", "UP"),
    "back": ("Back", "S", "DOWN"),
    "left": ("Step left", "A"),
    "right": ("Step right", "D"),
    "turn_left": ("Turn left", "LEFT"),
    "turn_right": ("Turn right", "RIGHT"),
    "run": ("Run", "LEFT_SHIFT", "RIGHT_SHIFT"),
    "map": ("Map", "M", "TAB"),
    "hint": ("Hint", "H"),
    "flashlight": ("Flashlight", "F"),
}
FIXED = {glfw.KEY_ESCAPE: "pause", glfw.KEY_F3: "rays", glfw.KEY_F11: "fullscreen"}
_IN_MENUS = {
    "up": "UP W",
    "down": "DOWN S TAB",
    "left": "LEFT A",
    "right": "RIGHT D",
    "accept": "ENTER KP_ENTER SPACE",
    "back": "ESCAPE BACKSPACE",
}
CODES = {name[4:]: getattr(glfw, name) for name in dir(glfw) if re.match("KEY_(?!LAST|UNKNOWN)", name)}
MENU_KEYS = {CODES[name]: meaning for meaning, names in _IN_MENUS.items() for name in names.split()}
NAMES = {code: name for name, code in CODES.items()}
RADIANS_A_PIXEL = 0.0022
TURN_SPEED, STICK_SPEED = 2.3, 3.2


class Controls:
    def __init__(self, settings: Settings) -> None:
        self.gamepad = Gamepad()
        self._settings = settings
        self._tapped: set[int] = set()
        self.mouse = (0.0, 0.0)  # the turn and the look that no tick has used yet

    def key(self, action: str) -> str:
        name = self._settings["keys"].get(action)
        return name if name in CODES else ACTIONS[action][1]

    def label(self, action: str) -> str:
        """What is printed on that key of this keyboard."""
        name = self.key(action)
        printed = glfw.get_key_name(CODES[name], 0)
        return printed.upper() if printed and printed.isascii() else name.replace("_", " ").title()

    def summary(self) -> str:
        key = self.label
        walk = " ".join(map(key, ("forward", "left", "back", "right")))
        return (
            f"Find the golden exit.  {walk} or arrows: walk  |  mouse: look  |  {key('run')}: run\n"
            f"{key('map')}: map  |  {key('hint')}: hint  |  {key('flashlight')}: flashlight  |  "
            "Esc: menu  |  F11: fullscreen"
        )

    def bind(self, action: str, code: int) -> None:
        """An action that had this key gets the one that is given up."""
        if code in NAMES and code not in FIXED:
            swapped = {other: self.key(action) for other in ACTIONS if self.key(other) == NAMES[code]}
            self._settings["keys"] = self._settings["keys"] | swapped | {action: NAMES[code]}

    def action(self, code: int) -> str | None:
        name = NAMES.get(code)
        bound = (action for action in ACTIONS if self.key(action) == name)
        spare = (action for action, (_, _, *others) in ACTIONS.items() if name in others)
        return FIXED.get(code) or next(bound, None) or next(spare, None)

    def tap(self, code: int) -> None:
        """So that a press that is over within one frame still moves the player for a tick."""
        self._tapped.add(code)

    def aim(self, across: float, down: float) -> None:
        scale = RADIANS_A_PIXEL * self._settings["sensitivity"]
        self.mouse = self.mouse[0] - across * scale, self.mouse[1] - down * scale * self._vertical

    @property
    def _vertical(self) -> int:
        return -1 if self._settings["invert"] else 1

    def command(self, held: set[int]) -> Command:
        on = {self.action(code) for code in held | self._tapped}

        def axis(more: str, less: str) -> int:
            return (more in on) - (less in on)

        (strafe, back), (right, down) = self.gamepad.move, self.gamepad.look
        command = Command(
            min(max(axis("forward", "back") - back, -1), 1),
            min(max(axis("right", "left") + strafe, -1), 1),
            self.mouse[0] + (axis("turn_left", "turn_right") * TURN_SPEED - right * abs(right) * STICK_SPEED) * TICK,
            self.mouse[1] - down * abs(down) * self._vertical * STICK_SPEED * 0.6 * TICK,
            "run" in on or self.gamepad.run,
        )
        self.mouse = (0.0, 0.0)
        self._tapped.clear()
        return command
