"""maze convert"""

import argparse
from pathlib import Path

from maze import console
from maze.choices import THEMES
from maze.cli import shared
from maze.cli.progress import waiting
from maze.export import writer


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="IN", help="any maze file")
    parser.add_argument("output", type=Path, metavar="OUT", help=".txt, .toml, .png, .svg, .glb, .obj or .stl")
    parser.add_argument("--solution", action="store_true", help="draw the solution in a .png or .svg")
    parser.add_argument("--theme", choices=THEMES, help="whose textures a .glb or .obj gets, or a .toml names")
    shared.add_reading_flags(parser)


def run(args: argparse.Namespace) -> int:
    writer.check_suffix(args.output)
    level = shared.load_level(args)
    with waiting(f"writing {args.output.name}"):
        dropped = writer.write(level, args.output, args.solution, args.theme)
    for note in dropped:
        console.warn(note)
    return 0
