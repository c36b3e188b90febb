"""From the command to the first frame, for a maze of 10x10 rooms and one of 1000x1000."""

import sys

import mazes
from timing import measured_run, report


def main():
    runs = {
        rooms: min(
            measured_run("render", mazes.png(rooms), "-o", mazes.png(rooms).with_suffix(".jpg"), "--quality", "low")
            for _ in range(3)
        )
        for rooms in (10, 1000)
    }
    (small, _), (large, mib) = runs.values()
    print(f"first frame: {small:.2f} s for 10x10, {large:.2f} s for 1000x1000")
    return all(
        [
            report("1000x1000", large, at_most=round(max(5, 5 * small), 1), unit=" s"),
            report("its peak memory", mib, at_most=1536, unit=" MiB"),
        ]
    )


if __name__ == "__main__":
    sys.exit(not main())
