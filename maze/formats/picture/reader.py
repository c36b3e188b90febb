"""Reads a picture as one tile a pixel, else as a regular grid, else by tracing its walls."""

from dataclasses import replace

import numpy as np
from PIL import Image

from maze import stages
from maze.arrays import XZ, Bools, Floats
from maze.errors import MazeError
from maze.formats import limits
from maze.formats.options import Options
from maze.formats.picture import bitmap, cleaning, squaring
from maze.formats.picture.finding import maze_alone
from maze.formats.picture.framing import NOT_A_MAZE, moved, moved_back, resizing, straightened
from maze.formats.picture.ink import Ink, separate
from maze.formats.picture.mosaic import checked_against_tiles
from maze.formats.picture.tracing import traced
from maze.formats.source import Source
from maze.layout.grid import POSTS, Cell, Grid
from maze.layout.layout import Ends, Layout, mapped
from maze.layout.regions import pieces


def read(source: Source, options: Options) -> Layout:
    return read_image(bitmap.decode(source.data), options)


def read_image(image: Image.Image, options: Options, to_file: Floats | None = None) -> Layout:
    """`to_file` is a matrix from the image's pixels, as (x, 0, y), to the coordinates that the user knows."""
    if min(image.size) < 3:
        raise MazeError(f"at {image.width}x{image.height} pixels it is too small to be a maze")
    stages.begin("finding the walls")
    image, factor = bitmap.reduced(bitmap.opaque(image))
    warnings: list[str] = []
    image = bitmap.evenly_lit(maze_alone(image, warnings))
    ink = separate(image, options.wall, options.invert)
    if options.wall is None:
        ink = checked_against_tiles(ink, image, options.invert)
    ink.warnings.extend(warnings)
    if factor == 1 and to_file is None and _is_one_pixel_a_tile(ink):
        return _pixel_grid(ink)

    to_file = resizing(factor) @ (np.eye(4) if to_file is None else to_file)
    unframed = cleaning.without_frames(cleaning.without_grid_lines(ink.walls))
    walls, signs = cleaning.without_clutter(unframed)
    corridor = bitmap.stroke(walls <= 127)
    least_ink = max(0.002 * walls.size, 0.25 * (unframed > 127).sum())
    if corridor > 0.6 * min(walls.shape) or (walls > 127).sum() < least_ink:
        raise MazeError(NOT_A_MAZE)
    green, red = cleaning.spots(ink.green, corridor), cleaning.spots(ink.red, corridor)
    lettered = [[sign.at for sign in signs if sign.role == role] for role in ("start", "goal")]
    starts, goals = green or lettered[0][:1] * (len(lettered[0]) == 1), red or lettered[1] * (len(lettered[1]) <= 4)
    given = [[moved(np.array(spot), np.linalg.inv(to_file)) for spot in spots] for spots in options.given_ends(2)]
    for spot in (*given[0], *given[1]):
        if not ((spot >= -1) & (spot <= image.size)).all():
            raise MazeError("--start and --goal take a pixel X,Y inside the picture")
    ends: Ends = {
        "given": (given[0], given[1]),
        "marked": ([] if given[0] else starts, [] if given[1] else goals),
    }

    walls, to_before = straightened(walls, corridor)
    ends, to_file = moved_back(ends, to_before), to_before @ to_file
    file_pixels = float(np.linalg.norm(to_file[0, :3]))
    metres = options.scale and options.scale * file_pixels
    squared = squaring.find_grid(walls > 127)
    layout = _snapped(squared, ends, metres) if squared else traced(walls, ends, replace(options, scale=metres))
    return replace(layout, to_file=(*layout.to_file, to_file), warnings=ink.warnings)


def _is_one_pixel_a_tile(ink: Ink) -> bool:
    crisp = ((ink.walls > 70) & (ink.walls < 185)).mean() < 0.02
    lengths = bitmap.run_lengths(ink.walls <= 127)
    # Grainy strokes have many gaps of one pixel too, but those are little of the floor.
    narrow = (lengths == 1).sum() > max(0.15 * len(lengths), 0.015 * lengths.sum())
    return bool(crisp and (max(ink.walls.shape) <= 32 or narrow))


def _pixel_grid(ink: Ink) -> Grid:
    limits.check_tiles(*ink.walls.shape[::-1])
    solid = ink.walls > 127
    count, largest = pieces(~solid)
    if not solid.any() or (count > 20 and largest < 0.1):
        raise MazeError(NOT_A_MAZE)

    def cells(colour: Bools) -> list[Cell]:
        marked = colour & ~solid
        return [(x, y) for y, x in np.argwhere(marked).tolist()] if marked.sum() <= 4 else []

    return Grid(solid, ends={"marked": (cells(ink.green), cells(ink.red))}, warnings=ink.warnings)


def _snapped(squared: squaring.Squared, ends: Ends, pixel_metres: float | None) -> Grid:
    grid, origin, pitch = squared
    limits.check_tiles(*grid.solid.shape[::-1])
    free = ~grid.solid_cells

    def cell(pixel: Floats) -> Cell:
        """The open cell nearest to a mark, which may be drawn on the outer wall or beside a gap in it."""
        at = (pixel - origin) / pitch
        choices = np.argwhere(free)[:, ::-1]
        if (at < -0.7).any() or (at > np.array(grid.cells) - 0.3).any():
            doors = ~grid.solid
            doors[1:-1, 1:-1] = False
            if grid.rooms:
                doors[POSTS] = False
            gaps = np.minimum(np.argwhere(doors)[:, ::-1] // (1 + grid.rooms), np.array(grid.cells) - 1)
            choices = gaps if len(gaps) else choices
        column, row = choices[np.linalg.norm(choices - at, axis=1).argmin()]
        return int(column), int(row)

    if not free.any():
        raise MazeError(NOT_A_MAZE)
    to_pixels = np.diag([pitch[0], 1, pitch[1], 1])
    to_pixels[3, XZ] = origin
    metres = pixel_metres and pixel_metres * float(pitch.mean())
    if metres and not 0.7 <= metres <= 100:
        raise MazeError(f"--scale is the metres a pixel here, and would make each corridor {metres:.3g} m wide")
    return replace(grid, ends=mapped(ends, cell), scale=metres, to_file=(to_pixels,))
