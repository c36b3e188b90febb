"""Lays mazes and their answers out on pages, in millimetres."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from maze.arrays import XZ, Floats
from maze.errors import MazeError
from maze.export.centrelines import centrelines, has_rooms
from maze.export.outline import corridor_width, wall_outline
from maze.export.page import notes
from maze.export.page.marks import marks
from maze.export.page.notes import Row, height_of
from maze.export.page.shapes import BLACK, GREY, Area, Lines, Shape, Text, placed
from maze.level.level import Level

MARGIN, GAP = 16.0, 9.0
TITLE_SIZE = 7.5
NARROWEST, WIDEST = 0.5, 24.0  # corridors
PEN = 0.075  # of a corridor
MOST_ABOVE, MOST_BELOW = 0.22, 0.3  # the shares of a page that words may take; the rest go overleaf
WORTH_TURNING = 1.3  # how much larger a maze must come out on a page that lies on its side
INSTRUCTION = "Find the way from S to E."


class Page(NamedTuple):
    size: Floats
    shapes: list[Shape]


class Plan(NamedTuple):
    """A maze's walls, in world metres."""

    level: Level
    walls: Shape
    corridor: float
    low: Floats
    high: Floats

    @classmethod
    def of(cls, level: Level) -> "Plan":
        corridor = corridor_width(level)
        if level.is_grid:
            corridor *= 1 if has_rooms(level) else 2  # a line leaves half its tile to the floor on either side
            segments = centrelines(level)
            walls: Shape = Lines(segments, BLACK, PEN * corridor)
            points = segments.reshape(-1, 2)
        else:
            area = Area.of(wall_outline(level), BLACK)
            walls, points = area, np.concatenate([np.empty((0, 2)), *area.rings])
        ends = np.array([level.start, *level.goals])[:, XZ]
        points = np.concatenate([points, ends - corridor / 3, ends + corridor / 3])
        return cls(level, walls, corridor, points.min(axis=0), points.max(axis=0))

    def scale_within(self, box: Floats) -> float:
        return min(float((box / (self.high - self.low)).min()), WIDEST / self.corridor)


def booklet(levels: Sequence[Level], paper: tuple[float, float], answers: bool) -> list[Page]:
    """The answers come last, so that they can be kept back."""
    plans = [Plan.of(level) for level in levels]
    pages = [page for plan in plans for page in _puzzle(plan, _turned(paper, plan))]
    if answers:
        pages += [_answer(plan, _turned(paper, plan)) for plan in plans]
    if len(levels) > 1:
        for number, page in enumerate(pages, 1):
            foot = page.size * (0.5, 1) - (0, 0.6 * MARGIN)
            page.shapes.append(Text.of(foot, str(number), notes.SMALL_SIZE, GREY).centred())
    return pages


def _turned(paper: tuple[float, float], plan: Plan) -> Floats:
    upright = np.array(paper)
    standing, lying = (plan.scale_within(size - 2 * MARGIN) for size in (upright, upright[::-1]))
    if max(standing, lying) * plan.corridor < NARROWEST:
        raise MazeError(f"on one page its corridors would be under {NARROWEST} mm wide; write a .png or .svg")
    return upright[::-1] if lying > WORTH_TURNING * standing else upright


def _puzzle(plan: Plan, size: Floats) -> list[Page]:
    level, (width, height) = plan.level, size - 2 * MARGIN
    intro = notes.centred(level.intro, width) or notes.centred(INSTRUCTION, width, colour=GREY)
    above, more_above = notes.split(notes.centred(level.name, width, TITLE_SIZE) + intro, MOST_ABOVE * height)
    below, more_below = notes.split(notes.legend(level, width) + notes.signs(level, width), MOST_BELOW * height)
    pages, overleaf = [_page(plan, size, above, below, solution=False)], more_above + more_below
    while overleaf:
        rows, overleaf = notes.split(overleaf, height)
        pages.append(Page(size, notes.stacked(rows, MARGIN, MARGIN)))
    return pages


def _answer(plan: Plan, size: Floats) -> Page:
    level, (width, height) = plan.level, size - 2 * MARGIN
    verdict = "Answer" if len(level.route_line) else "Answer: there is no way through."
    title, _ = notes.split(notes.centred(level.name, width, TITLE_SIZE), MOST_ABOVE * height)
    return _page(plan, size, title + notes.centred(verdict, width), [], solution=True)


def _page(plan: Plan, size: Floats, above: list[Row], below: list[Row], solution: bool) -> Page:
    """The maze is as large as the words leave room for, and a little above the middle of that room."""
    top, span = MARGIN + height_of(above) + GAP, plan.high - plan.low
    box = size - (2 * MARGIN, top + (GAP + height_of(below) if below else 0) + MARGIN)
    scale = plan.scale_within(box)
    corner = (MARGIN, top) + (box - span * scale) * (0.5, 0.3)
    maze = placed([plan.walls, *marks(plan.level, plan.corridor, solution)], corner - plan.low * scale, scale)
    words = notes.stacked(above, MARGIN, MARGIN) + notes.stacked(below, MARGIN, corner[1] + span[1] * scale + GAP)
    return Page(size, maze + words)
