"""A copy to share: a ZIP file that holds a level file and, beside it, every file that it needs."""

from dataclasses import replace

from maze.formats import level_file
from maze.formats.options import Options
from maze.formats.source import Source
from maze.layout.layout import Layout

LEVEL = "maze-level.toml"


def read(source: Source, options: Options, read_any: level_file.Reader) -> Layout:
    layout = level_file.read(Source(source.path / LEVEL, read=source.read), options, read_any)
    return replace(layout, provenance=layout.provenance._replace(format="shared"))
