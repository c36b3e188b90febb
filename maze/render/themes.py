"""The three looks. Colours are linear light, and may be brighter than one."""

from dataclasses import dataclass
from typing import Literal

Colour = tuple[float, float, float]
DEFAULT_THEME = "dungeon"


@dataclass(frozen=True)
class Theme:
    name: str
    ambient: Colour
    carried: Colour
    lamp: Colour
    fitting: Literal["torch", "lantern", "panel"]
    flicker: float
    fog: Colour
    far: float  # metres at which the fog hides everything
    variety: float  # how much the walls' tint drifts from place to place
    vignette: float
    sky: Colour | None = None  # without one, there is a ceiling
    sun: Colour = (0.0, 0.0, 0.0)
    sun_direction: tuple[float, float, float] = (0.47, 0.8, 0.373)


THEMES = {
    "dungeon": Theme(
        name="dungeon",
        ambient=(0.075, 0.092, 0.14),
        carried=(0.85, 0.68, 0.48),
        lamp=(5.2, 2.5, 0.85),
        fitting="torch",
        flicker=0.16,
        fog=(0.004, 0.006, 0.011),
        far=42.0,
        variety=0.2,
        vignette=0.4,
    ),
    "garden": Theme(
        name="garden",
        ambient=(0.62, 0.72, 0.86),
        carried=(0.16, 0.16, 0.13),
        lamp=(0.9, 0.6, 0.25),
        fitting="lantern",
        flicker=0.06,
        fog=(0.62, 0.76, 0.95),
        far=70.0,
        variety=0.2,
        vignette=0.25,
        sky=(0.1, 0.27, 0.85),
        sun=(2.0, 1.7, 1.15),
    ),
    "hall": Theme(
        name="hall",
        ambient=(0.78, 0.78, 0.79),
        carried=(0.16, 0.16, 0.16),
        lamp=(0.55, 0.54, 0.52),
        fitting="panel",
        flicker=0.0,
        fog=(0.5, 0.51, 0.52),
        far=63.0,
        variety=0.0,
        vignette=0.0,
    ),
}
