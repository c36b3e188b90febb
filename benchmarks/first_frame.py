"""From the command to the first frame of a text maze, beside the first release. Needs a clone, for its history."""

import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import mazes
from history import ROOT, extract
from timing import report

from tests.support.desktop import Desktop

FIRST_RELEASE, ROUNDS = "7d3d485", 7
# Ends at the given frame of a window, or else with the command; and says how much processor time it took.
PROGRAM = """
import itertools, os, sys, time

def end():
    print(time.process_time(), flush=True)
    os._exit(0)

def swap(window, shown=itertools.count(1)):
    swap_buffers(window)
    if glfw.get_window_attrib(window, glfw.VISIBLE) and next(shown) == last:
        end()

if last := int(sys.argv.pop(1)):
    import glfw
    swap_buffers, glfw.swap_buffers = glfw.swap_buffers, swap
import maze.cli
assert maze.cli.main() == 0
end()
"""


def timed(tree, words, folder, environment):
    """Seconds by the clock, and of the processors."""
    began, command = time.perf_counter(), [sys.executable, "-c", PROGRAM, *words]
    settings = environment | {"PYTHONPATH": str(tree)}
    done = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return time.perf_counter() - began, float(done.stdout.split()[-1])


def main(folder, desktop):
    old, new = folder / "old", folder / "new"
    extract(FIRST_RELEASE, old)
    for part in ("maze", "shaders", "assets"):
        shutil.copytree(ROOT / part, new / part)
    subprocess.run([sys.executable, "-m", "compileall", "-q", old / "maze", new / "maze"], check=True)  # as pip does
    symbols = [["#" if tile else " " for tile in row] for row in mazes.tiles(10)]
    (folder / "maze.txt").write_text("".join("".join(row) + "\n" for row in symbols))
    environment = desktop.environment | {f"XDG_{kind}_HOME": str(folder) for kind in ("CONFIG", "DATA", "CACHE")}

    def ratio(name, words):
        rounds = [[timed(tree, words, folder, environment) for tree in (old, new)] for _ in range(ROUNDS)]
        (then, then_cpu), (now, now_cpu) = (map(min, zip(*runs, strict=True)) for runs in zip(*rounds, strict=True))
        print(f"{name}: {now:.2f} s against {then:.2f} s; of the processors, {now_cpu:.2f} s against {then_cpu:.2f} s")
        return now / then

    met = [
        report("the window's first frame", ratio("window", ["1", "maze.txt"]), at_most=0.6),
        report("a rendered file", ratio("render", ["0", "render", "maze.txt", "-o", "view.png"]), at_most=0.6),
    ]
    (folder / "maze-explorer").mkdir(exist_ok=True)
    (folder / "maze-explorer/settings.json").write_text('{"version": 1, "steady": true}')
    met.append(report("with reduced motion, at eye level", ratio("no flight", ["1", "maze.txt"]), at_most=0.6))
    print(f"the second frame, from which on one can walk: {ratio('second frame', ['2', 'maze.txt']):.2f}x")
    return all(met)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, closing(Desktop(Path(scratch), screen="1400x900")) as screen:
        sys.exit(not main(Path(scratch), screen))
