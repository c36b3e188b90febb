"""Edits to walls of any shape: strokes of a round pen, or of a wider rubber."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from maze.arrays import XZ, Floats
from maze.errors import MazeError
from maze.layout.drawing import Drawing
from maze.layout.edits.edit import WIDTHS, Edit, distance_to, entries_near, segments
from maze.layout.layout import mapped
from maze.layout.outline import find_outline

MOST_PIXELS = 20_000_000
SOFTNESS = 2.0  # pixels over which a stroke's edge fades, so that it is traced smoothly


def edited_drawing(drawing: Drawing, edits: Sequence[Edit]) -> Drawing:
    if any(edit.kind not in WIDTHS for edit in edits):
        raise MazeError("this maze is no grid, so its edits are wall, open and clear")
    drawn = [drawing.from_file(edit.on_plan) for edit in edits if edit.kind == "wall"]
    drawing = _with_room_for(drawing, np.concatenate(drawn)) if drawn else drawing
    walls, corridor = drawing.walls.copy(), drawing.outline.corridor
    for edit in edits:
        radius = WIDTHS[edit.kind] * corridor / 2
        for start, end in segments(drawing.from_file(edit.on_plan)):
            box, pixels = entries_near(start, end, radius + SOFTNESS, walls.shape)
            cover = (0.5 + (radius - distance_to(pixels, start, end)) / SOFTNESS).clip(0, 1)
            walls[box] = np.maximum(walls[box], cover) if edit.kind == "wall" else np.minimum(walls[box], 1 - cover)
    if not (walls > 0.5).any():
        raise MazeError("no wall is left")
    return replace(drawing, walls=walls, outline=find_outline(walls > 0.5, corridor))


def _with_room_for(drawing: Drawing, pixels: Floats) -> Drawing:
    """The bitmap was cropped to the walls that were read, and a missed one may lie beyond it."""
    size, margin = np.array(drawing.walls.shape[::-1]), drawing.outline.corridor
    before = np.ceil(margin - pixels.min(axis=0)).clip(0)
    after = np.ceil(pixels.max(axis=0) + margin - size).clip(0)
    if not (size + before + after).prod() <= MOST_PIXELS:
        raise MazeError("a wall lies far outside the maze")
    shift = np.eye(4)
    shift[3, XZ] = -before
    return replace(
        drawing,
        walls=np.pad(drawing.walls, np.stack([before, after], axis=1)[::-1].astype(int)),
        ends=mapped(drawing.ends, lambda end: end + before),
        to_file=(shift, *drawing.to_file),
    )
