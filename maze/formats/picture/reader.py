"""Reads a picture as one tile a pixel, else as a regular grid, else by tracing its walls."""

from dataclasses import replace

import numpy as np
from PIL import Image
from scipy import ndimage

from maze import stages
from maze.arrays import Bools, Floats, Pixels, transform
from maze.errors import MazeError
from maze.formats import limits
from maze.formats.options import Options
from maze.formats.picture import bitmap, cleaning, squaring
from maze.formats.picture.finding import maze_alone
from maze.formats.picture.ink import Ink, separate
from maze.formats.picture.mosaic import checked_against_tiles
from maze.formats.registry import level_of_grid
from maze.formats.source import Source
from maze.level.building.drawing import Drawing, Spots, drawing_level
from maze.level.building.grid import Cell, Grid, grid_level
from maze.level.building.outline import EIGHT, Outline, find_outline, hull, typical_width
from maze.level.geometry import lifted
from maze.level.level import Level

TRACED_CORRIDOR = 22  # pixels
MOST_TRACED_PIXELS = 16_000_000
NOT_A_MAZE = "it does not look like a maze (--wall COLOUR or --invert says what is wall)"


def read(source: Source, options: Options) -> Level:
    return read_image(bitmap.decode(source.data), "picture", options)


def read_image(image: Image.Image, format_: str, options: Options, to_file: Floats | None = None) -> Level:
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
        return level_of_grid(_pixel_grid(ink), format_, options)

    to_file = _resizing(factor) @ (np.eye(4) if to_file is None else to_file)
    unframed = cleaning.without_frames(cleaning.without_grid_lines(ink.walls))
    walls, signs = cleaning.without_clutter(unframed)
    corridor = bitmap.stroke(walls <= 127)
    least_ink = max(0.002 * walls.size, 0.25 * (unframed > 127).sum())
    if corridor > 0.6 * min(walls.shape) or (walls > 127).sum() < least_ink:
        raise MazeError(NOT_A_MAZE)
    green, red = cleaning.spots(ink.green, corridor), cleaning.spots(ink.red, corridor)
    lettered = [[sign.at for sign in signs if sign.role == role] for role in ("start", "goal")]
    starts, goals = green or lettered[0][:1] * (len(lettered[0]) == 1), red or lettered[1] * (len(lettered[1]) <= 4)
    given = [[_moved(np.array(spot), np.linalg.inv(to_file)) for spot in spots] for spots in options.given_ends(2)]
    for spot in (*given[0], *given[1]):
        if not ((spot >= -1) & (spot <= image.size)).all():
            raise MazeError("--start and --goal take a pixel X,Y inside the picture")
    named: dict[str, Spots] = {
        "given": (given[0], given[1]),
        "marked": ([] if given[0] else starts, [] if given[1] else goals),
    }

    walls, to_before = _straightened(walls, corridor)
    named, to_file = _all_moved(named, np.linalg.inv(to_before)), to_before @ to_file
    file_pixels = float(np.linalg.norm(to_file[0, :3]))
    metres = options.scale and options.scale * file_pixels
    if squared := squaring.find_grid(walls > 127):
        level, to_before = _grid_level(squared, named, ink.warnings, format_, replace(options, scale=metres))
    else:
        level, to_before = _traced_level(walls, named, ink.warnings, format_, replace(options, scale=metres))
    level.reading.to_file = level.reading.to_file @ to_before @ to_file
    level.reading.cells = None
    return level


def _is_one_pixel_a_tile(ink: Ink) -> bool:
    crisp = ((ink.walls > 70) & (ink.walls < 185)).mean() < 0.02
    lengths = bitmap.run_lengths(ink.walls <= 127)
    # Grainy strokes have many gaps of one pixel too, but those are little of the floor.
    narrow = (lengths == 1).sum() > max(0.15 * len(lengths), 0.015 * lengths.sum())
    return bool(crisp and (max(ink.walls.shape) <= 32 or narrow))


