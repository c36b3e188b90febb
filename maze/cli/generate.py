"""maze generate"""

import argparse
import secrets
from pathlib import Path

import numpy as np

from maze import console
from maze.arrays import Floats
from maze.cli import shared
from maze.cli.progress import waiting
from maze.errors import MazeError
from maze.export import writer
from maze.formats.picture import bitmap
from maze.formats.source import Source
from maze.generate.algorithms import ALGORITHMS
from maze.generate.recipe import Recipe
from maze.layout.regions import border

SHAPE_NAMES = {"square": "square", "hexagonal": "hexagonal", "hex": "hexagonal", "round": "round", "circle": "round"}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--cells", type=shared.size, default=(10, 10), metavar="COLSxROWS", help="rooms each way (default: 10x10)")
    add("--algorithm", choices=ALGORITHMS, default="backtracker", help="default: backtracker")
    add("--shape", default="square", metavar="S", help="square (default), hexagonal, round, or a picture to fill")
    add("--seed", type=int, metavar="N", help="the same seed gives the same maze (default: a new one, printed)")
    add("--braid", type=float, nargs="?", default=0.0, const=0.5, metavar="SHARE", help="of dead ends to open (0.5)")
    add("--keys", type=int, nargs="?", default=0, const=1, metavar="N", help="add this many keys, each with its door")
    add("--hazards", type=int, nargs="?", default=0, const=3, metavar="N", help="add this many along the route")
    add("-o", "--output", type=Path, metavar="FILE", help="write it as `maze convert` would, instead of opening it")
    add("--solution", action="store_true", help="draw the solution in a .png or .svg")
    shared.add_look_flags(parser, window=True)


def run(args: argparse.Namespace) -> int:
    suffix = writer.check_suffix(args.output) if args.output else None
    picture = None if args.shape in SHAPE_NAMES else Path(args.shape)
    seed = secrets.randbelow(10**6) if args.seed is None else args.seed
    shape, silhouette = SHAPE_NAMES.get(args.shape, "square"), _silhouette(picture) if picture else None
    recipe = Recipe(
        args.cells, args.algorithm, shape, seed, args.braid, args.keys, args.hazards, silhouette, args.theme
    )
    with waiting("generating"):
        level = recipe.level(gates=suffix in writer.ON_PAPER)
        dropped = writer.write(level, args.output, args.solution, inputs=filter(None, [picture])) if suffix else []
    if args.seed is None:
        console.mention(f"maze: seed {seed}")
    for warning in level.warnings + [note for note in dropped if "keys" in note or "solution" in note]:
        console.warn(warning)
    if suffix:
        return 0
    from maze.app.modes.play import PlayMode

    app = shared.application(level, args)
    return app.run(PlayMode(app, recipe.level))


def _silhouette(path: Path) -> Floats:
    from maze.formats.picture import svg  # slow to import

    try:
        source = Source(path)
        image = svg.picture_of(source) if "<svg" in source.head else bitmap.decode(source.data)
    except MazeError as error:
        raise MazeError(f"{path}: {error} (--shape is square, hexagonal, round or a picture)") from None
    image.thumbnail((2500, 2500))
    if image.mode == "RGBA" and (alpha := np.asarray(image)[..., 3]).min() < 128:
        return alpha / 255
    grey = np.asarray(image.convert("L"))
    dark = grey <= bitmap.otsu(grey)
    on_dark = border(dark).mean() > 0.9 and not dark.all()
    return (dark ^ on_dark).astype(float)
