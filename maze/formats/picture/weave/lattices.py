"""Where the cells of a weave may lie, from how the picture's columns and rows of pixels repeat."""

import math
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
from scipy import fft, ndimage

from maze.arrays import Floats, Ints, Pixels

LEAST_PITCH = 3.8  # pixels
LEAST_CELLS, MOST_CELLS = 3, 330  # each way
REGULAR = 0.25  # the least correlation of the edges with themselves, a cell further on
MOST_STRETCH = 1.8  # of a cell, one way against the other
JITTER = 0.8  # pixels, by which rounding moves a line
FINE = 4  # steps a pixel


class Axis(NamedTuple):
    """A row or column of cells, in pixels."""

    first: float  # the middle of the first
    pitch: float
    half: float  # of a passage's floor
    length: int  # of the picture

    @property
    def middles(self) -> Floats:
        return np.arange(self.first, self.length - 0.5, self.pitch)

    @property
    def share(self) -> float:
        """Of a cell, that a passage takes."""
        return 2 * self.half / self.pitch

    def pixels_at(self, offsets: Floats) -> Ints:
        """By cell and by offset from its middle."""
        return np.rint(self.middles[:, None] + offsets).astype(int).clip(0, self.length - 1)

    def pixels_between(self, near: float, far: float) -> Ints:
        return self.pixels_at(np.linspace(near, far, math.ceil(abs(far - near)) + 1))


class Lattice(NamedTuple):
    across: Axis
    down: Axis

    @property
    def pitch(self) -> Floats:
        return np.array([self.across.pitch, self.down.pitch])

    def middle_of(self, cell: Floats | Ints) -> Floats:
        return np.array([self.across.first, self.down.first]) + cell * self.pitch


def lattices_in(tone: Pixels) -> list[Lattice]:
    """Those that are worth probing. Outlines alone do not tell passages from the gaps between them."""
    across, down = (_axes(cv2.reduce(tone, axis, cv2.REDUCE_AVG, dtype=cv2.CV_32F).ravel()) for axis in (0, 1))
    lattices = [Lattice(*axes) for axes in product(across, down) if _are_alike(*axes)]
    return sorted(lattices, key=lambda lattice: -lattice.across.half)


def _are_alike(across: Axis, down: Axis) -> bool:
    slack = 0.08 + 1 / min(across.pitch, down.pitch)
    return 1 / MOST_STRETCH < across.pitch / down.pitch < MOST_STRETCH and abs(across.share - down.share) < slack


def _axes(profile: Floats) -> list[Axis]:
    if len(profile) < LEAST_CELLS * LEAST_PITCH:
        return []
    slopes = np.diff(profile.astype(float))
    power = np.abs(fft.rfft(slopes, 2 * fft.next_fast_len(8 * len(slopes)))) ** 2
    if (period := _period(power, len(profile))) is None:
        return []
    axes = _floors(slopes, _refined(period, power, len(profile)))
    if len(axes) == 1 and axes[0].share > 0.4:  # evenly spaced lines, of which every other gap may be a passage
        axes += _floors(slopes, _refined(2 * period, power, len(profile)))
    return [axis for axis in axes if LEAST_CELLS <= len(axis.middles) <= MOST_CELLS]


def _period(power: Floats, length: int) -> float | None:
    """The shortest shift by which the edges match themselves about as well as by any."""
    coarse = power[::4]
    coarse = coarse * np.exp(-(np.linspace(0, np.pi * JITTER, len(coarse)) ** 2))
    matches = fft.irfft(coarse, 2 * FINE * (len(coarse) - 1))[: int(FINE * length / (LEAST_CELLS - 0.2))]
    peaks = _peaks(matches)
    peaks = peaks[(peaks >= FINE * LEAST_PITCH) & (matches[peaks] > REGULAR * matches[0])]
    if not len(peaks):
        return None
    return float(peaks[np.argmax(matches[peaks] > 0.8 * matches[peaks].max())]) / FINE


def _peaks(values: Floats) -> Ints:
    return np.flatnonzero((values > np.roll(values, 1)) & (values >= np.roll(values, -1)))


def _refined(period: float, power: Floats, length: int) -> float:
    """So that the last cell is placed as well as the first: the pitch whose harmonics hold the most power."""
    pitches = period + np.arange(-0.6, 0.6, 0.1 * period / length)
    frequencies = np.arange(1, period / 2) / pitches[:, None]
    held = np.interp(frequencies, np.linspace(0, 0.5, len(power)), power).sum(axis=1)
    return float(pitches[held.argmax()])


def _floors(slopes: Floats, pitch: float) -> list[Axis]:
    """With all cells laid over one another, a floor lies between a rise in tone and the next fall."""
    length = len(slopes) + 1
    phases = np.linspace(0, pitch, round(FINE * pitch), endpoint=False)
    places = phases[:, None] + np.arange(0, length, pitch)
    folded = np.interp(places, np.arange(length - 1) + 0.5, slopes, left=0, right=0).sum(axis=1)
    folded = ndimage.gaussian_filter1d(folded, FINE * max(0.3, 0.008 * pitch), mode="wrap")
    rises, falls = (phases[_two_highest(sign * folded)] for sign in (1, -1))
    if not len(falls):
        return []
    widths = [float(((falls - rise) % pitch).min()) for rise in rises]
    least = 0.2 * pitch if len(rises) > 1 else 0.06 * pitch  # or it is a light outline, and no floor
    return [
        Axis(float(rise + width / 2) % pitch, pitch, width / 2, length)
        for rise, width in zip(rises, widths, strict=True)
        if width > least
    ]


def _two_highest(values: Floats) -> Ints:
    peaks = _peaks(values)
    peaks = peaks[np.argsort(-values[peaks])[:2]]
    return peaks[values[peaks] > 0.35 * values.max()]
