class MazeError(Exception):
    """Something that the user can mend. The message names the file, the place, the cause and the way out."""
