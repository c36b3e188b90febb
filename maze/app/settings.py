"""What the player has chosen, and their best times."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from maze import choices
from maze.app.store import APP_NAME, Store
from maze.level.level import Level


class Setting(NamedTuple):
    label: str
    default: Any
    steps: tuple[Any, ...]  # what the menu offers; a file may hold any number between their least and greatest

    def allows(self, value: Any) -> bool:
        if type(self.default) in (int, float):
            return type(value) in (int, float) and self.steps[0] <= value <= self.steps[-1]
        return type(value) is type(self.default) and value in self.steps


SWITCH = (False, True)
SETTINGS = {
    "sensitivity": Setting("Mouse sensitivity", 1.0, (0.1, 0.2, 0.35, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0, 5.0)),
    "invert": Setting("Invert look", False, SWITCH),
    "fov": Setting("Field of view", 65, tuple(range(45, 101, 5))),
    "head_bob": Setting("Head bob", False, SWITCH),
    "steady": Setting("Reduced flicker", False, SWITCH),
    "minimap": Setting("Minimap", True, SWITCH),
    "quality": Setting("Quality", "auto", choices.QUALITIES),
    "effect": Setting("Effect", "none", choices.EFFECTS),
    "volume": Setting("Volume", 70, tuple(range(0, 101, 10))),
}
MOST_RECENT = 8


def _are_settings(values: dict[str, Any]) -> bool:
    return (
        all(setting.allows(values[name]) for name, setting in SETTINGS.items() if name in values)
        and all(isinstance(key, str) for key in values.get("keys", {}).values())
        and isinstance(values.get("recent", []), list)
        and all(isinstance(path, str) for path in values.get("recent", []))
    )


class Settings:
    def __init__(self, tell: Callable[[str], None]) -> None:
        self._store = Store(platformdirs.user_config_path(APP_NAME, False) / "settings.json", _are_settings, tell)
        stored = self._store.read()
        self.first_start = not stored
        defaults = {name: setting.default for name, setting in SETTINGS.items()}
        self._values: dict[str, Any] = defaults | {"keys": {}, "recent": []} | stored

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __setitem__(self, name: str, value: Any) -> None:
        self._values[name] = value
        self._store.update(lambda values: values.update({name: value}))

    def override(self, name: str, value: Any) -> None:
        """For this run only, as a flag asks."""
        self._values[name] = value

    def step(self, name: str, by: int) -> None:
        steps, value = SETTINGS[name].steps, self[name]
        if type(value) in (int, float):
            onward = [step for step in steps[::by] if (step - value) * by > 0]
            self[name] = onward[0] if onward else value
        else:
            self[name] = steps[(steps.index(value) + by) % len(steps)]

    def remember(self, path: Path) -> None:
        name = str(path.resolve())
        self["recent"] = [name, *(other for other in self["recent"] if other != name)][:MOST_RECENT]


def _are_times(values: dict[str, Any]) -> bool:
    return all(
        type(entry["seconds"]) in (int, float) and 0 <= entry["seconds"] < 1e9
        for entry in values.get("times", {}).values()
    )


class BestTimes:
    """Filed by what the maze is rather than where its file lies, so that an edited maze starts afresh."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self._store = Store(platformdirs.user_data_path(APP_NAME, False) / "best-times.json", _are_times, tell)
        self._times = self._store.read().get("times", {})

    def best(self, identity: str) -> float | None:
        return self._times[identity]["seconds"] if identity in self._times else None

    def submit(self, level: Level, seconds: float) -> None:
        def change(values: dict[str, Any]) -> None:
            times = values["times"] = self._times | values.get("times", {})
            if seconds < times.get(level.reading.identity, {}).get("seconds", float("inf")):
                times[level.reading.identity] = {"name": level.name, "seconds": round(seconds, 3)}
            self._times = times

        self._store.update(change)
