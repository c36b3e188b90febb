"""maze study"""

import argparse
import sys
import unicodedata
from pathlib import Path

from maze import console
from maze.cli import shared
from maze.cli.progress import waiting
from maze.runs.view import View
from maze.study.dry_run import rehearse
from maze.study.folder import Folder
from maze.study.ordering import number_in
from maze.study.reading import read_study
from maze.study.steps import Turn

LONGEST_ID = 60


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("study", type=Path, metavar="STUDY.toml", help="the study file")
    add("--participant", type=_participant, required=True, metavar="ID", help="such as P01; it decides the order")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="each participant gets a folder in it")
    add("--dry-run", action="store_true", help="let the autopilot do the whole study, with no window")
    shared.add_look_flags(parser, window=True)
    parser.set_defaults(effect="none")  # whatever a player has chosen on this computer
    parser.epilog = "Ctrl+P (Cmd+P on a Mac) pauses, skips a trial or stops. The same command resumes."


def run(args: argparse.Namespace) -> int:
    with waiting(f"reading {args.study.name}"):
        study = read_study(args.study)
    for warning in study.warnings:
        console.warn(warning)
    if study.order == "latin" and number_in(args.participant) is None:
        console.warn("this ID has no number; a Latin square is balanced only over numbered IDs, such as P01, P02")
    folder = Folder(args.output, study, args.participant, args.dry_run)
    folder.check()
    if others := folder.others_differ():
        console.warn(f"the study or its mazes have changed since {others[-1]} was run")
    total = len(folder.schedule.turns)
    trials = f"{total} trial{'s' * (total > 1)}"
    if not (turns := folder.remaining()):
        _say(f"{args.participant} has already done all {trials}, in {folder.path}; nothing was changed")
        return 0
    _say(f"{args.participant}: {trials}, in the order {', '.join(folder.schedule.blocks)}")
    if len(turns) < total or folder.attempts(turns[0]):
        kept = "".join(f"; the unfinished {path.name} is kept" for path in folder.attempts(turns[0]))
        _say(f"Resuming at trial {turns[0].number}{kept}")
    status = _dry_run(folder, args) if args.dry_run else _in_window(folder, args)
    if turns := folder.remaining():
        _say(f"Stopped before the end of trial {turns[0].number} of {total}. The same command resumes there.")
    else:
        _say(f"Done: {trials} in {folder.path}")
    return status


def _dry_run(folder: Folder, args: argparse.Namespace) -> int:
    given_up: list[Turn] = []
    with folder.opened():
        for turn in folder.remaining():
            theme = args.theme or turn.trial.level.look.theme
            ending, seconds = rehearse(folder, turn, View(theme, args.quality, args.effect, folder.study.fov))
            outcome = " ".join(ending).strip()
            _say(f"{turn.number:4}  {turn.block}, {turn.trial.maze}: {outcome}, after {seconds:.1f} s")
            given_up += [turn] * (ending.what == "skip")
    for turn in given_up:
        console.warn(f"trial {turn.number}: the autopilot could not finish {turn.trial.maze}; walk it yourself")
    return int(bool(given_up))


def _in_window(folder: Folder, args: argparse.Namespace) -> int:
    from maze.app.modes.study.conductor import Conductor

    app = shared.application(args)  # first, so that no folder is left behind if there can be no window
    with folder.opened():
        return Conductor(app, folder).run()


def _participant(text: str) -> str:
    name = unicodedata.normalize("NFC", text.strip())
    if not (0 < len(name) <= LONGEST_ID and name.isprintable()):
        raise argparse.ArgumentTypeError(f"an ID is 1 to {LONGEST_ID} printable characters, such as P01")
    return name


def _say(text: str) -> None:
    console.mention(text, sys.stdout)
