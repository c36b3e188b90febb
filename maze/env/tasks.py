"""The named tasks. Scores are published against them, so a change to one needs a new version in its name."""

from typing import Any

HELD_OUT_SEEDS = range(1_000_000_000, 1_000_000_100)  # for `reset`; train on any others

_EVERY_TASK = {"ends": "random", "size": (64, 48), "ticks_per_step": 8}
TASKS: dict[str, dict[str, Any]] = {
    "MazeExitSmall-v0": _EVERY_TASK | {"cells": (3, 3), "max_steps": 100},
    "MazeExit-v0": _EVERY_TASK | {"cells": (6, 6), "max_steps": 500},
    "MazeKeys-v0": _EVERY_TASK | {"cells": (6, 6), "keys": 2, "max_steps": 1000},
    "MazeMemory-v0": _EVERY_TASK | {"cells": (5, 5), "braid": 0.5, "targets": 3, "max_steps": 1000},
}
