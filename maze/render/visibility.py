"""Which patches can be seen from a point. It errs only towards drawing too much, so it never changes the picture.

Seen from above, each full-height wall covers an interval of directions. A patch is hidden if every direction in
which it lies is covered by walls that are wholly nearer than it is.
"""

import math

import numpy as np

from maze.arrays import Bools, Floats, Point
from maze.render.lamps import PATCH, crossing, patch_at
from maze.render.terrain import Terrain

RINGS = np.array([1.5, 2.2, 3, 4, 5.5, 7, 9, 11.5, 14, 18, 22, 28, 36, 46, 58])
STAGES = (14.0, 28.0)  # in a maze, near walls mostly close the view, and far ones need not be looked at
OVERHANG = 0.36  # props and glows stay this close to their patch
SEAM = 1e-7
_CORNERS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])


class Seen:
    """Patches nearest first, with the directions (as angles of x + iz) that each spans."""

    def __init__(self, keys: list[tuple[int, int]], middles: list[float], halves: list[float]) -> None:
        self.keys = keys
        self._spans = list(zip(keys, middles, halves, strict=True))

    def ahead(self, yaw: float, half_angle: float) -> list[tuple[int, int]]:
        heading = -math.pi / 2 - yaw
        return [
            key
            for key, middle, half in self._spans
            if abs(math.remainder(middle - heading, math.tau)) <= half + half_angle
        ]


def seen_from(eye: Point, terrain: Terrain, far: float, occlusion: bool = True) -> Seen:
    x, y, z = eye
    reach, cover = far, None
    if occlusion and terrain.level.storeys[0] + 0.05 < y < terrain.top:
        for reach in (*STAGES, far):
            cover = _Cover(terrain.occluders(x, z, reach), complex(x, z), reach)
            if cover.closed:
                break

    low, high = terrain.level.bounds[:, ::2].tolist()
    first = patch_at(max(x - reach - OVERHANG, low[0]), max(z - reach - OVERHANG, low[1]))
    last = patch_at(min(x + reach + OVERHANG, high[0]), min(z + reach + OVERHANG, high[1]))
    keys = (np.arange(first[0], last[0] + 1) + 1j * np.arange(first[1], last[1] + 1)[:, None]).ravel()
    middles = keys * PATCH + (complex(*crossing(0.5, 0.5)) - complex(x, z))
    half = PATCH / 2 + OVERHANG
    distances = np.hypot(np.maximum(np.abs(middles.real) - half, 0), np.maximum(np.abs(middles.imag) - half, 0))
    turns = np.angle((middles[:, None] + half * _CORNERS) * middles[:, None].conj())
    left, right = turns.min(axis=1), turns.max(axis=1)
    directions, halves = np.angle(middles) + (left + right) / 2, np.where(distances > 0, (right - left) / 2, math.pi)

    shown = distances < reach
    if cover is not None:
        shown &= ~cover.hides(directions - halves, 2 * halves, distances)
    order = np.flatnonzero(shown)[np.argsort(distances[shown], kind="stable")]
    return Seen(
        [(int(key.real), int(key.imag)) for key in keys[order].tolist()],
        directions[order].tolist(),
        halves[order].tolist(),
    )


class _Cover:
    """For each ring, the directions that the walls within it cover."""

    def __init__(self, walls: np.ndarray, eye: complex, reach: float) -> None:
        ends = walls - eye
        far = np.abs(ends).max(axis=1)
        near = far <= reach
        ends, far = ends[near], far[near]
        spans = np.angle(ends[:, 1] * ends[:, 0].conj())
        starts = np.angle(np.where(spans > 0, ends[:, 0], ends[:, 1]))
        order = np.argsort(starts)
        starts, stops, far = starts[order], (starts + np.abs(spans))[order], far[order]

        self._rings = np.append(RINGS[reach > RINGS], reach)
        reached = np.where(far <= self._rings[:, None], stops, -9.0)
        # Directions go round: what runs past the end of the circle covers its beginning.
        wrapped = reached.max(axis=1, initial=-9.0, keepdims=True) - math.tau
        self._reached = np.maximum.accumulate(np.concatenate([wrapped, reached], axis=1), axis=1)
        self._starts = starts
        gaps = np.append(starts, math.pi) > self._reached + SEAM
        self._gaps = np.concatenate([np.zeros((len(gaps), 1), np.int32), gaps.cumsum(axis=1, dtype=np.int32)], axis=1)
        self.closed = not self._gaps[-1, -1]

    def hides(self, starts: Floats, spans: Floats, distances: Floats) -> Bools:
        ring = np.searchsorted(self._rings, distances, side="right") - 1
        starts = (starts + math.pi) % math.tau - math.pi
        stops = starts + spans
        before_end = self._covers(ring, starts, np.minimum(stops, math.pi))
        after_end = (stops <= math.pi) | self._covers(ring, np.full_like(starts, -math.pi), stops - math.tau)
        return (ring >= 0) & before_end & after_end

    def _covers(self, ring: np.ndarray, starts: Floats, stops: Floats) -> Bools:
        first, last = np.searchsorted(self._starts, starts), np.searchsorted(self._starts, stops)
        return (self._gaps[ring, last] == self._gaps[ring, first]) & (self._reached[ring, last] + SEAM >= stops)
