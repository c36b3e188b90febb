"""maze play"""

import argparse
from functools import partial
from pathlib import Path

from maze.cli import shared
from maze.console import warn
from maze.layout.layout import RefusedPictureError
from maze.level.level import Level
from maze.loading import load
from maze.resources import bundled_levels


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, nargs="?", metavar="FILE", help="any maze file (default: the first level not yet finished)")
    shared.add_look_flags(parser, window=True)
    add("--autopilot", action="store_true", help="watch it walk to the exit, then close")
    shared.add_recording_flags(parser, "write the run to this file as it goes")
    shared.add_reading_flags(parser)


def run(args: argparse.Namespace) -> int:
    from maze.app.display import has_display
    from maze.app.home import Home
    from maze.app.modes.play import RunOptions
    from maze.app.records import BestTimes

    options, flags = RunOptions(args.autopilot, args.record, args.label), shared.reading_flags(args)
    is_for_a_script = options.is_unattended or any(flags.values())
    args.file = args.file or (bundled_levels()[0] if is_for_a_script else BestTimes(warn).first_unfinished()).path
    result: Level | RefusedPictureError
    try:
        result = shared.load_level(args)
    except RefusedPictureError as error:
        if options.is_unattended or not has_display():
            raise
        warn(str(result := error))
    home = Home(shared.application(args), options)
    home.enter(home.destination(args.file, result, flags), partial(load, args.file, **flags))
    return home.run()
