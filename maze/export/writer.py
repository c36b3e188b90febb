"""Picks a writer by the output's suffix, and says what that format drops."""

from collections.abc import Iterable
from pathlib import Path

from maze.errors import MazeError
from maze.files import check_not_input, write_atomically
from maze.level.level import Level
from maze.level.tiles import TileGeometry

SUFFIXES = (".txt", ".toml", ".png", ".svg", ".glb", ".obj", ".stl")
ON_PAPER = (".png", ".svg", ".stl")


def check_suffix(path: Path, suffixes: tuple[str, ...] = SUFFIXES) -> str:
    if (suffix := path.suffix.lower()) not in suffixes:
        raise MazeError(f"{path}: its suffix says what to write, and must be one of {' '.join(suffixes)}")
    return suffix


def write(
    level: Level, path: Path, solution: bool = False, theme: str | None = None, inputs: Iterable[Path] = ()
) -> list[str]:
    """Returns what was dropped."""
    suffix = check_suffix(path)
    try:
        files = _encode(level, path, suffix, solution, theme)
    except MazeError as error:
        raise MazeError(f"{path}: {error}") from None
    for target in files:
        check_not_input(target, [*level.reading.files, *inputs])
    for target, data in files.items():
        write_atomically(target, data)
    thin = isinstance(level.geometry, TileGeometry) and level.geometry.rooms
    dropped = {
        "keys, doors, hazards and pickups": level.items and suffix != ".toml",
        "the thinness of the walls, which become tiles": thin and suffix == ".txt",
        "the storeys above the first": len(level.storeys) > 1 and suffix in ON_PAPER,
        "textures and colours": (level.look.textures or level.geometry.has_own_look) and suffix in (".txt", *ON_PAPER),
        "the start and the goal, unless they are gaps in the outer wall": suffix == ".stl",
        "the solution": solution and suffix not in (".png", ".svg"),
    }
    return [f"{suffix} drops {what}" for what, applies in dropped.items() if applies]


def _encode(level: Level, path: Path, suffix: str, solution: bool, theme: str | None) -> dict[Path, bytes]:
    if suffix in (".txt", ".toml"):
        from maze.export import text

        level.look.theme = theme or level.look.theme
        return {path: text.block(level) if suffix == ".txt" else text.level_file(level, path)}
    if suffix in (".png", ".svg"):
        from maze.export import paper

        return {path: (paper.png if suffix == ".png" else paper.svg)(level, solution)}
    from maze.export import solids

    if suffix == ".obj":
        model, companions = solids.obj(level, theme, path.stem)
        return {path.with_name(name): data for name, data in companions.items()} | {path: model}
    return {path: solids.glb(level, theme) if suffix == ".glb" else solids.stl(level)}
