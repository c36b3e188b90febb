"""Side-by-side timing. Machines vary twofold from run to run, so only ratios within one run mean anything."""

import subprocess
import sys
import time
from pathlib import Path


def best_seconds(jobs, repeats=1, rounds=9):
    """Each job's best time a call. The jobs take turns, so that a slow spell of the machine hits them alike."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            began = time.perf_counter()
            for _ in range(repeats):
                job()
            best[name] = min(best[name], (time.perf_counter() - began) / repeats)
    return best


def report(label, value, *, at_most=None, at_least=None, unit="x"):
    """Print a figure beside its target, and return whether it is met."""
    met = value <= at_most if at_least is None else value >= at_least
    target = f"at most {at_most}" if at_least is None else f"at least {at_least}"
    print(f"{label}: {value:.2f}{unit} (target: {target}{unit}){'' if met else '  MISSED'}")
    return met


def measured_run(*words):
    """The seconds and the peak MiB of one `maze` command, which must succeed."""
    peak = "print(next(line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line))"
    program = f"import sys, maze.cli; status = maze.cli.main(); {peak}; sys.exit(status)"
    began = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", program, *map(str, words)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-600:] + done.stderr
    return time.perf_counter() - began, int(done.stdout.split()[-1]) / 1024


def resident_mib():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 2**20
