"""Shapes in well-known text (WKT), in metres."""

import re

import numpy as np
import shapely

from maze.errors import MazeError

FARTHEST = 5000  # metres from the origin


def shape_of(key: str, text: str, kinds: str) -> shapely.Geometry:
    """`kinds` is a regular expression for the first word."""
    is_of_kind = re.fullmatch(rf"\s*{kinds}(\s+EMPTY\s*|[-+\d\s.,()e]+)", text)
    shape = shapely.from_wkt(text, on_invalid="ignore") if is_of_kind else None
    if shape is None or not (np.abs(shapely.get_coordinates(shape)) <= FARTHEST).all() or not shape.is_valid:
        raise MazeError(f"{key} must be a valid {kinds.rpartition('?')[2]} in WKT, within {FARTHEST} m of 0 0")
    return shape
