"""Frame cost at 1280x720, quality low, with read-back: beside Panda3D, in a small maze beside a huge one, and
with storeys or bridges beside a flat maze. `frames.py layered` measures only the last.
"""

import multiprocessing
import sys
import time

import mazes
import numpy as np
from timing import report, resident_mib

import maze
from maze.generate.recipe import Recipe

SIZE = (1280, 720)
TURN, ROUNDS, WARM_UP = 25, 48, 4
RECIPES = {
    "flat": Recipe((100, 100), seed=1),
    "10 storeys": Recipe((100, 100), seed=1, storeys=10),
    "weave": Recipe((100, 100), seed=1, weave=0.25),
}


def serve(pipe, source, engine, theme, clock):
    """Each view has a process to itself, since the two engines cannot share a GL display."""
    level = RECIPES[source].level() if source in RECIPES else maze.load(source)
    if engine == "panda":
        from peer_panda import PandaView

        view = PandaView(level, SIZE, far=theme or 1000)
    else:
        view = maze.OffscreenView(level, SIZE, engine, theme=theme)
    poses = iter(mazes.run_through(level, TURN * (ROUNDS + WARM_UP)))
    while pipe.recv():
        times = []
        for _ in range(TURN):
            pose, began = next(poses), clock()
            view.render(*pose)
            times.append(clock() - began)
        pipe.send((times, resident_mib()))


def measure(cases, clock=time.perf_counter):
    """The views take turns, so that a slow spell of the machine hits them alike."""
    context, pipes = multiprocessing.get_context("spawn"), {}
    for case in cases:
        pipes[case], theirs = context.Pipe()
        source = case[0] if case[0] in RECIPES else mazes.png(case[0])
        context.Process(target=serve, args=(theirs, source, *case[1:], clock), daemon=True).start()
    turns = {case: [] for case in cases}
    for _ in range(ROUNDS + WARM_UP):
        for case, pipe in pipes.items():
            pipe.send(True)
            turns[case].append(pipe.recv())
    for pipe in pipes.values():
        pipe.send(False)
    return {
        case: (np.concatenate([times for times, _ in own[WARM_UP:]]) * 1e3, [mib for _, mib in own[WARM_UP:]])
        for case, own in turns.items()
    }


def layered(theme):
    """In processor time, which counts the driver's threads and is little swollen by whatever else the machine runs."""
    results = measure([(name, "low", theme) for name in RECIPES], time.process_time)
    times = {name: own for (name, _, _), (own, _) in results.items()}
    for name, own in times.items():
        print(f"{name}, {theme}: mean {own.mean():.1f} ms, median {np.median(own):.1f}, worst {own.max():.0f}")
    ratios = {name: own.mean() / times["flat"].mean() for name, own in times.items() if name != "flat"}
    met = [report(f"{name} / flat, {theme}", ratio, at_most=1.3) for name, ratio in ratios.items()]
    return all(met)


def flat():
    ours = [(rooms, "low", "dungeon") for rooms in (10, 100, 1000)]
    peers = [(rooms, "panda", None) for rooms in (10, 100)]
    results = measure([*ours, *peers, (100, "panda", 42), (10, "low", "garden"), (10, "low", "hall")])
    for (rooms, engine, theme), (times, _) in results.items():
        print(
            f"{2 * rooms + 1} tiles, {engine} {theme or ''}: mean {times.mean():.1f} ms, median {np.median(times):.1f}"
        )
    mean = {case[:2]: results[case][0].mean() for case in (*ours, *peers)}
    times, memory = results[ours[2]]
    return all(
        [
            report("our speed / Panda3D's, 21 tiles", mean[10, "panda"] / mean[10, "low"], at_least=1),
            report("our speed / Panda3D's, 201 tiles", mean[100, "panda"] / mean[100, "low"], at_least=2),
            report("frame in 1000x1000 rooms / in 10x10", mean[1000, "low"] / mean[10, "low"], at_most=1.25),
            report("99th percentile / median, 1000x1000", np.quantile(times, 0.99) / np.median(times), at_most=2),
            report("memory at the end / at the start", memory[-1] / memory[0], at_most=1.05),
        ]
    )


if __name__ == "__main__":
    sys.exit(not all([layered("dungeon"), layered("garden"), "layered" in sys.argv or flat()]))
