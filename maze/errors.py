from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path


class MazeError(Exception):
    """Something that the user can mend. The message names the file, the place, the cause and the way out."""


class UnreadableError(MazeError):
    """`files` are all that were looked for: mending any of them may help."""

    def __init__(self, message: str, files: Sequence[Path] = ()) -> None:
        super().__init__(message)
        self.files = files


@contextmanager
def located(where: object) -> Iterator[None]:
    """Puts a file or a place in front of any MazeError's message."""
    try:
        yield
    except MazeError as error:
        error.args = (f"{where}: {error}",)
        raise


def unforeseen(error: Exception) -> MazeError:
    """For work beside the window, where no fault may end the program."""
    return error if isinstance(error, MazeError) else MazeError(f"that failed ({type(error).__name__}: {error})")
