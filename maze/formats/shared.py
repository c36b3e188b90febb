"""A copy to share: a ZIP file that holds a level file and, beside it, every file that it needs."""

from collections.abc import Callable
from dataclasses import replace

from maze.formats.options import Options
from maze.formats.source import Source
from maze.layout.layout import Layout

LEVEL = "maze-level.toml"


def read(source: Source, options: Options, read_level_file: Callable[[Source, Options], Layout]) -> Layout:
    layout = read_level_file(Source(source.path / LEVEL, read=source.read), options)
    return replace(layout, provenance=layout.provenance._replace(format="shared"))
