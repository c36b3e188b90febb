"""Reads a picture: forms the readings that suit it, keeps the one most like a maze, and says what is in doubt."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from maze import stages
from maze.arrays import Bools, Floats
from maze.errors import MazeError
from maze.formats.options import Options
from maze.formats.picture import bitmap, doubts, masks, occupancy, open_ground, ruled
from maze.formats.picture.appraisal import appraise
from maze.formats.picture.ends.choosing import Chosen, choose_ends
from maze.formats.picture.flat.ink import parse_colour
from maze.formats.picture.flat.reader import FlatPicture
from maze.formats.picture.framing import NotAMazeError, from_homography, moved, pixel_size
from maze.formats.picture.mending import mend
from maze.formats.picture.original import Original
from maze.formats.picture.photo import search
from maze.formats.picture.photo.tidying import walls_in
from maze.formats.picture.reading import Reading, scaling
from maze.formats.picture.shaping import shaped, snapped
from maze.formats.source import Source
from maze.layout.grid import Grid
from maze.layout.layout import Doubt, Ends, Layout

CONVINCING = 0.7  # the likeness at which a flat reading needs no rival
HEAD_START = 0.15  # by which a rival must beat it
WORTH_WALKING = 0.42  # the least likeness
HUGE = 12_000_000  # pixels
MOST_ROOMS = 8000  # a larger maze was drawn by a program, and would take long to judge


def read(source: Source, options: Options) -> Layout:
    original = Original(partial(bitmap.decode_reduced, source.data), is_lossless=source.data[:2] != b"\xff\xd8")
    if not (options.wall or options.invert or options.first_release) and occupancy.is_map(original):
        return occupancy.read_picture(original, options)
    return read_picture(original, options)


def read_picture(original: Original, options: Options) -> Layout:
    stages.begin("finding the walls")
    if options.first_release:
        return FlatPicture(original, options).layout()
    return replace(_Contest(original, options).winner(), backdrop=original.backdrop)


class Exact(NamedTuple):
    layout: Layout
    likeness: float


class _Contest:
    def __init__(self, original: Original, options: Options) -> None:
        self._original, self._options = original, options
        self._given = original.given_ends(options)
        self._is_told = options.wall is not None or options.invert
        self._flat: FlatPicture | None = None
        self._refusal: MazeError = NotAMazeError()

    def winner(self) -> Layout:
        is_flat = self._original.has_flat_colours
        is_huge = is_flat and math.prod(self._original.size) > HUGE
        if is_huge and (grid := self._ruled()):
            return grid
        exact = self._exact() if is_flat or self._is_told else None
        if exact and is_flat and (self._is_told or exact.likeness >= CONVINCING):
            return exact.layout
        if is_flat and not is_huge and (grid := self._ruled()) and not (exact and grid.doubts):
            return grid
        readings = self._photographed()
        likeness = readings[0].likeness if readings else 0.0
        if exact and is_flat and exact.likeness + HEAD_START > likeness:
            return exact.layout
        if likeness < doubts.LIKE_A_MAZE and (fallback := self._fallback(exact, likeness, is_flat or self._is_told)):
            return fallback
        if likeness < WORTH_WALKING and not (exact and readings):
            raise self._refusal
        best = readings[0]
        # Words may be fainter than walls, so they are looked for in the most generous of the good readings.
        ink = max((other.ink for other in readings if other.score >= 0.95 * best.score), key=np.count_nonzero)
        return self._layout_of(replace(best, ink=ink), doubts.of_shape(best) + doubts.of_rivals(best, readings[1:]))

    def _fallback(self, exact: Exact | None, likeness: float, has_tried: bool) -> Layout | None:
        """For a picture in which no clear maze was found. What the first release walked can still be walked."""
        exact = exact if has_tried else self._exact()
        if exact and exact.likeness + HEAD_START > likeness:
            return replace(
                exact.layout, doubts=exact.layout.doubts or (Doubt(f"{doubts.NO_MAZE}: its walls are unclear"),)
            )
        return self._open_ground()

    def _ruled(self) -> Layout | None:
        image, to_file = self._original.image, self._original.file_from(1)
        if self._is_told or (squared := ruled.find(image)) is None:
            return None
        layout = snapped(
            squared,
            self._with_given(*ruled.badges(image, squared), to_file),
            self._options.scale and self._options.scale * pixel_size(to_file, squared.origin),
        )
        return doubts.judged_whole(replace(layout, to_file=(*layout.to_file, to_file)))[0]

    def _with_given(self, starts: list[Floats], goals: list[Floats], to_file: Floats) -> Ends:
        given = [[moved(spot, np.linalg.inv(to_file)) for spot in spots] for spots in self._given]
        return {"given": (given[0], given[1]), "marked": ([] if given[0] else starts, [] if given[1] else goals)}

    def _exact(self) -> Exact | None:
        """The reading by flat colours, and how like a maze it is."""
        try:
            self._flat = flat = FlatPicture(self._original, self._options)
            if (
                flat.pixel_grid
                or flat.walls.corridor < 4
                or flat.walls.coverage.size > MOST_ROOMS * flat.walls.corridor**2
            ):
                return Exact(*doubts.judged_whole(flat.layout()))
            walls, ink = flat.walls.coverage > 127, flat.ink.walls > 127
            inside = masks.within_hull(walls)
            appraisal = appraise(walls, ink, masks.usual_width(masks.distance_from(walls), inside))
            reading = Reading(walls, ink, np.asarray(flat.image), scaling(flat.factor), appraisal)
            return self._exact_layout(flat, reading) if reading.corridor else Exact(*doubts.judged_whole(flat.layout()))
        except MazeError as error:
            self._refusal = error
            return None

    def _exact_layout(self, flat: FlatPicture, reading: Reading) -> Exact:
        to_file = self._original.file_from(flat.factor)
        chosen = self._ends(reading, to_file)
        # Where both find the same mark, its place is the first release's to the last digit.
        starts = [_nearest(flat.walls.starts, start, reading.corridor) for start in chosen.starts]
        goals = [_nearest(flat.walls.goals, goal, reading.corridor) for goal in chosen.goals]
        first = [*flat.walls.starts[:1], *flat.walls.goals[:1]]
        is_as_good = len(first) >= len(chosen.known) + chosen.are_signed
        if self._original.has_spots_for_labels or (
            is_as_good and _are_within(flat.walls.starts + flat.walls.goals, reading)
        ):
            starts, goals, chosen = flat.walls.starts, flat.walls.goals, Chosen()
        layout, found = flat.layout((starts, goals)), doubts.of_shape(reading)
        if isinstance(layout, Grid):
            layout, likeness = doubts.judged_whole(layout)
            found = []
        elif not found and _leaks(reading):
            reading = replace(reading, walls=walls_in(reading.walls, reading.corridor))
            return Exact(self._layout_of(reading, [], to_file), reading.likeness)
        else:
            likeness = reading.likeness
        return Exact(_with_notes(layout, chosen.warnings, found + chosen.doubts, to_file), likeness)

    def _photographed(self) -> list[Reading]:
        pixels, wall = self._original.pixels, self._options.wall
        if wall is not None:
            is_light = parse_colour(wall).mean() > max(np.median(pixels[::8, ::8]), 128)
            return search.readings(pixels, bool(is_light) != self._options.invert)
        # Level files have kept --invert against the flat reading's guess, so that is what it swaps.
        return search.readings(pixels, self._flat.has_light_walls if self._options.invert and self._flat else None)

    def _open_ground(self) -> Layout | None:
        if (flat := self._flat) is None:
            return None
        is_named = self._is_told and all(self._given)
        find = open_ground.as_it_is if is_named else open_ground.arena
        if (reading := find(flat.ink.walls > 127, np.asarray(flat.image), flat.factor)) is None:
            return None
        doubt = (
            "it has no corridors, and is taken as an open arena, with its middle",
            masks.points_of(reading.walls).mean(axis=0),
        )
        return self._layout_of(reading, [] if all(self._given) else [doubt], self._original.file_from(flat.factor))

    def _layout_of(self, reading: Reading, found: doubts.Found, to_file: Floats | None = None) -> Layout:
        if to_file is None:
            to_file = from_homography(reading.to_picture) @ self._original.backdrop.to_file
        chosen = self._ends(reading, to_file)
        walls = reading.walls
        for spot in chosen.spots:
            if any(end is spot.mark.at for end in chosen.starts + chosen.goals) or all(self._given):
                walls = walls & ~masks.grown(spot.mask, 1)
        mended = mend(walls, reading.corridor)
        gaps = appraise(mended.walls, reading.ink, reading.corridor).gaps
        missing = 2 - len(gaps) - max(chosen.count_inside, sum(map(bool, self._given)))
        if missing > 0:
            mended = mend(walls, reading.corridor, missing)
            missing -= len(appraise(mended.walls, reading.ink, reading.corridor).gaps) - len(gaps)
        found = found + chosen.doubts + doubts.of_mending(mended)
        if not self._original.has_flat_colours:
            found += doubts.of_loops(appraise(mended.walls, reading.ink, reading.corridor))
        if missing > 0 and not self._original.has_flat_colours:
            found.append(
                (
                    "too few marks or doorways were seen to settle the ends of the maze",
                    masks.points_of(walls).mean(axis=0),
                )
            )
        notes = [*chosen.warnings]
        if mended.closed:
            places = "; ".join(Doubt.label(moved(neck.middle, to_file)) for neck in mended.closed[:4])
            notes.append(f"small gaps in the walls were closed: {len(mended.closed)}, such as at {places}")
        ends = self._with_given(chosen.starts, chosen.goals, to_file)
        layout = shaped(
            masks.as_bytes(_unbreakable(mended.walls, reading.corridor)) * 255,
            ends,
            to_file,
            self._options.scale,
            reading.corridor,
        )
        return _with_notes(layout, notes, found, to_file)

    def _ends(self, reading: Reading, to_file: Floats) -> Chosen:
        stages.begin("finding the ends")
        from_file = np.linalg.inv(to_file)
        labels = [
            label._replace(at=moved(label.at, from_file), size=label.size * pixel_size(from_file, label.at))
            for label in self._original.labels
        ]
        return choose_ends(reading, labels, are_given=all(self._given))


def _leaks(reading: Reading) -> bool:
    """Whether closing its small gaps would bar a way that a body can take."""
    if not reading.appraisal.loops and len(reading.appraisal.gaps) <= 2 and not reading.appraisal.breaks:
        return False
    return any(neck.width > doubts.WALKABLE for neck in mend(reading.walls, reading.corridor).closed)


def _are_within(places: Sequence[Floats], reading: Reading) -> bool:
    hull = masks.hull_round(reading.walls)
    return bool(places) and all(
        cv2.pointPolygonTest(hull, at.tolist(), True) > -0.3 * reading.corridor for at in places
    )


def _unbreakable(walls: Bools, corridor: float) -> Bools:
    """With the finest strokes thickened, or smoothing the outline would part them."""
    radius = max(1, 0.05 * corridor)
    return walls | masks.grown(walls & ~masks.opened(walls, radius), radius)


def _nearest(known: Sequence[Floats], place: Floats, corridor: float) -> Floats:
    return next((other for other in known if np.linalg.norm(other - place) < 0.5 * corridor), place)


def _with_notes(layout: Layout, warnings: list[str], found: doubts.Found, to_file: Floats) -> Layout:
    placed = tuple(Doubt(text, tuple(moved(at, to_file).tolist())) for text, at in found)
    return replace(layout, warnings=layout.warnings + warnings, doubts=layout.doubts + placed)
