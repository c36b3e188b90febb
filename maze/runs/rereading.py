"""Carries a run over to a picture that is now read differently, by way of the picture's own pixels."""

from dataclasses import replace

import msgspec
import numpy as np

from maze.arrays import Floats, as_point, project
from maze.game.snapshot import Pose
from maze.level.level import Level
from maze.runs.recording import Recording

READ_DIFFERENTLY = "the picture is now read differently"
ALIKE = 0.001  # metres


def has_same_walls(one: Level, other: Level) -> bool:
    """And the same ends, in the same places."""
    places = [np.array([*level.bounds, level.start, *level.goals]) for level in (one, other)]
    return places[0].shape == places[1].shape and bool(np.abs(places[0] - places[1]).max() < ALIKE)


def carried_over(recording: Recording, level: Level) -> Recording | None:
    """None if it was made in this very reading."""
    about = recording.about
    if about.to_picture is None or about.start is None or not level.layout.backdrop:
        return None
    to_now = np.reshape(about.to_picture, (4, 4)) @ np.linalg.inv(level.space.from_world)

    def moved(points: Floats) -> Floats:
        return project(points, to_now) * (1, 0, 1)

    ends, todays = np.array([about.start, *(about.goals or [])]), np.array([level.start, *level.goals])
    if ends.shape == todays.shape and max(np.abs(moved(ends) - ends).max(), np.abs(todays - ends).max()) < ALIKE:
        return None
    yaws = np.array([pose.yaw for pose in recording.poses])
    feet = np.reshape([pose.position for pose in recording.poses], (-1, 3))
    ahead = moved(feet - 0.1 * np.stack([np.sin(yaws), 0 * yaws, np.cos(yaws)], axis=1)) - moved(feet)
    yaws = np.arctan2(-ahead[:, 0], -ahead[:, 2])
    poses = [
        Pose(as_point(at), float(yaw), pose.pitch)
        for at, yaw, pose in zip(moved(feet), yaws, recording.poses, strict=True)
    ]
    start, *goals = map(as_point, moved(ends))
    about = msgspec.structs.replace(about, start=start, goals=goals)
    return replace(recording, about=about, poses=poses, positions=moved(recording.positions))
