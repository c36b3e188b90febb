"""Reads a draft just as its file would be read, but remembers the maze that it names, which may be slow to read."""

import threading
from dataclasses import replace
from pathlib import Path

from cachetools import LRUCache

from maze.formats import level_file, registry
from maze.formats.level_items import Table
from maze.formats.options import Options
from maze.formats.source import Source
from maze.layout.layout import Layout

KEPT = 4  # readings


class Reader:
    def __init__(self) -> None:
        self._kept = LRUCache[tuple[bytes, Options], tuple[Layout, dict[Path, bytes]]](KEPT)
        self._lock = threading.RLock()  # a draft may be saved while it is being solved

    def layout(self, source: Source, document: Table) -> Layout:
        """`source` is the draft's, and afterwards knows every file that was read."""
        with self._lock:
            return level_file.layout_of(source, document, Options(), self._read)

    def _read(self, source: Source, options: Options) -> Layout:
        """What was read without insisting is read the same with it."""
        keys = [(source.data, replace(options, insist=False)), (source.data, options)]
        if (key := next((key for key in keys if key in self._kept), keys[-1])) not in self._kept:
            self._kept[key] = registry.read(source, options), dict(source.read)
        layout, files = self._kept[key]
        source.read.update(files)
        return layout
