"""What lies in which directions from the eye, seen from above, and which directions the walls cover.

Points are complex numbers, x + iz, and directions are their angles.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from maze.arrays import Bools, Floats

RINGS = np.array([2.0, 3, 4.5, 6.5, 9.5, 14, 18, 22, 28, 36, 46, 58])
SEAM = 1e-7


class Bearings(NamedTuple):
    """For each of several things: its first direction, the angle that it spans, and how near it comes."""

    starts: Floats
    spans: Floats
    distances: Floats

    @classmethod
    def of_boxes(cls, middles: np.ndarray, halves: np.ndarray) -> "Bearings":
        """Middles are measured from the eye, and halves from a middle to its box's greatest corner."""
        outside = np.maximum(np.abs(middles.view(float)) - halves.view(float), 0)
        distances = np.abs(outside.view(complex))
        turns = _angles((middles + np.array([halves, -halves, halves.conj(), -halves.conj()])) * middles.conj())
        left, right = np.minimum.reduce(turns), np.maximum.reduce(turns)
        return cls(_angles(middles) + left, np.where(distances > 0, right - left, math.tau), distances)

    def select(self, chosen: Bools) -> "Bearings":
        return Bearings(self.starts[chosen], self.spans[chosen], self.distances[chosen])

    def overlap(self, others: "Bearings") -> Bools:
        """Whether each shares a direction with any of the others."""
        turns = (others.starts - self.starts[:, None]) % math.tau
        return np.logical_or.reduce((turns <= self.spans[:, None]) | (math.tau - turns <= others.spans), axis=1)


def _angles(points: np.ndarray) -> Floats:
    return np.arctan2(points.imag, points.real)


class Cover:
    """For each ring, the directions that the walls within it cover."""

    def __init__(self, walls: np.ndarray, eye: complex, reach: float) -> None:
        ends = walls - eye
        lengths = np.abs(ends)
        spans = _angles(ends[1] * ends[0].conj())
        starts = _angles(np.where(spans > 0, ends[0], ends[1]))
        order = starts.argsort()
        starts, stops, far = starts[order], (starts + np.abs(spans))[order], np.maximum(lengths[0], lengths[1])[order]

        self._rings = _rings(reach)
        reached = np.full((len(self._rings), len(starts) + 1), -9.0)
        np.copyto(reached[:, 1:], stops, where=far <= self._rings[:, None])
        # Directions go round: what runs past the end of the circle covers its beginning.
        reached[:, 0] = np.maximum.reduce(reached, axis=1) - math.tau
        self._reached = np.maximum.accumulate(reached, axis=1) + SEAM
        self._starts = starts
        self._gaps = np.zeros(reached.shape, np.int32)
        (starts > self._reached[:, :-1]).cumsum(axis=1, out=self._gaps[:, 1:])
        self.closed = not self._gaps[-1, -1] and self._reached[-1, -1] >= math.pi

    def hides(self, bearings: Bearings) -> Bools:
        starts, spans, distances = bearings
        ring = self._rings.searchsorted(distances, side="right") - 1
        starts = (starts + math.pi) % math.tau - math.pi
        stops = starts + spans
        # Each interval in two parts, before and after the end of the circle. The second is mostly empty.
        ends = np.array([starts, np.minimum(stops, math.pi), stops - math.tau])
        first, last, wrapped = self._starts.searchsorted(ends)
        before = (self._gaps[ring, last] == self._gaps[ring, first]) & (self._reached[ring, last] >= ends[1])
        after = (self._gaps[ring, wrapped] == 0) & (self._reached[ring, wrapped] >= ends[2])
        return (ring >= 0) & before & (after | (stops <= math.pi))


@lru_cache(maxsize=8)
def _rings(reach: float) -> Floats:
    return np.append(RINGS[reach > RINGS], reach)
