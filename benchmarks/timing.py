"""Side-by-side timing. Machines vary twofold from run to run, so only ratios within one run mean anything."""

import time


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
