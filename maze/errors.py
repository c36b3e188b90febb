from collections.abc import Sequence
from pathlib import Path


class MazeError(Exception):
    """Something that the user can mend. The message names the file, the place, the cause and the way out."""


class UnreadableError(MazeError):
    """`files` are all that were looked for: mending any of them may help."""

    def __init__(self, message: str, files: Sequence[Path] = ()) -> None:
        super().__init__(message)
        self.files = files
