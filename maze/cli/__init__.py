"""The `maze` command. Each subcommand is a module with `configure(parser)` and `run(args)`."""

import argparse
import os
import re
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from types import FrameType

from maze.errors import MazeError

COMMANDS = {
    "play": "walk a maze in a window (the default)",
    "check": "say how a file was read and whether it can be solved",
    "render": "save a picture of the view from the start, or of the plan",
    "generate": "make a new maze, and walk it or save it",
    "convert": "save a maze as text, a level file, a printable picture or a 3D model",
    "replay": "watch, verify, film or plot a recorded run",
    "doctor": "report the GL driver, the display and the ray engine",
}


def main(argv: Sequence[str] | None = None) -> int:
    args = _parse(list(sys.argv[1:] if argv is None else argv))
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a maze's symbols may not exist in the terminal's encoding
            stream.reconfigure(errors="backslashreplace")
    previous = signal.signal(signal.SIGTERM, _terminate)
    try:
        status: int = args.run(args)
        sys.stdout.flush()
    except MazeError as error:
        print(f"maze: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    finally:
        signal.signal(signal.SIGTERM, previous)
    return status


def _terminate(number: int, frame: FrameType | None) -> None:
    raise SystemExit(128 + number)


def _parse(words: list[str]) -> argparse.Namespace:
    if not words or words[0] not in (*COMMANDS, "-h", "--help", "--version"):
        words.insert(0, "play")
    # argparse would take the value in `--up -z` or `--start -3,0,2` for another flag.
    for index in range(len(words) - 1, 0, -1):
        if words[index - 1] in ("--start", "--goal", "--up", "--wall") and re.match(
            r"-([\d.]|[xyzXYZ]$)", words[index]
        ):
            words[index - 1 : index + 1] = [f"{words[index - 1]}={words[index]}"]

    parser = argparse.ArgumentParser(
        prog="maze",
        description="Walk any maze in first person. `maze FILE` is short for `maze play FILE`.",
        epilog="Exit status: 0 fine; 1 no route, the walk failed or the replay differs; 2 bad file or usage.",
    )
    if words[0] == "--version":
        from importlib.metadata import version

        parser.exit(print(f"maze-explorer {version('maze-explorer')}") or 0)
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False
        )
        if name == words[0]:
            command = import_module(f"maze.cli.{name}")
            command.configure(subparser)
            subparser.set_defaults(run=command.run)
    return parser.parse_args(words)
