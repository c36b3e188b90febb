"""Recognises a file by its content and hands it to its reader."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from maze.errors import MazeError, UnreadableError
from maze.formats.grid import cub3d, json_maze, lineart, matrix, movingai, wallbits
from maze.formats.grid.finishing import level_of_grid
from maze.formats.options import Options
from maze.formats.source import Source
from maze.formats.text import is_binary
from maze.level.building.grid import Grid
from maze.level.level import Level

Test = Callable[[Source], object]


class Format(NamedTuple):
    name: str
    recognise: Test
    reader: str  # module.function, imported when needed: some readers are slow to import
    suffixes: str = ""  # for a better error when such a file is too damaged to be recognised

    def read(self, source: Source, options: Options) -> Grid | Level:
        module, _, function = self.reader.rpartition(".")
        return getattr(import_module(f"maze.formats.{module}"), function)(source, options)


def _magic(pattern: bytes) -> Test:
    return lambda source: re.match(pattern, source.data[:64], re.S)


def _head(pattern: str) -> Test:
    return lambda source: re.search(pattern, source.head, re.M)


def _xml(tag: str) -> Test:
    return lambda source: source.head.startswith(("<", "```")) and re.search(rf"<(\w+:)?{tag}[\s>]", source.head)


def _json_with(*keys: bytes) -> Test:
    return lambda source: source.head.startswith("{") and all(_holds(source, b'"%s"' % key) for key in keys)


def _holds(source: Source, word: bytes) -> bool:
    return word in source.data or word.decode().encode("utf-16-le")[:-1] in source.data


def _is_stl(source: Source) -> bool:
    count = int.from_bytes(source.data[80:84], "little")
    exact = count > 0 and len(source.data) == 84 + 50 * count
    return exact or bool(re.match(r"solid\b.*\s+facet\b", source.head, re.I))


def _is_obj(source: Source) -> bool:
    vertex = r"^[ \t]*v[ \t]+\S+[ \t]+\S*\d\S*[ \t]+\S*\d"
    return bool(re.search(vertex, source.head, re.M) or re.search(vertex.encode(), source.data[:400_000], re.M))


_SIGNED = (
    Format(
        "picture",
        _magic(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*|P[1-6]\s+[#\d]"),
        "picture.reader.read",
    ),
    Format("npy", _magic(rb"\x93NUMPY"), "grid.matrix.read_npy", ".npy"),
    Format("glb", _magic(rb"glTF"), "model.reader.read_glb", ".glb"),
    Format(
        "3mf", lambda source: source.data[:2] == b"PK" and b".model" in source.data, "model.reader.read_3mf", ".3mf"
    ),
    Format("ply", _magic(rb"(\xef\xbb\xbf)?ply\s"), "model.reader.read_ply", ".ply"),
    Format("off", _magic(rb"C?N?OFF\s+[#\d]"), "model.reader.read_off", ".off"),
    Format("stl", _is_stl, "model.reader.read_stl", ".stl"),
    Format("maz", wallbits.is_maz, "grid.wallbits.read_maz", ".maz"),
)
_WRITTEN = (
    Format(
        "level", _head(r"""^[ \t]*(version[ \t]*=[ \t]*\d|(map|source)[ \t]*=[ \t]*["'])"""), "level_file.read", ".toml"
    ),
    Format("svg", _xml("svg"), "picture.svg.read", ".svg"),
    Format("dae", _xml("COLLADA"), "model.reader.read_dae", ".dae"),
    Format(
        "tiled",
        lambda source: _xml("map")(source) or _json_with(b"layers", b"tilewidth")(source),
        "grid.tiled.read",
        ".tmx .tmj",
    ),
    Format("gltf", _json_with(b"asset", b"accessors"), "model.reader.read_gltf", ".gltf"),
    Format("obj", _is_obj, "model.reader.read_obj", ".obj"),
    Format("json", json_maze.recognise, "grid.json_maze.read", ".json"),
    Format("movingai", movingai.is_map, "grid.movingai.read_map"),
    Format("scenario", movingai.is_scenario, "grid.movingai.read_scenario", ".scen"),
    Format("cub3d", cub3d.recognise, "grid.cub3d.read"),
    Format("pyamaze", wallbits.is_pyamaze, "grid.wallbits.read_pyamaze"),
    Format("num", wallbits.is_num, "grid.wallbits.read_num", ".num"),
)
_DRAWN = (
    Format("hex", wallbits.is_hex, "grid.wallbits.read_hex"),
    Format("csv", matrix.delimiter, "grid.matrix.read_table"),
    Format("lineart", lineart.recognise, "grid.lineart.read"),
    Format("block", lambda source: True, "grid.block.read"),
)
FORMATS = {format_.name: format_ for format_ in (*_SIGNED, *_WRITTEN, *_DRAWN)}
_ALIASES = {"tsv": "csv", "toml": "level", "tmx": "tiled", "text": "block"} | dict.fromkeys(
    ("png", "jpg", "jpeg", "gif", "bmp", "webp", "image"), "picture"
)
_TWO_KINDS_OF_TILE = ("picture", "svg", "npy", "tiled", "json", "movingai", "scenario", "csv", "block")
_ONLY_FOR = {
    "wall": (*_TWO_KINDS_OF_TILE, "cub3d"),
    "invert": _TWO_KINDS_OF_TILE,
    "up": ("glb", "gltf", "3mf", "ply", "off", "stl", "dae", "obj"),
}
_UNREADABLE = {
    rb"%PDF|%!PS": "it is a PDF or PostScript document; export the page as PNG or SVG",
    rb"....ftyp(hei|mif|avif)": "it is a HEIC or AVIF picture; export it as PNG or JPEG",
    rb"BLENDER|Kaydara FBX|; FBX|ISO-10303": "it is a Blender, FBX or STEP model; export it as GLB, OBJ or STL",
}


