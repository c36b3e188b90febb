"""Our own prints of several storeys say what they are, so that none is walked as if one floor were all of it."""

from maze.errors import MazeError
from maze.formats.options import Options

DESCRIPTION = "Plans of the storeys of one maze, joined by stairs or lifts"  # as plain bytes in a PDF, an SVG or a PNG


def check_is_one_floor(data: bytes, options: Options) -> None:
    if DESCRIPTION.encode() in data and not (options.insist or options.is_guided):
        raise MazeError(
            "it shows the plans of several storeys, and stairs are not read from pictures; "
            "open the maze that it was printed from, or write that as a .toml"
        )
