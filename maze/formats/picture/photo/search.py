"""Tries many readings of a photograph: first to find where the maze lies, then, from above, to find its walls."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from maze.arrays import Bools, Floats, Pixels
from maze.formats.picture import masks
from maze.formats.picture.appraisal import appraise
from maze.formats.picture.photo import light
from maze.formats.picture.photo.grouping import floor_groups, groups
from maze.formats.picture.photo.tidying import dots_in, walls_in
from maze.formats.picture.photo.view import from_above
from maze.formats.picture.reading import Reading, scaling, warped_points


class Look(NamedTuple):
    """What kind of wall to look for. Widths are in pixels, with the picture's longer side made `side`."""

    side: int
    finest: int
    widest: int
    light_walls: bool


# Lines, bold strokes and blocks, each dark and light.
LOOKS = [Look(*sizes, light) for sizes in ((1000, 1, 27), (500, 3, 27), (200, 5, 81)) for light in (False, True)]
DARKNESSES = (75, 45, 120, 34, 25, 58, 18)  # of 255: how faint a line still counts, the likeliest first
STRENGTHS = (120, 142, 95, 165, 70, 190, 50)  # the same, against the walls nearby
LATEST = 6
CONVINCING = 0.9  # a score at which the search may stop
SHARP = 60  # of 255: the least contrast that calls for a wall
LARGE = 600_000  # pixels
MOST_FOLLOWED = 3  # sightings
READ_CORRIDOR = 20  # pixels, at least


class Sighting(NamedTuple):
    """A rough reading of the whole picture."""

    reading: Reading
    look: Look

    @property
    def merit(self) -> float:
        """Of two things that look alike, the larger is what the picture is of."""
        return self.reading.score * self.share**0.15

    @property
    def share(self) -> float:
        return self.reading.appraisal.rooms * self.reading.corridor**2 / self.reading.walls.size


class Seen(NamedTuple):
    readings: list[Reading]  # of one maze and all in one frame, the best first
    other_mazes: list[Floats]  # their middles, in that frame

    @property
    def likeness(self) -> float:
        return self.readings[0].likeness if self.readings else 0.0

    @property
    def generous_ink(self) -> Bools:
        """Words may be fainter than walls. This is the most ink that any reading has, short of rules and solutions."""
        best = self.readings[0]
        floor = masks.within_hull(best.walls) & ~masks.grown(best.walls, 2)
        allowed = np.count_nonzero(best.ink & floor) + 0.012 * np.count_nonzero(floor)
        return max(
            (other.ink for other in self.readings if np.count_nonzero(other.ink & floor) <= allowed),
            key=np.count_nonzero,
        )


def search(picture: Pixels, wall_is_light: bool | None = None) -> Seen:
    if min(picture.shape[:2]) < 0.02 * max(picture.shape[:2]):
        return Seen([], [])
    found = sightings(picture, [look for look in LOOKS if wall_is_light in (None, look.light_walls)])
    best: list[Reading] = []
    for rough, look in _distinct(found)[:MOST_FOLLOWED]:
        closer = _look_closer(picture, rough, look)
        if closer[0].score > 0.3 and _has_outgrown(closer[0], rough):  # then its corners were wrong too
            again = _look_closer(picture, closer[0], look)
            closer = again if again[0].score > 0.95 * closer[0].score else closer
        if not best or closer[0].score * closer[0].area ** 0.05 > best[0].score * best[0].area ** 0.05:
            best = closer
        if best[0].score > 0.9 * CONVINCING:
            break
    return Seen(best, _other_mazes(best[0], found) if best else [])


def _other_mazes(best: Reading, found: list[Sighting]) -> list[Floats]:
    hull = masks.hull_round(best.walls)
    for other, _ in found:
        if other.score > 0.9 * best.score and other.area > 0.3 * best.area:
            middle = warped_points(
                masks.hull_round(other.walls), np.linalg.inv(best.to_picture) @ other.to_picture
            ).mean(axis=0)
            if cv2.pointPolygonTest(hull, middle.tolist(), False) < 0:
                return [middle]
    return []


def _distinct(found: list[Sighting]) -> list[Sighting]:
    """The best of each thing that was seen, if it is worth a closer look."""
    kept: list[Sighting] = []
    for sighting in found:
        is_new = all(_has_outgrown(sighting.reading, other.reading) for other in kept)
        if sighting.merit > max(0.1, 0.5 * found[0].merit) and is_new:
            kept.append(sighting)
    return kept


def sightings(picture: Pixels, looks: list[Look] = LOOKS) -> list[Sighting]:
    found: list[Sighting] = []
    for glance in _glances(picture, looks):
        found += glance
        if any(sighting.reading.score > CONVINCING and sighting.share > 0.03 for sighting in glance):
            break
    return sorted(found, key=lambda sighting: -sighting.merit)


class Frame(NamedTuple):
    """The picture as one look shows it."""

    pixels: Pixels
    contrast: Pixels
    tone: Pixels  # how dark each pixel is, or how light if walls are
    to_picture: Floats
    picture_area: float
    least_corridor: float = 0.0
    allowed: Bools | bool = True  # where walls may lie


def _glances(picture: Pixels, looks: list[Look]) -> Iterator[list[Sighting]]:
    @cache
    def seen_by(look: Look) -> tuple[Frame, dict[str, Pixels]]:
        zoom = look.side / max(picture.shape[:2])
        pixels = masks.resized_picture(picture, zoom)
        channels = light.ink_in(pixels, look.widest, look.light_walls)
        frame = Frame(
            pixels,
            light.contrast_in(pixels),
            light.tone_of(pixels, look.light_walls),
            scaling(1 / zoom),
            picture[..., 0].size,
        )
        return frame, {name: light.without_finer_than(kind(channels), look.finest) for name, kind in light.INKS.items()}

    tried: dict[Look, list[Bools]] = {look: [] for look in looks}
    for look, darkness in sorted(product(looks, DARKNESSES), key=lambda trial: _lateness(*trial)):
        if _lateness(look, darkness) > LATEST:
            return
        frame, inks = seen_by(look)
        for name, ink in inks.items():
            if _is_new(mask := ink > darkness, tried[look]):
                yield [Sighting(reading, look) for reading in _readings_of(mask, frame, f"{look} {name} {darkness}")]


