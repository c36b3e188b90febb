"""What a level holds besides its walls: keys, doors, gems, checkpoints and hazards."""

import math
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, Literal

import numpy as np
from PIL import Image

from maze.arrays import Bools, Floats, Pixels, Point, as_point, distances_along
from maze.level.geometry import flat, upright
from maze.resources import ASSETS

Kind = Literal["key", "door", "gem", "checkpoint", "hazard"]
# Each colour has a symbol too, numbered by its place here, for players who cannot tell the colours apart.
COLOURS = {
    "red": (235, 60, 50),
    "blue": (70, 130, 255),
    "yellow": (250, 210, 50),
    "green": (60, 205, 90),
    "purple": (180, 95, 240),
    "orange": (255, 140, 35),
}
SYMBOLS = dict(zip(COLOURS, ("circle", "triangle", "square", "star", "diamond", "spark"), strict=True))
DOOR_THICKNESS = 0.2


@dataclass(frozen=True, eq=False)
class Sprite:
    """RGBA, each pixel wholly clear or wholly solid, so that what is drawn is exactly what can be touched."""

    pixels: Pixels

    @classmethod
    def of(cls, image: Image.Image) -> "Sprite":
        image = image.convert("RGBA")
        image.thumbnail((512, 512))
        if (zoom := math.ceil(96 / max(image.size))) > 1:  # or the player's footprint would be only a pixel or two
            image = image.resize((image.width * zoom, image.height * zoom), Image.Resampling.NEAREST)
        pixels = np.array(image)
        pixels[..., 3] = np.where(pixels[..., 3] >= 128, 255, 0)
        return cls(pixels)

    @cached_property
    def solid(self) -> Bools:
        return self.pixels[..., 3] > 0


@cache
def bundled_sprite(name: str) -> Sprite:
    with Image.open(ASSETS / "sprites" / f"{name}.png") as image:
        return Sprite.of(image)


@dataclass(frozen=True, eq=False)
class Item:
    kind: Kind
    position: Point
    sprite: Sprite | None = None  # what lies on the floor; doors have none
    icon: Sprite | None = None  # what floats above a pickup
    colour: str = ""
    size: float = 1.0  # metres along the sprite's longer side, or a door's width
    depth: float = DOOR_THICKNESS
    angle: float = 0.0  # as a yaw: at zero, the top of the picture points along -Z
    spin: float = 0.0  # radians a second
    patrol: tuple[Point, ...] = ()  # it goes through these and back again
    speed: float = 1.5
    written: dict[str, Any] = field(default_factory=dict)  # as a level file has it, without its places

    @property
    def moves(self) -> bool:
        return bool(self.spin or self.patrol)

    @cached_property
    def _beat(self) -> tuple[Floats, Floats]:
        points = np.array([self.position, *self.patrol])
        return points, distances_along(points)

    def pose(self, time: float) -> tuple[Point, float]:
        """Where it is and how it is turned: a function of the time alone, so items far away cost nothing."""
        if not self.patrol:
            return self.position, self.angle + self.spin * time
        points, along = self._beat
        gone = along[-1] - abs(self.speed * time % max(2 * along[-1], 1e-9) - along[-1])
        return as_point([np.interp(gone, along, points[:, axis]) for axis in range(3)]), self.angle + self.spin * time

    @cached_property
    def extent(self) -> tuple[float, float, float, float]:
        """The least x and z, and the greatest, that it ever covers."""
        places = self._beat[0][:, ::2]
        x0, z0, x1, z1 = np.append(places.min(axis=0) - 0.71 * self.size, places.max(axis=0) + 0.71 * self.size)
        return float(x0), float(z0), float(x1), float(z1)

    @cached_property
    def pixel(self) -> float:
        """The metres that one of its sprite's pixels covers."""
        assert self.sprite is not None
        return self.size / max(self.sprite.solid.shape)

    def local(self, x: Any, z: Any, time: float) -> tuple[Any, Any]:
        """World points as metres to the right of, and down from, its middle."""
        (middle_x, _, middle_z), angle = self.pose(time)
        sin, cos = math.sin(angle), math.cos(angle)
        return (x - middle_x) * cos - (z - middle_z) * sin, (x - middle_x) * sin + (z - middle_z) * cos

    def in_sprite(self, x: Any, z: Any, time: float) -> tuple[Any, Any]:
        """World points as pixels from the sprite's top left corner."""
        assert self.sprite is not None
        (right, down), (height, width) = self.local(x, z, time), self.sprite.solid.shape
        return right / self.pixel + width / 2, down / self.pixel + height / 2

    def placing(self, time: float) -> Floats:
        """The world matrix for something laid out as `local` measures."""
        position, angle = self.pose(time)
        sin, cos = math.sin(angle), math.cos(angle)
        return np.array([(cos, 0, -sin, 0), (0, 1, 0, 0), (sin, 0, cos, 0), (*position, 1)])

    def slab(self, height: float) -> Floats:
        """A door's triangles, before `placing`."""
        ring = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1), (-1, 1)]) * (self.size / 2, self.depth / 2)
        return np.concatenate([upright(ring[:-1], ring[1:], 0, height), flat(ring[3:4], ring[1:2], height)])
