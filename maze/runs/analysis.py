"""What a recorded run comes to."""

from typing import Any

import numpy as np

from maze.arrays import XZ, Floats, length_of
from maze.collision.verdict import Collision
from maze.game.command import TICK
from maze.game.game import is_within_reach
from maze.level.level import Level
from maze.runs.recording import Recording

ROUNDING = 1e-4  # more than a written position has lost
LONGEST_STRIDE = 0.5  # a longer jump in one tick is a hazard sending the player back


def trails(level: Level, recording: Recording) -> list[Floats]:
    path = np.vstack([recording.about.start or level.start, recording.positions])
    return np.split(path, np.flatnonzero(np.linalg.norm(np.diff(path[:, XZ], axis=0), axis=1) > LONGEST_STRIDE) + 1)


def summary(level: Level, recording: Recording) -> dict[str, Any]:
    distance = sum(length_of(trail) for trail in trails(level, recording))
    touching = np.array([verdict is not Collision.NONE for verdict in recording.collisions], int)
    goals = recording.about.goals or level.goals
    if recording.about.version < 3:
        reach = level.rules.goal_radius + ROUNDING
        finished = any(is_within_reach(pose.position, goal, reach) for pose in recording.poses[-1:] for goal in goals)
    else:
        finished = any(event.what == "finish" for _, event in recording.events)
    shortest = level.route_length
    return {
        "label": recording.about.label,
        "started": recording.about.started,
        "finished": finished,
        "time": round(len(recording.commands) * TICK, 3),
        "distance": round(distance, 3),
        "shortest": round(shortest, 3) if len(level.route_line) else None,
        "efficiency": round(min(1.0, shortest / distance), 4) if finished and distance and shortest else None,
        "wall_contacts": int((np.diff(touching, prepend=0) == 1).sum()),
        "wall_seconds": round(int(touching.sum()) * TICK, 3),
        "warnings": recording.warnings,
    }
