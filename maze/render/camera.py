"""Where the eye is and what it sees, as pyrr matrices."""

import math
from typing import NamedTuple

import numpy as np
from pyrr import matrix44

from maze import body
from maze.arrays import Floats, Point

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

    def view(self, origin: Floats) -> Floats:
        """For a world that is measured from this origin."""
        return matrix44.create_from_translation(origin - self.eye) @ matrix44.create_from_matrix33(self.axes.T)

    def projection(self, aspect: float, far: float) -> Floats:
        wide, tall = (NEAR * tangent for tangent in self.spread(aspect))
        return matrix44.create_perspective_projection_from_bounds(-wide, wide, -tall, tall, NEAR, far)

    def half_angle(self, aspect: float) -> float:
        """How far to either side of the yaw the view reaches, seen from above."""
        wide, tall = self.spread(aspect)
        ahead = math.cos(self.pitch) - abs(math.sin(self.pitch)) * tall
        return math.atan2(wide, ahead) if ahead > 0 else math.pi
