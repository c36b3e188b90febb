"""maze generate"""

import argparse
import secrets
from pathlib import Path
from typing import TYPE_CHECKING

from maze import console
from maze.cli import shared
from maze.cli.progress import waiting
from maze.generate.algorithms import ALGORITHMS

if TYPE_CHECKING:
    from maze.arrays import Floats

SHAPE_NAMES = {"square": "square", "hexagonal": "hexagonal", "hex": "hexagonal", "round": "round", "circle": "round"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cells",
        type=shared.size,
        default=(10, 10),
        metavar="COLSxROWS",
        help="rooms across and down (default: 10x10)",
    )
    parser.add_argument(
        "--algorithm",
        choices=ALGORITHMS,
        default="backtracker",
        help="eller and division need a square grid (default: backtracker)",
    )
    parser.add_argument(
        "--shape",
        default="square",
        metavar="S",
        help="square (default), hexagonal, round, or a picture whose silhouette to fill",
    )
    parser.add_argument(
        "--seed", type=int, metavar="N", help="the same seed gives the same maze (default: a new one, which is printed)"
    )
    parser.add_argument(
        "--braid",
        type=float,
        nargs="?",
        default=0.0,
        const=0.5,
        metavar="SHARE",
        help="open this share of the dead ends, to make loops (0.5 if not given)",
    )
    parser.add_argument(
        "--keys", type=int, nargs="?", default=0, const=1, metavar="N", help="add this many keys, each with its door"
    )
    parser.add_argument(
        "--hazards", type=int, nargs="?", default=0, const=3, metavar="N", help="add this many hazards along the route"
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="write it as `maze convert` would, instead of opening it"
    )
    parser.add_argument("--solution", action="store_true", help="draw the solution in a .png or .svg")
    shared.add_look_flags(parser, window=True)


def run(args: argparse.Namespace) -> int:
    from maze.export import writer
    from maze.generate.recipe import Recipe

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


def _silhouette(path: Path) -> "Floats":
    import numpy as np

    from maze.errors import MazeError
    from maze.formats.picture import bitmap
    from maze.formats.source import Source
    from maze.layout.regions import border

    try:
        image = bitmap.decode(Source(path).data)
    except MazeError as error:
        raise MazeError(f"{path}: {error} (--shape is square, hexagonal, round or a picture)") from None
    image.thumbnail((2500, 2500))
    if image.mode == "RGBA" and (alpha := np.asarray(image)[..., 3]).min() < 128:
        return alpha / 255
    grey = np.asarray(image.convert("L"))
    dark = grey <= bitmap.otsu(grey)
    on_dark = border(dark).mean() > 0.9 and not dark.all()
    return (dark ^ on_dark).astype(float)
