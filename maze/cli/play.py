"""maze play"""

import argparse
from functools import partial
from pathlib import Path

from maze.cli import shared
from maze.loading import load


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, nargs="?", metavar="FILE", help="any maze file (default: the first bundled level)")
    shared.add_look_flags(parser, window=True)
    add("--autopilot", action="store_true", help="watch it walk to the exit, then close")
    shared.add_recording_flags(parser, "write the run to this file as it goes")
    shared.add_reading_flags(parser)


def run(args: argparse.Namespace) -> int:
    from maze.app.modes.play import PlayMode

    level = shared.load_level(args)
    opener = partial(load, level.provenance.files[0], **shared.reading_flags(args))
    app = shared.application(level, args)
    return app.run(PlayMode(app, opener, args.autopilot, args.record, args.label))
