"""The reading flags: each overrides one guess."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from numbers import Real
from typing import Any, cast

from maze.errors import MazeError

UP_AXES = ("x", "y", "z", "-x", "-y", "-z")
Spot = tuple[float, ...]


@dataclass(frozen=True)
class Options:
    format: str | None = None
    wall: str | None = None
    invert: bool = False
    start: Spot | None = None
    goal: tuple[Spot, ...] = ()
    up: str | None = None
    scale: float | None = None
    wall_height: float | None = None
    reserved: frozenset[str] = frozenset()  # symbols that a level file's legend has claimed

    @classmethod
    def checked(cls, values: dict[str, Any]) -> "Options":
        """From a caller's or a level file's values, which may be of any type."""
        return cls(**{name: _CHECKS[name](name, value) for name, value in values.items() if value is not None})

    def over(self, others: "Options") -> "Options":
        """These options, with the others wherever these say nothing."""
        return replace(others, **self.stated())

    def stated(self) -> dict[str, Any]:
        return {item.name: value for item in fields(self) if (value := getattr(self, item.name)) != item.default}

    def given_ends(self, dimensions: int) -> tuple[list[Spot], list[Spot]]:
        starts = [self.start] if self.start else []
        if any(len(spot) != dimensions for spot in (*starts, *self.goal)):
            form = "X,Y,Z in the model's units" if dimensions == 3 else "two numbers: COLUMN,ROW, or X,Y in a picture"
            raise MazeError(f"for this file, --start and --goal take {form}")
        return starts, list(self.goal)

    def given_cells(self) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
        starts, goals = ([(round(x), round(y)) for x, y in spots] for spots in self.given_ends(2))
        return starts, goals


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and abs(cast(float, value)) < 1e15


def spot(name: str, value: Any) -> Spot:
    numbers = list(value) if isinstance(value, Iterable) and not isinstance(value, str | dict) else []
    if len(numbers) not in (2, 3) or not all(map(is_number, numbers)):
        raise MazeError(f"{name} must be two or three numbers, not {value!r}")
    return tuple(map(float, numbers))


def spots(name: str, value: Any) -> tuple[Spot, ...]:
    items = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return (spot(name, items),) if items and is_number(items[0]) else tuple(spot(name, item) for item in items)


def text(name: str, value: Any) -> str:
    if isinstance(value, list | tuple):
        return ",".join(text(name, item) for item in value)
    if not (isinstance(value, str) or is_number(value)) or value == "":
        raise MazeError(f"{name} must be text, not {value!r}")
    return str(value)


def switch(name: str, value: Any) -> bool:
    if not isinstance(value, bool):
        raise MazeError(f"{name} must be true or false, not {value!r}")
    return value


def between(name: str, value: Any, least: float, most: float) -> float:
    if not is_number(value) or math.isnan(value) or not least <= value <= most:
        raise MazeError(f"{name} must be a number from {least:g} to {most:g}, not {value!r}")
    return float(value)


def _axis(name: str, value: Any) -> str:
    if (axis := str(value).lower().lstrip("+")) not in UP_AXES:
        raise MazeError(f"{name} must be one of {', '.join(UP_AXES)}, not {value!r}")
    return axis


_CHECKS: dict[str, Any] = {
    "format": text,
    "wall": text,
    "invert": switch,
    "start": spot,
    "goal": spots,
    "up": _axis,
    "scale": lambda name, value: between(name, value, 1e-9, 1e6),
    "wall_height": lambda name, value: between(name, value, 0.5, 50),
}
FLAGS = tuple(_CHECKS)
