"""Steps and resets at 80x60 beside MiniWorld and ViZDoom, in one process and in several; and memory.

MiniWorld needs pyglet 1, so the peers run under the Python named by PEER_PYTHON; benchmarks/run sets that up.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from itertools import cycle
from pathlib import Path

import numpy as np
from timing import report, resident_mib

AGENTS = 64
ROUNDS, SECONDS = int(os.environ.get("ROUNDS", "12")), 0.5


def make(name, rooms):
    import gymnasium

    if name == "single":
        return gymnasium.make("maze.env:Maze-v0", cells=rooms)
    if name.startswith("batch"):
        from maze.env import MazeVectorEnv

        training = {"ends": "random", "ticks_per_step": 4, "max_steps": 200} if name == "batch, training" else {}
        return MazeVectorEnv(AGENTS, cells=rooms, **training)
    if name == "miniworld":
        import pyglet

        pyglet.options["headless"] = True
        import miniworld  # noqa: F401

        return gymnasium.make("MiniWorld-Maze-v0", num_rows=rooms, num_cols=rooms)
    from vizdoom import ScreenResolution, gymnasium_wrapper  # noqa: F401

    name = next(name for name in gymnasium.registry if name.startswith("VizdoomMyWayHome-v"))
    return gymnasium.make(name, screen_resolution=ScreenResolution.RES_160X120)


def serve(name, rooms):
    """For each line of input, take random steps or reset for a while, and say how many in how long."""
    env = make(name, rooms)
    agents = getattr(env, "num_envs", 0)
    env.reset(seed=0)
    env.action_space.seed(0)
    actions = cycle([env.action_space.sample() for _ in range(5000)])

    def step():
        ends = env.step(next(actions))[2:4]
        if not agents and any(ends):
            env.reset()

    for _ in range(20):
        step()
    print("=[]", flush=True)
    for line in sys.stdin:
        job, done = {"step": step, "reset": env.reset}[line.strip()], 0
        began, processor = time.perf_counter(), time.process_time()
        while time.perf_counter() < began + SECONDS:
            job()
            done += agents or 1
        peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
        print(f"={[done, time.perf_counter() - began, time.process_time() - processor, peak]}", flush=True)
    env.close()


@contextmanager
def worker(name, rooms, **variables):
    python = os.environ["PEER_PYTHON"] if name in ("miniworld", "vizdoom") else sys.executable
    command, pipe = [python, Path(__file__).resolve(), name, str(rooms)], subprocess.PIPE
    env = os.environ | variables
    with (
        tempfile.TemporaryDirectory() as folder,  # ViZDoom leaves files
        subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=folder, env=env) as process,
    ):
        answer(process)
        yield process


def answer(process):
    return json.loads(next(line for line in process.stdout if line.startswith("="))[1:])


def in_turns(teams, job):
    """For each team of processes: jobs a second, jobs a second of processor time, and peak MiB.

    Teams take short turns, so that a slow spell of the machine hits them alike.
    """
    results = {name: [] for name in teams}
    for _ in range(ROUNDS):
        for name, team in teams.items():
            for process in team:
                print(job, file=process.stdin, flush=True)
            results[name].append([answer(process) for process in team])
    rates = {}
    for name, turns in results.items():
        done, seconds, processor, _ = np.sum(turns, axis=0).T
        rates[name] = (done / seconds).sum(), done.sum() / processor.sum(), np.array(turns)[-1, :, 3].sum()
    return rates


def compare(rates, name, job, target=None):
    (rate, by_processor, _), (theirs, theirs_by_processor, _) = rates[name], rates["miniworld"]
    label = f"{name}: {rate:,.1f} {job}s a second; by processor time {by_processor / theirs_by_processor:.1f}x"
    if target:
        return report(f"{label}; / MiniWorld's", rate / theirs, at_least=target)
    print(f"{label}; / MiniWorld's: {rate / theirs:.2f}x")
    return True


def beside_miniworld(rooms, step_targets, reset_targets):
    print(f"{rooms} rooms a side")
    with ExitStack() as stack:
        teams = {name: [stack.enter_context(worker(name, rooms))] for name in ["miniworld", *step_targets]}
        steps = in_turns(teams, "step")
        resets = in_turns({name: teams[name] for name in ["miniworld", *reset_targets]}, "reset")
    met = [compare(steps, name, "step", step_targets.get(name)) for name in steps]
    met += [compare(resets, name, "reset", reset_targets.get(name)) for name in resets]
    return all([*met, report(f"{AGENTS} agents' peak memory", steps["batch"][2], at_most=700, unit=" MiB")])


def several_processes():
    """With a process for each core, the rasteriser's own threads would only be in the way."""
    with ExitStack() as stack:
        processes = [stack.enter_context(worker("batch", 8, LP_NUM_THREADS="0")) for _ in range(os.cpu_count())]
        rates = in_turns({1: processes[:1], len(processes): processes}, "step")
    for count, (rate, _, mib) in rates.items():
        print(f"{count} x {AGENTS} agents, one thread each: {rate:,.0f} steps a second in {mib:.0f} MiB")


def memory_over_resets(count):
    with make("single", 8) as env:
        for index in range(count):
            env.reset(seed=index)
            if index == count // 10:
                early = resident_mib()
        return report(f"memory after {count:,} resets / after a tenth of them", resident_mib() / early, at_most=1.05)


def main():
    steps = {"single": 4, "batch": 10, "batch, training": None, "vizdoom": None}
    met = [
        beside_miniworld(8, steps, {"single": 8, "vizdoom": None}),
        beside_miniworld(32, {"single": 20, "batch": None}, {"single": 8}),
    ]
    several_processes()
    return all([*met, memory_over_resets(int(os.environ.get("RESETS", "10000")))])


if __name__ == "__main__":
    sys.exit(serve(sys.argv[1], int(sys.argv[2])) if sys.argv[1:] else not main())
