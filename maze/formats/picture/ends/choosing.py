"""Weighs the marks in a reading against each other and against the gaps in its outer wall."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from maze import extras
from maze.arrays import Bools, Floats, Pixels, unit
from maze.formats.picture import masks
from maze.formats.picture.bitmap import otsu
from maze.formats.picture.ends import signs, words
from maze.formats.picture.ends.mark import Mark, Role
from maze.formats.picture.ends.spots import Spot, spots_in
from maze.formats.picture.masks import Pieces
from maze.formats.picture.reading import Reading

BESIDE = 2.0  # corridors between a gap and the edge of a mark that belongs to it
MOST_SPOTS = 4  # more are decoration
MOST_SCRAPS = 400
DETAIL = 48  # pixels, at least, across a sign that is to be read


@dataclass
class Chosen:
    starts: list[Floats] = field(default_factory=list)
    goals: list[Floats] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    doubts: list[tuple[str, Floats | None]] = field(default_factory=list)
    covered: Bools = field(default_factory=lambda: np.zeros((), bool))  # by the ends' spots, which are no wall
    are_signed: bool = False  # by words, letters or arrows
    count_inside: int = 0  # how many of the two ends are marked away from any gap

    def take(self, marks: Sequence[Mark]) -> None:
        """For each end that is still unknown."""
        self.starts = self.starts or [mark.at for mark in marks if mark.role == "start"]
        self.goals = self.goals or [mark.at for mark in marks if mark.role == "goal"]

    @property
    def known(self) -> list[Floats]:
        return self.starts[:1] + self.goals[:1]


class Surroundings:
    """The ink that is no wall, and whether a place is in the maze or beside a gap."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self.corridor, self.gaps = reading, reading.corridor, reading.appraisal.gaps
        self.inside = masks.within_hull(reading.walls)
        self._outside_by = masks.distance_from(self.inside)

    def is_inside(self, mark: Mark) -> bool:
        return self._distance(mark) == 0

    def gap_beside(self, mark: Mark) -> Floats | None:
        gap = min(self.gaps, key=lambda gap: float(np.linalg.norm(gap - mark.at)), default=None)
        reach = 0.7 * self.corridor if self.is_inside(mark) else max(BESIDE * self.corridor, 0.6 * mark.size)
        return gap if gap is not None and np.linalg.norm(gap - mark.at) < reach + mark.size / 2 else None

    def may_be_an_end(self, mark: Mark) -> bool:
        return self.is_inside(mark) or self.gap_beside(mark) is not None

    def inward_at(self, gap: Floats) -> Floats:
        box = masks.box_about(gap.astype(int)[None], 1.5 * self.corridor)
        return unit(masks.points_of(self.inside[box]).mean(axis=0) + masks.corner_of(box) - gap)

    def _distance(self, mark: Mark) -> float:
        x, y = np.rint(mark.at).astype(int).clip(0, np.array(self.inside.shape[::-1]) - 1)
        return float(self._outside_by[y, x])


def choose_ends(reading: Reading, labels: Sequence[Mark], are_given: bool) -> Chosen:
    """Words are believed first, then letters and arrows, then colours. `labels` are a file's own text."""
    around = Surroundings(reading)
    spots = [spot for spot in spots_in(reading, around.inside) if around.may_be_an_end(spot.mark)]
    painted = np.any([np.zeros_like(reading.walls), *(masks.grown(spot.mask, 1) for spot in spots)], axis=0)
    if are_given:
        return Chosen(covered=painted & (len(spots) <= MOST_SPOTS))
    scraps = masks.pieces_of(reading.ink & ~masks.grown(reading.walls, 1))
    lone, written = _lone_and_written(scraps, around)
    is_blob = scraps.areas > 0.62 * scraps.sizes.prod(axis=1)
    lone = {label: mark for label, mark in lone.items() if not (is_blob[label] and painted[scraps.box(label)].any())}

    chosen = Chosen()
    chosen.take([label for label in labels if around.may_be_an_end(label)])
    signed = [mark._replace(role=_role_of_sign(scraps, label, mark, around)) for label, mark in lone.items()]
    # A banner or a cartoon by a gap may have a word in it.
    written += [mark for mark in signed if not mark.role and not around.is_inside(mark) and mark.size > around.corridor]
    may_have_words = written or not all(around.is_inside(spot.mark) for spot in spots)
    if may_have_words and len(chosen.known) < 2 and extras.has("ocr"):
        chosen.take(words.words_in(reading.pixels, reading.walls))
    _take_signs(signed, chosen, around, has_two_spots=len(spots) == 2)
    chosen.are_signed = bool(chosen.known)
    _take_spots(spots, chosen, around)
    if len(chosen.known) + _free_gaps(chosen, around) < 2:
        _guess_from(list(lone.values()), chosen, around)
    if len(chosen.known) == 1 and not _free_gaps(chosen, around):
        chosen.doubts.append(("only one end was found", chosen.known[0]))
    if not chosen.known:
        chosen.doubts += _unread(written, around)

    for spot in spots:
        if any(end is spot.mark.at for end in chosen.starts + chosen.goals):
            chosen.covered = chosen.covered | masks.grown(spot.mask, 1)
    chosen.count_inside = sum(
        around.is_inside(Mark(at, 0)) and around.gap_beside(Mark(at, 0)) is None for at in chosen.known
    )
    return chosen


