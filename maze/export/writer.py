"""Picks a writer by the output's suffix, and says what that format drops."""

import os
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path

from maze import console
from maze.errors import MazeError, located
from maze.files import check_not_input, save
from maze.layout.grid import Grid
from maze.level.level import Level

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
    check_not_input(path, [*level.provenance.files, *inputs])
    with located(path):
        files = _encode(level, path, suffix, solution, theme)
    for target, data in files.items():
        save(target, data)
    thin = isinstance(level.layout, Grid) and level.layout.rooms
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

        return {path: text.block(level) if suffix == ".txt" else text.level_file(level, path, theme)}
    if suffix in (".png", ".svg"):
        from maze.export import paper

        return {path: (paper.png if suffix == ".png" else paper.svg)(level, solution)}
    from maze.export import solids

    if suffix != ".obj":
        return {path: solids.glb(level, theme) if suffix == ".glb" else solids.stl(level)}
    # The user has not named the model's companions, so they take names under which nothing else would be lost.
    for stem in chain([path.stem], (f"{path.stem}-{number}" for number in count(2))):
        model, named = solids.obj(level, theme, stem)
        companions = {path.with_name(name): data for name, data in named.items()}
        taken = [file for file in companions if os.path.lexists(file)]
        if all(file.is_file() and file.read_bytes() == companions[file] for file in taken):
            break
    if stem != path.stem:
        console.warn(f"other files have the usual names, so {path.name} goes with {', '.join(named)}")
    return {file: data for file, data in companions.items() if file not in taken} | {path: model}
