"""Which patches can be seen from a point. It errs only towards drawing too much, so it never changes the picture.

Seen from above, each full-height wall covers an interval of directions. A patch is hidden if every direction in
which it lies is covered by walls that are wholly nearer than it is.
"""

import math
from functools import lru_cache
from itertools import compress

import numpy as np

from maze.arrays import Bools, Floats, Point
from maze.render.world.lamps import PATCH, crossing, patch_at
from maze.render.world.terrain import Terrain

RINGS = np.array([2.0, 3, 4.5, 6.5, 9.5, 14, 18, 22, 28, 36, 46, 58])
STAGES = (14.0, 28.0)  # in a maze, near walls mostly close the view, and far ones need not be looked at
OVERHANG = 0.36  # props and glows stay this close to their patch
SEAM = 1e-7
Square = tuple[int, int]
_CORNERS = np.array([[-1 - 1j], [1 - 1j], [1 + 1j], [-1 + 1j]])


class Seen:
    """Patches nearest first, with the directions (as angles of x + iz) that each spans."""

    def __init__(self, spans: list[tuple[Square, float, float]]) -> None:
        self.keys, self._spans = [key for key, _, _ in spans], spans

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

    (x0, _, z0), (x1, _, z1) = terrain.level.bounds.tolist()
    span = patch_at(x0, z0), patch_at(x1, z1)
    keys, centres = _squares(patch_at(x, z), math.ceil((reach + OVERHANG) / PATCH), span)
    middles = centres - complex(x, z)
    half = PATCH / 2 + OVERHANG
    distances = np.abs(np.maximum(np.abs(middles.view(float)) - half, 0).view(complex))
    turns = _angles((middles + half * _CORNERS) * middles.conj())
    left, right = np.minimum.reduce(turns), np.maximum.reduce(turns)
    starts, spans = _angles(middles) + left, np.where(distances > 0, right - left, math.tau)

    shown = distances < reach
    if cover is not None:
        shown &= ~cover.hides(starts, spans, distances)
    found = zip(distances.tolist(), keys, starts.tolist(), spans.tolist(), strict=True)
    return Seen([(key, start + span / 2, span / 2) for _, key, start, span in sorted(compress(found, shown.tolist()))])


@lru_cache(maxsize=64)
def _squares(middle: Square, count: int, span: tuple[Square, Square]) -> tuple[list[Square], np.ndarray]:
    """The level's patches within so many of one, and their centres as x + iz."""
    columns, rows = (
        range(max(at - count, low), min(at + count, high) + 1) for at, low, high in zip(middle, *span, strict=True)
    )
    keys = [(column, row) for row in rows for column in columns]
    return keys, np.array([complex(*crossing(column + 0.5, row + 0.5)) for column, row in keys], complex)


def _angles(points: np.ndarray) -> Floats:
    return np.arctan2(points.imag, points.real)


class _Cover:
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

    def hides(self, starts: Floats, spans: Floats, distances: Floats) -> Bools:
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
