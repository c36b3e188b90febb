"""What a move along a wall costs, against one bare four-ray query, and on a mesh 200 times larger."""

import itertools
import sys

import numpy as np
import trimesh
from timing import best_seconds, report

import maze


def hall(pillars):
    floor = trimesh.creation.box(bounds=[(-200, -1, -200), (200, 0, 200)])
    wall = trimesh.creation.box(bounds=[(-200, 0, 0.31), (200, 3, 1)])
    spots = itertools.islice(itertools.product(range(-150, 150, 2), range(-150, -2, 1)), pillars)
    boxes = [trimesh.creation.box(bounds=[(x, 0, z), (x + 0.5, 3, z + 0.5)]) for x, z in spots]
    return trimesh.util.concatenate([floor, wall, *boxes])


def slider(mesh):
    walker = maze.Walker(maze.Collider(mesh), (0, 0, 0))
    steps = itertools.cycle([0.06] * 100 + [-0.06] * 100)  # with the push at the wall, 5 m/s at 60 ticks a second

    def move():
        assert walker.move(next(steps), 0.06) is maze.Collision.Z

    return move


def main():
    small, large = hall(98), hall(19_998)
    origins, directions = np.tile([0.0, 1, 0], (4, 1)), np.array([(1.0, 0, 1), (1, 0, -1), (-1, 0, -1), (-1, 0, 1)])
    seconds = best_seconds(
        {
            "four bare rays": lambda: small.ray.intersects_location(origins, directions, multiple_hits=False),
            "small": slider(small),
            "large": slider(large),
        },
        repeats=400,
    )
    print(
        f"{len(small.faces)} and {len(large.faces)} triangles:", *(f"{k} {v * 1e6:.0f} us;" for k, v in seconds.items())
    )
    return all(
        [
            report("move / four bare rays", seconds["small"] / seconds["four bare rays"], at_most=1.5),
            report("large mesh / small mesh", seconds["large"] / seconds["small"], at_most=1.5),
        ]
    )


if __name__ == "__main__":
    sys.exit(not main())