def _take_signs(signed: list[Mark], chosen: Chosen, around: Surroundings, has_two_spots: bool) -> None:
    """A letter twice is a coincidence, and one alone may be a stray stroke, or a number to collect on the way."""
    roles = [mark.role for mark in signed]
    marks = [mark for mark in signed if mark.role and roles.count(mark.role) == 1]
    if len(chosen.known) == 2 or (len(marks) < 2 and has_two_spots):
        return
    if len(around.gaps) >= 2 and not (len(marks) == len(signed) == 2):
        chosen.doubts += [
            ("the gaps are taken as the ends, and not the letter", mark.at)
            for mark in marks
            if around.gap_beside(mark) is None and len(signed) < 3
        ]
        marks = [mark for mark in marks if around.gap_beside(mark) is not None]
    chosen.take(marks)


def _unread(written: list[Mark], around: Surroundings) -> list[tuple[str, Floats]]:
    if written and not extras.has("ocr"):
        return [
            (f"the direction is a guess ({extras.advice('ocr', 'reading words')}); there may be one", written[0].at)
        ]
    outside = [mark for mark in written if around.gaps and not around.is_inside(mark)]
    beside = {int(np.argmin([np.linalg.norm(gap - mark.at) for gap in around.gaps])) for mark in outside}
    return (
        [("the direction is a guess, as a word or picture could not be read", outside[0].at)] if len(beside) > 1 else []
    )


def _lone_and_written(scraps: Pieces, around: Surroundings) -> tuple[dict[int, Mark], list[Mark]]:
    """Those that stand alone, by label, and those that are letters in a word. All are in the maze or by a gap."""
    sizes, breadths = scraps.sizes.max(axis=1), scraps.sizes.min(axis=1)
    is_sized = (sizes > max(4, 0.16 * around.corridor)) & (sizes < max(5 * around.corridor, 0.2 * len(scraps.labels)))
    labels = np.flatnonzero((is_sized & (breadths > 0.12 * sizes) & (breadths > 2))[1:]) + 1
    labels = labels[np.argsort(-scraps.areas[labels])[:MOST_SCRAPS]]
    middles, halves = scraps.corners[labels] + scraps.sizes[labels] / 2, scraps.sizes[labels] / 2
    apart = (np.abs(middles[:, None] - middles) - halves[:, None] - halves).max(axis=2)
    ratio = breadths[labels] / sizes[labels, None]
    has_neighbour = (
        (apart < 0.5 * sizes[labels, None].clip(0, around.corridor))
        & (ratio > 0.3)
        & (ratio < 2)
        & ~np.eye(len(labels), dtype=bool)
    ).any(axis=1)
    lone: dict[int, Mark] = {}
    written: list[Mark] = []
    farther: list[Mark] = []
    for label, is_in_word in zip(labels.tolist(), has_neighbour, strict=True):
        mark, breadth = Mark(scraps.middles[label], float(sizes[label])), breadths[label]
        is_run_together = mark.size > 1.8 * breadth
        reach = max(1.3 * around.corridor, 3.5 * breadth) + mark.size / 2
        is_near = around.is_inside(mark) or any(np.linalg.norm(gap - mark.at) < reach for gap in around.gaps)
        if (is_in_word or is_run_together) and breadth > max(3, 0.13 * around.corridor):
            (written if is_near else farther).append(mark)
        if not is_in_word and breadth > 3 and around.may_be_an_end(mark):
            lone[label] = mark
    return lone, written + [mark for gap in around.gaps for mark in _word_near(gap, farther, around.corridor)]


def _word_near(gap: Floats, letters: list[Mark], corridor: float) -> list[Mark]:
    """Farther off, as beyond an arrow or a picture, it takes a row of like letters to make a word."""
    near = [mark for mark in letters if np.linalg.norm(mark.at - gap) < 4 * corridor]
    size = np.median([mark.size for mark in near]) if near else 0
    alike = [mark for mark in near if 0.7 * size < mark.size < 1.4 * size and size < 1.5 * corridor]
    return alike if len(alike) >= 3 and np.ptp([mark.at for mark in alike], axis=0).min() < 0.7 * size else []


