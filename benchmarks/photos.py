"""How many simulated photographs give their true route, and what a large one costs. `photos.py COUNT FIRST_SEED`"""

import json
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from timing import measured_run, report

from tests.support.mazes import run
from tests.support.photos import photograph

FIRST_SEED = 6000  # the reader was developed on lower ones


def outcome(seed):
    photo = photograph(seed)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "photo.jpg")).write_bytes(photo.jpeg)
        status, out, _ = run("check", path, "--json")
    found = {"route": [], "sure": False} if status == 2 else json.loads(out)
    if fault := photo.fault(found):
        print(
            f"  seed {seed}, {photo.style['pen']} on {photo.style['paper']}: {fault}, sure {found['sure']}", flush=True
        )
    return "wrong" if fault else "right", "sure" if found["sure"] else "unsure"


def costs():
    """The best of three for a small text maze, and for each of several 12-megapixel photographs without words."""
    styles = [
        ("pencil", "lined", "spots"),
        ("biro", "squared", "gaps"),
        ("marker", "plain", "gaps"),
        ("print", "plain", "arrows"),
        ("chalk", "plain", "spots"),
    ]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(__file__).parent.parent / "examples" / "blocks.txt"]
        for seed, (pen, paper, ends) in enumerate(styles, FIRST_SEED):
            paths.append(Path(folder, f"{pen}.jpg"))
            paths[-1].write_bytes(photograph(seed, (3024, 4032), pen=pen, paper=paper, ends=ends, worksheet=False).jpeg)
        rounds = [[measured_run("check", path) for path in paths] for _ in range(3)]
    return {path.stem: min(runs) for path, runs in zip(paths, zip(*rounds, strict=True), strict=True)}


def main(count=300, first=FIRST_SEED):
    with ProcessPoolExecutor(2) as pool:
        counts = Counter(pool.map(outcome, range(first, first + count)))
    print(", ".join(f"{number} {' and '.join(kind)}" for kind, number in counts.most_common()))
    met = [
        report(
            "the share that is right",
            (counts["right", "sure"] + counts["right", "unsure"]) / count,
            at_least=0.95,
            unit="",
        ),
        report("wrong and sure", counts["wrong", "sure"], at_most=0, unit=""),
    ]
    (_, (text, _)), *photos = costs().items()
    for pen, (seconds, mib) in photos:
        met.append(
            report(f"{pen}, {seconds:.1f} s and {mib:.0f} MiB, over text ({text:.1f} s)", seconds / text, at_most=4)
            and mib < 1024
        )
    return all(met)


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
