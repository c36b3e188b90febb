"""Keeps unsaved work in the user's data folder, where the next start finds it if the program has crashed."""

import json
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock

from maze.editor.draft import Draft
from maze.files import cannot_write, write_atomically

VERSION = 1


class _Kept(msgspec.Struct):
    version: int
    base: str
    document: dict[str, Any]
    original: str
    target: str | None
    on_disk: str


class Keeper:
    """Its file is locked while its program runs, so another window does not take the work for abandoned."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, FileLock(path.with_suffix(".lock"), blocking=False, thread_local=False)

    @classmethod
    def within(cls, folder: Path) -> "Keeper":
        return cls(folder / f"{secrets.token_hex(6)}.json")

    def keep(self, draft: Draft) -> None:
        target = str(draft.target) if draft.target else None
        kept = _Kept(VERSION, str(draft.base), draft.document, draft.original, target, draft.on_disk)
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        except OSError as error:
            raise cannot_write(self._path, error) from None
        write_atomically(self._path, json.dumps(msgspec.structs.asdict(kept), default=str).encode())

    def recover(self) -> Draft | None:
        """None if its program still runs, or if the file is damaged or from a newer release."""
        with suppress(OSError, ValueError, msgspec.ValidationError):
            self._lock.acquire()
            kept = msgspec.convert(json.loads(self._path.read_bytes()), _Kept)
            if kept.version == VERSION:
                draft = Draft(Path(kept.base), kept.document, kept.original, Path(kept.target) if kept.target else None)
                draft.on_disk, draft.saved = kept.on_disk, None
                return draft
        self.leave()
        return None

    def leave(self) -> None:
        self._lock.release(force=True)

    def discard(self) -> None:
        with suppress(OSError):
            self._path.unlink(missing_ok=True)
            self.leave()
            self._path.with_suffix(".lock").unlink(missing_ok=True)


def abandoned(folder: Path) -> tuple[Keeper, Draft] | None:
    """The latest work that no running program has."""
    with suppress(OSError):
        for path in sorted(folder.glob("*.json"), key=lambda path: -path.stat().st_mtime):
            if draft := (keeper := Keeper(path)).recover():
                return keeper, draft
    return None