def _pixel_grid(ink: Ink) -> Grid:
    limits.check_tiles(*ink.walls.shape[::-1])
    solid = ink.walls > 127
    regions, count = ndimage.label(~solid)
    if not solid.any() or (count > 20 and np.bincount(regions.ravel())[1:].max() < 0.1 * (~solid).sum()):
        raise MazeError(NOT_A_MAZE)

    def cells(colour: Bools) -> list[Cell]:
        marked = colour & ~solid
        return [(x, y) for y, x in np.argwhere(marked).tolist()] if marked.sum() <= 4 else []

    return Grid(solid, named={"marked": (cells(ink.green), cells(ink.red))}, warnings=ink.warnings)


def _resizing(factor: float, offset: Floats | float = 0.0) -> Floats:
    """The matrix from pixels `factor` times as large, whose corner lies at an offset, to the original ones."""
    matrix = np.diag([factor, 1.0, factor, 1.0])
    matrix[3, :3:2] = (factor - 1) / 2 + offset
    return matrix


def _moved(pixel: Floats, matrix: Floats) -> Floats:
    return transform(lifted(pixel, 0), matrix)[::2]


def _all_moved(named: dict[str, Spots], matrix: Floats) -> dict[str, Spots]:
    return {
        origin: ([_moved(spot, matrix) for spot in starts], [_moved(spot, matrix) for spot in goals])
        for origin, (starts, goals) in named.items()
    }


def _cropped(walls: Pixels, margin: int) -> tuple[Pixels, Floats]:
    rows, columns = np.flatnonzero((walls > 127).any(axis=1)), np.flatnonzero((walls > 127).any(axis=0))
    if not len(rows):
        raise MazeError(NOT_A_MAZE)
    cropped = np.pad(np.pad(walls, 1)[rows[0] : rows[-1] + 3, columns[0] : columns[-1] + 3], margin)
    return cropped, _resizing(1, np.array([columns[0], rows[0]]) - 1.0 - margin)


def _straightened(walls: Pixels, corridor: float) -> tuple[Pixels, Floats]:
    walls, to_before = _cropped(walls, 2)
    degrees = squaring.skew_degrees(walls) if corridor > 5 else 0
    if not degrees:
        return walls, to_before
    turned = np.asarray(Image.fromarray(walls).rotate(degrees, Image.Resampling.BICUBIC, expand=True))
    sin, cos = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    turn = np.eye(4)
    turn[:3:2, :3:2] = [[cos, sin], [-sin, cos]]
    turn[3, :3:2] = (np.array(walls.shape[::-1]) - 1) / 2 - (np.array(turned.shape[::-1]) - 1) / 2 @ turn[:3:2, :3:2]
    return turned, turn @ to_before


