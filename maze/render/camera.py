"""Where the eye is and what it sees, as pyrr matrices."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from pyrr import matrix44

from maze import body
from maze.arrays import Floats, Point

_IDENTITY = matrix44.create_identity()
NEAR = 0.05
DEFAULT_FOV = 65.0
WIDEST = 2.4  # the tangent of half the widest view allowed, so that the near plane stays inside the body


class Camera(NamedTuple):
    feet: Point
    yaw: float
    pitch: float = 0.0
    fov: float = DEFAULT_FOV  # degrees from the bottom of the picture to its top

    @property
    def eye(self) -> Point:
        return self.feet[0], self.feet[1] + body.EYE_HEIGHT, self.feet[2]

    @property
    def axes(self) -> Floats:
        """Right, up and backward, as rows. Unlike a look-at matrix, they hold when looking straight up."""
        sin, cos, rise, level = math.sin(self.yaw), math.cos(self.yaw), math.sin(self.pitch), math.cos(self.pitch)
        return np.array([(cos, 0, -sin), (sin * rise, level, cos * rise), (sin * level, -rise, cos * level)])

    def spread(self, aspect: float) -> tuple[float, float]:
        """The tangents of half the view's width and height."""
        tall = min(math.tan(math.radians(self.fov) / 2), WIDEST / aspect)
        return tall * aspect, tall

    @staticmethod
    def view(axes: Floats, eye: Point) -> Floats:
        """The inverse of the camera's own world matrix, given its `axes` and where its eye is."""
        view = _IDENTITY.copy()
        view[:3, :3], view[3, :3] = axes.T, -(axes @ eye)
        return view

    def projection(self, aspect: float, far: float) -> Floats:
        return _projection(*self.spread(aspect), far)

    def half_angle(self, aspect: float) -> float:
        """How far to either side of the yaw the view reaches, seen from above."""
        wide, tall = self.spread(aspect)
        ahead = math.cos(self.pitch) - abs(math.sin(self.pitch)) * tall
        return math.atan2(wide, ahead) if ahead > 0 else math.pi


@lru_cache(maxsize=8)
def _projection(wide: float, tall: float, far: float) -> Floats:
    return matrix44.create_perspective_projection_from_bounds(
        -wide * NEAR, wide * NEAR, -tall * NEAR, tall * NEAR, NEAR, far
    )
