"""Keeps a draft's preview up to date from another thread, so that drawing never waits for it."""

import threading

from maze.editor.draft import Draft
from maze.editor.preview import Preview, failed, previews
from maze.errors import unforeseen
from maze.formats.level_items import Table


class Solver:
    def __init__(self, draft: Draft, first: Preview | None = None) -> None:
        self.preview = first or Preview()
        self._draft = draft
        self._wanted: tuple[Table, int] | None = None
        self._done: tuple[Table, int] | None = None
        self._lock, self._is_working = threading.Lock(), False

    @property
    def is_busy(self) -> bool:
        return self._done is not self._wanted

    def follow(self, storey: int = 0) -> None:
        """Call it whenever the draft may have changed. States that are already past are skipped."""
        with self._lock:
            if self._wanted is None or self._wanted[0] is not self._draft.document or self._wanted[1] != storey:
                self._wanted = self._draft.document, storey
            if self.is_busy and not self._is_working:
                self._is_working = True
                threading.Thread(target=self._work, daemon=True).start()

    def _next(self) -> tuple[Table, int] | None:
        with self._lock:
            self._is_working = self.is_busy
            return self._wanted if self._is_working else None

    def _work(self) -> None:
        while wanted := self._next():
            try:
                for preview in previews(self._draft, *wanted, self.preview):
                    self.preview = preview
                    if wanted is not self._wanted:
                        break
            except Exception as error:  # a fault in a reader must not cost the work in progress
                self.preview = failed(self.preview, unforeseen(error))
            self._done = wanted