def _role_of_sign(scraps: Pieces, label: int, mark: Mark, around: Surroundings) -> Role | None:
    glyph, detail = _in_detail(scraps, label, around.reading)
    gap = around.gap_beside(mark)
    may_be_arrow = signs.letter_of(glyph, signs.PLAINLY) in (None, "T")
    if gap is not None and may_be_arrow and (direction := signs.arrow_direction(glyph)) is not None:
        inward = direction @ around.inward_at(gap)
        return "start" if inward > 0.4 else "goal" if inward < -0.4 else None
    letter = signs.letter_of(signs.cut_out_of_disc(glyph))
    if letter is None and len(around.gaps) < 2 and extras.has("ocr"):
        letter = words.letter_in(detail)
    return words.LETTERS.get(letter or "")


def _in_detail(scraps: Pieces, label: int, reading: Reading) -> tuple[Bools, Pixels]:
    """A scrap's shape, taken afresh from the picture, and the picture of it."""
    zoom = round(len(reading.pixels) / len(scraps.labels))
    rows, columns = box = masks.box_about(scraps.hull(label), 2)
    detail = reading.pixels[rows.start * zoom : rows.stop * zoom, columns.start * zoom : columns.stop * zoom]
    detail = masks.resized_picture(detail, max(1, DETAIL / max(detail.shape[:2])))
    own = cv2.resize(masks.as_bytes(masks.grown(scraps.labels[box] == label, 1)), detail.shape[1::-1]) > 0
    grey = cv2.cvtColor(detail, cv2.COLOR_RGB2GRAY)
    is_dark = grey <= otsu(grey[own])
    glyph = own & (is_dark if is_dark[masks.edge_of(np.pad(own, 1))[1:-1, 1:-1]].mean() < 0.5 else ~is_dark)
    return glyph[masks.box_about(masks.points_of(glyph), 0)] if glyph.any() else own, detail


def _take_spots(spots: list[Spot], chosen: Chosen, around: Surroundings) -> None:
    def is_free(mark: Mark) -> bool:
        return all(np.linalg.norm(mark.at - end) > BESIDE * around.corridor for end in chosen.known)

    marks = [spot.mark for spot in spots if is_free(spot.mark)]
    starts, goals = ([mark for mark in marks if mark.role == role] for role in ("start", "goal"))
    is_plain = len(starts) == 1 and len(marks) == 1 + len(goals)
    if len(chosen.known) == 2 or not marks or (len(marks) > MOST_SPOTS and not is_plain):
        return
    if len(marks) == 2 and not is_plain:
        if unit(spots[0].tint) @ unit(spots[-1].tint) > 0.95 and len(around.gaps) >= 2:
            return
        first, last = sorted(marks, key=lambda mark: ((mark.role == "goal") - (mark.role == "start"), mark.at.sum()))
        marks = [first._replace(role="start"), last._replace(role="goal")]
        chosen.warnings.append("two spots mark the ends, but not which is the start (--start, --goal)")
    elif len(marks) == 1 and marks[0].role is None:
        marks = [marks[0]._replace(role="start" if chosen.goals else "goal")]
    if not is_plain and len(around.gaps) >= 2 and any(around.gap_beside(mark) is None for mark in marks):
        chosen.doubts.append(("the ends may be the gaps in the outer wall, and not a spot such as that", marks[0].at))
    elif len(marks) > 2 and not is_plain:
        chosen.doubts.append((f"{len(marks)} spots might each be an end; one is", marks[0].at))
    chosen.take(marks)


def _free_gaps(chosen: Chosen, around: Surroundings) -> int:
    used = sum(around.gap_beside(Mark(end, around.corridor)) is not None for end in chosen.known)
    return max(0, len(around.gaps) - used)


def _guess_from(marks: list[Mark], chosen: Chosen, around: Surroundings) -> None:
    """The largest marks that could not be read, in a maze that has too few other ends."""
    free = [mark for mark in marks if all(np.linalg.norm(mark.at - end) > around.corridor for end in chosen.known)]
    missing = 2 - len(chosen.known) - _free_gaps(chosen, around)
    largest = sorted(sorted(free, key=lambda mark: -mark.size)[:missing], key=lambda mark: mark.at.sum())
    roles: list[Role] = ["start"] if chosen.goals else ["goal"] if missing == 1 else ["start", "goal"]
    chosen.take([mark._replace(role=role) for mark, role in zip(largest, roles, strict=False)])
    chosen.doubts += [("an end was guessed from a mark that could not be read", mark.at) for mark in largest]
