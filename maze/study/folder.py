"""One participant's folder: a file for each attempt at a trial, and a copy of all that the study was made from."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock, Timeout

from maze.errors import MazeError
from maze.files import cannot_write, relative_to, write_atomically
from maze.formats.source import Source
from maze.formats.text import decode
from maze.runs.recording import read_recording
from maze.study.ordering import schedule
from maze.study.steps import Study, Turn

VERSION = 1
MANIFEST, MATERIALS = "study.json", "materials"
_UNSAFE = re.compile(r"[^\w-]|^(?=(CON|PRN|AUX|NUL|(COM|LPT)[\d¹²³])$).", re.IGNORECASE)  # Windows keeps those names


class Manifest(msgspec.Struct):
    version: int
    participant: str
    dry_run: bool
    blocks: list[str]  # in this participant's order
    files: dict[str, str]  # the SHA-256 of each under materials/, the study file first


class Folder:
    def __init__(self, output: Path, study: Study, participant: str, dry_run: bool) -> None:
        self.path, self.study = output / _file_name(participant), study
        self.schedule = schedule(study, participant)
        files = [Path(os.path.abspath(file)) for file in study.files if file.is_file()]  # noqa: PTH100 (keeps links)
        try:
            self._root = Path(os.path.commonpath([file.parent for file in files]))
        except ValueError:
            raise MazeError(f"{study.files[0]}: its files must all be on one drive") from None
        self._materials = {self._name_of(file): Source(file).data for file in study.files if file.is_file()}
        digests = {name: hashlib.sha256(data).hexdigest() for name, data in self._materials.items()}
        self._manifest = Manifest(VERSION, participant, dry_run, list(self.schedule.blocks), digests)

    def check(self) -> None:
        """That this run may go on from what is there. Nothing is written."""
        if not (self.path / MANIFEST).exists():
            if any(self.path.glob("*.csv")):
                raise MazeError(f"{self.path}: it holds runs but no {MANIFEST}; take another ID or folder")
            return
        then, now = _read_manifest(self.path / MANIFEST), self._manifest
        if then.participant != now.participant:
            raise MazeError(f"{self.path}: it belongs to participant {then.participant}; take another ID")
        if then.dry_run != now.dry_run:
            held = "a dry run" if then.dry_run else "a real participant's data"
            raise MazeError(f"{self.path}: it holds {held}; take another ID or folder")
        if changed := self._changed_since(then):
            original = self.path / MATERIALS / next(iter(then.files), "")
            raise MazeError(
                f"{changed} has changed since {now.participant} began. To go on with the study as it was, "
                f"run {original}; to run it as it is now, take another ID or folder"
            )

    def others_differ(self) -> list[str]:
        """The participants beside this one who were given another version of the study."""
        others = []
        for path in sorted(self.path.parent.glob(f"*/{MANIFEST}")):
            try:
                other = _read_manifest(path)
            except MazeError:
                continue
            if other.dry_run == self._manifest.dry_run and self._changed_since(other):
                others.append(other.participant)
        return others

    def _changed_since(self, then: Manifest) -> str | None:
        """A file's name, if any has. By content, so that a study may be moved or renamed."""
        now = self._manifest.files
        new = [name for name, digest in now.items() if digest not in then.files.values()]
        if not new and list(now.values()) != list(then.files.values()):
            return "one of the study's files"
        return new[0] if new else None

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Made if it is new, and kept from any other process."""
        lock = FileLock(self.path / ".lock", blocking=False)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise MazeError(f"{self.path}: this participant is being run in another window") from None
        except OSError as error:
            raise cannot_write(self.path, error) from None
        try:
            self.check()
            self._keep_materials()
            yield
        finally:
            lock.release()

    def _keep_materials(self) -> None:
        is_new = not (self.path / MANIFEST).exists()
        for name, data in self._materials.items():
            copy = self.path / MATERIALS / name
            if is_new or not copy.exists():
                try:
                    copy.parent.mkdir(parents=True, exist_ok=True)
                except OSError as error:
                    raise cannot_write(copy, error) from None
                write_atomically(copy, data)
        if is_new:
            write_atomically(self.path / MANIFEST, msgspec.json.format(msgspec.json.encode(self._manifest)))

    def remaining(self) -> list[Turn]:
        return [turn for turn in self.schedule.turns if not any(map(_has_ended, self.attempts(turn)))]

    def attempts(self, turn: Turn) -> list[Path]:
        return sorted(self.path.glob(f"{turn.number:03}-*.csv"))

    def next_attempt(self, turn: Turn) -> tuple[Path, dict[str, Any]]:
        """A file that does not exist yet, and the lines that its recording is to have."""
        attempt = next(n for n in count(len(self.attempts(turn)) + 1) if not os.path.lexists(self._file(turn, n)))
        path, trial = self._file(turn, attempt), turn.trial
        return path, {
            "level": relative_to(self.path / MATERIALS / self._name_of(trial.level.provenance.files[0]), path),
            "bundled": None,
            "participant": self._manifest.participant,
            "block": turn.block,
            "trial": turn.number,
            "attempt": attempt,
            "maze": trial.maze,
            "start_at": trial.start_at,
            "target": trial.target,
            "dry_run": self._manifest.dry_run,
        }

    def _file(self, turn: Turn, attempt: int) -> Path:
        again = f".attempt-{attempt}" * (attempt > 1)
        unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", turn.block[:40]))
        block = "-".join(re.findall(r"\w+", unaccented, re.ASCII)) or "trial"
        return self.path / f"{turn.number:03}-{block}{again}.csv"

    def _name_of(self, file: Path) -> str:
        return Path(os.path.relpath(file, self._root)).as_posix()


def _file_name(text: str) -> str:
    """Different for different texts, and never a path."""
    return _UNSAFE.sub(lambda mark: "".join(f"%{byte:02X}" for byte in mark[0].encode()), text)


def _read_manifest(path: Path) -> Manifest:
    try:
        values = msgspec.json.decode(path.read_bytes())
        if isinstance(values, dict) and isinstance(values.get("version"), int) and values["version"] > VERSION:
            raise MazeError(f"{path}: it is from a newer release; upgrade maze-explorer")
        return msgspec.convert(values, Manifest)
    except (OSError, msgspec.MsgspecError) as error:
        raise MazeError(f"{path}: it is damaged, so the study cannot be resumed there ({error})") from None


def _has_ended(path: Path) -> bool:
    try:
        return read_recording(path, decode(Source(path).data)).ending is not None
    except MazeError:
        return False
