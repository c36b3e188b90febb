"""What the body's rays found at one position."""

import math
from dataclasses import dataclass

import numpy as np

from maze import body
from maze.arrays import Bools, Floats, Point
from maze.collision import rays
from maze.collision.verdict import Hits, Move


@dataclass(slots=True)
class Contact:
    position: Point
    bundle: rays.Rays
    distances: Floats
    normals: Floats
    hits: Bools

    @property
    def diagonals(self) -> Hits:
        """A diagonal counts if it hits at any height."""
        hits = self.hits[rays.DIAGONAL].tolist()
        return any(hits[0::4]), any(hits[1::4]), any(hits[2::4]), any(hits[3::4])

    @property
    def clear(self) -> bool:
        """Whether the body fits here: nothing crosses it between the knee and the crown."""
        under_crown = min(self.distances[rays.PLUMB].tolist())
        return under_crown > rays.CROWN - rays.KNEE and not np.count_nonzero(self.hits[rays.PLUMB.stop :])

    @property
    def over_void(self) -> bool:
        """Whether the body's middle is past the world's edge. A crack under the middle alone is not."""
        centre, a, b, c, d = map(math.isfinite, self.distances[rays.PLUMB].tolist())
        return not (centre or (a and c) or (b and d))

    @property
    def ground(self) -> float:
        """The height of the highest ground within a step, under the centre and the four corners."""
        feet, highest = self.position[1], -math.inf
        for drop, upward in zip(self.distances[rays.PLUMB].tolist(), self.normals[rays.PLUMB, 1].tolist(), strict=True):
            rise = rays.CROWN - drop
            if rise < rays.KNEE:
                # A steep face holds you up but never lifts you.
                highest = max(highest, rise if abs(upward) >= body.GROUND_NORMAL_Y else min(rise, 0.0))
        return round(feet + highest, 9)

    @property
    def walls(self) -> list[Move]:
        """The horizontal unit normals of the faces that the diagonals hit, each once."""
        faces = self.normals[rays.DIAGONAL][self.hits[rays.DIAGONAL]]
        normals = dict.fromkeys((x, z) for x, _, z in faces.tolist())
        return [(x / length, z / length) for x, z in normals if (length := math.hypot(x, z)) > 1e-3]