def load(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    wall: str | None = None,
    invert: bool = False,
    start: Sequence[float] | None = None,
    goal: Sequence[float] | Sequence[Sequence[float]] | None = None,
    up: str | None = None,
    scale: float | None = None,
) -> Level:
    """Read any maze file. The keywords are the command line's reading flags; `goal` may list several.

    Raises MazeError if it cannot be read.
    """
    flags = {"format": format, "wall": wall, "invert": invert, "start": start, "goal": goal, "up": up, "scale": scale}
    files: dict[Path, bytes] = {}
    try:
        options, source = Options.checked(flags), Source(Path(path), read=files)
        level = read_level(source, options)
    except MazeError as error:
        raise UnreadableError(f"{path}: {error}", list(files)) from None
    except MemoryError:
        raise MazeError(f"{path}: there is not enough memory to read it") from None
    level.reading.files, level.reading.digest, level.reading.flags = list(source.read), source.digest, options.stated()
    return level


def read_level(source: Source, options: Options) -> Level:
    format_ = recognise(source, options.format)
    result = format_.read(source, options)
    level = level_of_grid(result, format_.name, options) if isinstance(result, Grid) else result
    for flag, heeded_by in _ONLY_FOR.items():
        if getattr(options, flag) and format_.name not in (*heeded_by, "level"):
            level.warnings.append(f"--{flag} has no effect on the format {format_.name}")
    level.reading.origin = level.reading.origin or (source.path, replace(options, reserved=frozenset()).stated())
    level.name = level.name or source.path.stem
    return level


def read_text_grid(source: Source, options: Options) -> Grid:
    """Read a maze drawn in a string within another file."""
    grid = next(format_ for format_ in _DRAWN if format_.recognise(source)).read(source, options)
    assert isinstance(grid, Grid)
    return grid


def recognise(source: Source, name: str | None = None) -> Format:
    if not source.data.strip():
        raise MazeError("the file is empty")
    if name is not None:
        if (format_ := FORMATS.get(_ALIASES.get(name.lower(), name.lower()))) is None:
            raise MazeError(f"--format {name} is not one of {', '.join(sorted(FORMATS))}")
        return format_
    for signature, advice in _UNREADABLE.items():
        if _magic(signature)(source) and not _is_stl(source):  # whose first 80 bytes may say anything
            raise MazeError(advice)
    binary = is_binary(source.head)
    suffix = source.path.suffix.lower()
    hinted = next((format_ for format_ in FORMATS.values() if suffix in format_.suffixes.split()), None)
    for format_ in _SIGNED if binary else FORMATS.values():
        if format_.recognise(source) and not (format_.name == "block" and hinted and not _looks_drawn(source)):
            return format_
    if hinted is None:
        raise MazeError("this kind of file cannot be read; save a spreadsheet as CSV, a picture as PNG, a model as GLB")
    return hinted


def _looks_drawn(source: Source) -> bool:
    return len(set(source.head)) < 24 and source.head.count("\n") > 1