def _grid_level(
    squared: squaring.Squared, named: dict[str, Spots], warnings: list[str], format_: str, options: Options
) -> tuple[Level, Floats]:
    grid, origin, pitch = squared
    limits.check_tiles(*grid.solid.shape[::-1])
    free = ~grid.solid[1::2, 1::2] if grid.rooms else ~grid.solid

    def cell(pixel: Floats) -> Cell:
        """The open cell nearest to a mark, which may be drawn on the outer wall or beside a gap in it."""
        at = (pixel - origin) / pitch
        options = np.argwhere(free)[:, ::-1]
        if (at < -0.7).any() or (at > np.array(grid.cells) - 0.3).any():
            doors = ~grid.solid
            doors[1:-1, 1:-1] = False
            if grid.rooms:
                doors[::2, ::2] = False
            gaps = np.minimum(np.argwhere(doors)[:, ::-1] // (1 + grid.rooms), np.array(grid.cells) - 1)
            options = gaps if len(gaps) else options
        column, row = options[np.linalg.norm(options - at, axis=1).argmin()]
        return int(column), int(row)

    if not free.any():
        raise MazeError(NOT_A_MAZE)
    grid.named = {name: ([*map(cell, starts)], [*map(cell, goals)]) for name, (starts, goals) in named.items()}
    grid.warnings += warnings
    to_pixels = np.diag([pitch[0], 1, pitch[1], 1])
    to_pixels[3, :3:2] = origin
    metres = options.scale and options.scale * float(pitch.mean())
    if metres and not 0.7 <= metres <= 100:
        raise MazeError(f"--scale is the metres a pixel here, and would make each corridor {metres:.3g} m wide")
    return grid_level(grid, format_, metres, options.wall_height), to_pixels


def _traced_level(
    walls: Pixels, named: dict[str, Spots], warnings: list[str], format_: str, options: Options
) -> tuple[Level, Floats]:
    stages.begin("tracing the walls")
    mask = walls > 127
    corridor = typical_width(~mask, hull(mask))
    pieces = np.bincount(ndimage.label(mask, EIGHT)[0].ravel())[1:]
    if corridor < 2.5 or pieces.max() < 0.07 * pieces.sum():
        raise MazeError(NOT_A_MAZE)
    walls, to_before = _cropped(walls, int(1.5 * corridor) + 3)
    zoom = min(TRACED_CORRIDOR / corridor, np.sqrt(MOST_TRACED_PIXELS / walls.size))
    if corridor * zoom < 6:
        raise MazeError("it has too many corridors to trace; save it at one pixel a tile")
    # Thin lines are thickened to a hand's breadth, first of all so that shrinking cannot break them.
    missing = max(0.13 * corridor, 2.6 / zoom) - bitmap.stroke(mask)
    walls = (
        _resized(_thickened(walls, missing), zoom) if zoom < 1 else _thickened(_resized(walls, zoom), missing * zoom)
    )
    field = walls.astype(np.float32) / 255
    field = ndimage.gaussian_filter(field, min(max(0.9, 0.5 * zoom), 0.45 * bitmap.stroke(field > 0.5)))
    to_before = _resizing(1 / zoom) @ to_before

    outline = find_outline(field > 0.5, corridor * zoom)
    _check_is_maze(field > 0.5, outline)
    drawing = Drawing(field, outline, _at_gaps(_all_moved(named, np.linalg.inv(to_before)), outline), list(warnings))
    return drawing_level(drawing, format_, options.scale and options.scale / zoom, options.wall_height), to_before


def _resized(walls: Pixels, zoom: float) -> Pixels:
    width, height = (int(side * zoom) for side in walls.shape[::-1])
    box = (0, 0, min(width / zoom, walls.shape[1]), min(height / zoom, walls.shape[0]))
    return np.asarray(Image.fromarray(walls).resize((width, height), Image.Resampling.BICUBIC, box))


def _thickened(walls: Pixels, by: float) -> Pixels:
    if by < 0.5:
        return walls
    return ((by / 2 + 1 - ndimage.distance_transform_edt(walls < 115)).clip(0, 1) * 255).astype(np.uint8)


def _check_is_maze(walls: Bools, outline: Outline) -> None:
    """A photograph or a page of text has dark parts too, but they do not make a web of corridors."""
    regions, count = ndimage.label(outline.inside & ~walls)
    areas = np.bincount(regions.ravel())[1:]
    if not count or areas.max() < max(0.15 * areas.sum(), 2.5 * outline.corridor**2):
        raise MazeError(NOT_A_MAZE)
    longest = max(max(walls[box].shape) for box in ndimage.find_objects(ndimage.label(walls)[0]))
    if longest < max(2.5 * outline.corridor, 0.3 * np.sqrt(outline.inside.sum())):
        raise MazeError(NOT_A_MAZE)


def _at_gaps(named: dict[str, Spots], outline: Outline) -> dict[str, Spots]:
    """A mark in the margin stands for the gap nearest to it."""

    def placed(spot: Floats) -> Floats:
        column, row = np.rint(spot).astype(int).clip(0, np.array(outline.inside.shape[::-1]) - 1)
        if outline.inside[row, column] or not outline.gaps or not outline.encloses:
            return spot
        return min((gap.middle for gap in outline.gaps), key=lambda middle: float(np.linalg.norm(middle - spot)))

    return {origin: ([*map(placed, starts)], [*map(placed, goals)]) for origin, (starts, goals) in named.items()}
