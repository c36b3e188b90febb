"""Ways to turn a picture grey so that its passages are light and whatever bounds them is dark."""

from collections.abc import Callable, Iterator
from functools import partial, reduce

import cv2
import numpy as np

from maze.arrays import Floats, Pixels

SAMPLED_SIDE = 120  # pixels
LEAST_SHARE = 0.04  # of the picture, for a colour that may be the floor's or the ground's
ALIKE = 0.99  # the correlation of two tones that would read the same


def tones_of(pixels: Pixels, has_flat_colours: bool) -> Iterator[Pixels]:
    """The likeliest first, and none that is much like an earlier one."""
    size = np.minimum(pixels.shape[1::-1], SAMPLED_SIDE).tolist()
    sample = cv2.resize(pixels, size, interpolation=cv2.INTER_NEAREST)
    colours = _commonest_colours(sample) if has_flat_colours else []
    ways: list[Callable[[Pixels], Pixels]] = [
        partial(distance_from, colour=np.zeros(3)),  # a vivid solution or spot is then as light as white
        partial(distance_from, colour=np.full(3, 255)),
        *(partial(way, colour=colour) for colour in colours for way in (_nearness_to, distance_from)),
    ]
    tried: list[Pixels] = []
    for way in ways:
        tone = way(sample).ravel()
        if np.ptp(tone) and all(np.corrcoef(tone, other)[0, 1] < ALIKE for other in tried):
            tried.append(tone)
            yield way(pixels)


def distance_from(pixels: Pixels, colour: Floats) -> Pixels:
    """In the channel that differs most."""
    differences = cv2.absdiff(pixels, (*colour.astype(float).tolist(), 0))
    return reduce(cv2.max, cv2.split(differences))


def _nearness_to(pixels: Pixels, colour: Floats) -> Pixels:
    return 255 - distance_from(pixels, colour)


def _commonest_colours(sample: Pixels) -> list[Floats]:
    colours = sample.reshape(-1, 3)
    bins = (colours >> 5).astype(int) @ (64, 8, 1)
    counts = np.bincount(bins)
    commonest = [number for number in np.argsort(-counts)[:3] if counts[number] > LEAST_SHARE * len(colours)]
    return [np.median(colours[bins == number], axis=0) for number in commonest]