def _lateness(look: Look, darkness: int) -> float:
    """Dark lines are the likeliest walls, and only they are worth trying at their faintest."""
    return DARKNESSES.index(darkness) + 1.5 * look.light_walls + 2.2 * (look.finest > 1)


def _is_new(mask: Bools, tried: list[Bools]) -> bool:
    sample = mask[::3, ::3]
    is_new = all(np.count_nonzero(sample ^ other) > 0.015 * np.count_nonzero(sample) for other in tried)
    tried += [sample] * is_new
    return is_new


def _readings_of(ink: Bools, frame: Frame, recipe: str) -> Iterator[Reading]:
    for group in (*groups(ink & frame.allowed), *floor_groups(ink)):
        if group.corridor > frame.least_corridor and _is_ink(walls := walls_in(group.ink, group.corridor), frame):
            yield _appraised(walls, ink, frame, recipe)


def _is_ink(walls: Bools, frame: Frame) -> bool:
    """And not the halo that sharpening leaves round a line of the opposite tone."""
    beside = masks.grown(walls, 2) & ~walls
    return bool(beside.any() and frame.tone[walls].mean() > frame.tone[beside].mean() + 2)


def _appraised(walls: Bools, ink: Bools, frame: Frame, recipe: str) -> Reading:
    points = masks.hull_round(walls)
    box = masks.box_about(points, 0)
    hull = masks.filled(points - masks.corner_of(box), walls[box].shape)
    clearance, contrast = masks.distance_from(walls[box]), frame.contrast[box]
    beside = (clearance > 0) & (clearance < 5)
    sharp = max(SHARP, 0.7 * np.median(contrast[beside & (clearance < 1.5)]) if beside.any() else 0)
    explained = 1 / (1 + (hull & (contrast >= sharp) & (clearance >= 5)).sum() / (0.6 * beside.sum() + 1))
    explained *= 1 - (ink[box] & hull & (clearance > 2)).sum() / max(1, (hull & (clearance > 2)).sum())
    appraisal = appraise(walls, ink, masks.usual_width(clearance, hull))
    return Reading(walls, ink, frame.pixels, frame.to_picture, appraisal, explained, frame.picture_area, recipe)


def _look_closer(picture: Pixels, rough: Reading, look: Look) -> list[Reading]:
    view = from_above(picture, rough.walls, rough.corridor, rough.to_picture)
    stroke = masks.usual_width(masks.distance_from(~rough.walls), rough.walls) * view.corridor / rough.corridor
    in_picture = warped_points(view.region, view.to_picture).astype(np.float32)
    look_to_view = (
        np.sqrt(cv2.contourArea(view.region) / cv2.contourArea(in_picture)) * max(picture.shape[:2]) / look.side
    )
    widest = 4 * stroke + 0.1 * view.corridor if look.finest == 1 else look.widest * look_to_view
    channels = light.ink_in(view.pixels, widest, look.light_walls)

    step = max(1, int(view.corridor / READ_CORRIDOR))
    corridor, contrast = view.corridor / step, _pooled(light.contrast_in(view.pixels), step)
    tone = _pooled(light.tone_of(view.pixels, look.light_walls), step)
    region = masks.filled(view.region // step, contrast.shape)
    frame = Frame(
        view.pixels, contrast, tone, view.to_picture @ np.diag([step, step, 1.0]), rough.picture_area, 0.3 * corridor
    )
    blur = float(np.clip(0.4 * stroke, 0.7, 0.025 * view.corridor + 0.7))  # grain and rules are finer than walls
    found: list[Reading] = []
    tried: list[Bools] = []
    for name, kind in light.INKS.items():
        for finest in {1, round(look.finest * look_to_view) if look.finest > 1 else 1}:
            strengths = _pooled(light.without_finer_than(cv2.GaussianBlur(kind(channels), (0, 0), blur), finest), step)
            strengths = light.against_nearby_walls(strengths, masks.grown(region, 2), corridor)
            dots = dots_in(strengths > 80, region, corridor)
            frame = frame._replace(allowed=masks.grown(region, 2 * corridor) & ~dots)
            is_plain = (
                contrast.size > LARGE and rough.score > CONVINCING
            )  # each reading is then slow, and few are needed
            for strength in STRENGTHS[: 2 if is_plain else None]:
                if _is_new(strengths > strength, tried):
                    found += _readings_of(strengths > strength, frame, f"{name} {finest} {strength}")
    if max((reading.score for reading in found), default=0) < 0.93 * rough.score:
        to_frame = np.linalg.inv(frame.to_picture) @ rough.to_picture
        walls, ink = (masks.warped(mask, to_frame, contrast.shape) for mask in (rough.walls, rough.ink))
        found.append(_appraised(walls, ink, frame, "rough"))
    return sorted(found, key=lambda reading: -round(reading.score / 0.004))


def _pooled(values: Pixels, step: int) -> Pixels:
    """Shrunk by keeping the greatest in each block, so that a fine line keeps its strength."""
    return cv2.dilate(values, np.ones((step, step), np.uint8))[::step, ::step]


def _has_outgrown(closer: Reading, rough: Reading) -> bool:
    return not 0.93 < closer.area / rough.area < 1.07
