"""Applies the flags that mean the same for every grid, and builds the level."""

from maze.errors import MazeError
from maze.formats.options import Options
from maze.level.building.grid import Grid, grid_level
from maze.level.level import Level


def level_of_grid(grid: Grid, format_name: str, options: Options) -> Level:
    given = options.given_cells()
    for origin, ends in grid.named.items():  # a flag is also the way past a mark that the file has wrong
        grid.named[origin] = [] if given[0] else ends[0], [] if given[1] else ends[1]
    grid.named["given"] = given
    if options.scale is not None and not 0.7 <= options.scale <= 100:
        raise MazeError(
            f"--scale is the metres a cell here, from 0.7 (which a body just fits) to 100, not {options.scale:g}"
        )
    return grid_level(grid, format_name, options.scale, options.wall_height)
