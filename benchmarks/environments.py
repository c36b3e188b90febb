"""Steps and resets at 80x60 beside MiniWorld and ViZDoom, and memory over many resets.

MiniWorld needs pyglet 1, so the peers run under the Python named by PEER_PYTHON; benchmarks/run sets that up.
"""

import json
import os
import subprocess
import sys
import time

import numpy as np
from timing import report, resident_mib


def make(name, rooms):
    import gymnasium

    if name == "maze":
        return gymnasium.make("maze.env:Maze-v0", cells=(rooms, rooms), size=(80, 60))
    if name == "miniworld":
        import pyglet

        pyglet.options["headless"] = True
        import miniworld  # noqa: F401

        return gymnasium.make("MiniWorld-Maze-v0", num_rows=rooms, num_cols=rooms)
    from vizdoom import ScreenResolution, gymnasium_wrapper  # noqa: F401

    name = next(name for name in gymnasium.registry if name.startswith("VizdoomMyWayHome-v"))
    return gymnasium.make(name, screen_resolution=ScreenResolution.RES_160X120)


def measure(name, rooms):
    """Random actions for two seconds, and then resets for as long."""
    env = make(name, rooms)
    env.reset(seed=0)
    actions = np.random.default_rng(0).integers(env.action_space.n, size=100_000).tolist()
    for action in actions[:20]:
        env.step(action)
    steps, began = 0, time.perf_counter()
    while time.perf_counter() < began + 2:
        if any(env.step(actions[steps])[2:4]):
            env.reset()
        steps += 1
    resets, began = 0, time.perf_counter()
    while time.perf_counter() < began + 2:
        env.reset()
        resets += 1
    print(json.dumps([steps / 2, (time.perf_counter() - began) / resets * 1e3]))
    env.close()


def measured(name, rooms):
    python = sys.executable if name == "maze" else os.environ["PEER_PYTHON"]
    command = [python, os.path.abspath(__file__), name, str(rooms)]  # noqa: PTH100
    output = subprocess.check_output(command, text=True, cwd=os.environ.get("TMPDIR", "/tmp"))
    return json.loads(output.splitlines()[-1])


def best_of_three(names, rooms):
    """They take turns, so that a slow spell of the machine does not decide it."""
    turns = np.array([[measured(name, rooms) for name in names] for _ in range(3)])
    best = list(zip(turns[..., 0].max(axis=0), turns[..., 1].min(axis=0), strict=True))
    for name, (steps, reset) in zip(names, best, strict=True):
        print(f"{name}, {rooms or 'its own'} rooms a side: {steps:.0f} steps a second, reset in {reset:.1f} ms")
    return best


def memory_over_resets(count):
    with make("maze", 8) as env:
        for index in range(count):
            env.reset(seed=index)
            if index == count // 10:
                early = resident_mib()
        return report(f"memory after {count:,} resets / after a tenth of them", resident_mib() / early, at_most=1.05)


def main():
    met = []
    for rooms, target in ((8, 3), (32, 20)):
        (steps, reset), (their_steps, their_reset) = best_of_three(("maze", "miniworld"), rooms)
        met += [
            report("  steps / MiniWorld's", steps / their_steps, at_least=target),
            report("  reset speed / MiniWorld's", their_reset / reset, at_least=5),
        ]
    best_of_three(("vizdoom",), 0)
    return all([*met, memory_over_resets(int(os.environ.get("RESETS", "10000")))])


if __name__ == "__main__":
    sys.exit(measure(sys.argv[1], int(sys.argv[2])) if sys.argv[1:] else not main())
