"""Casts the rays of many bodies together, each at its own collider, and finds just what `Collider.probe` would.

All the arithmetic is done once, on arrays with a row for each pair of a position and a part. Only Embree's search
of each part's own scene is left to a loop.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import trimesh

from maze.arrays import Floats, Point
from maze.collision import rays
from maze.collision.collider import Collider
from maze.collision.contact import Contact
from maze.collision.engines import Embree
from maze.collision.part import Part, to_planes

FEWEST = 3  # rows; fewer are cast sooner one by one


class Probe(NamedTuple):
    collider: Collider
    positions: list[Point]
    step: float


def cast_ahead(probes: Iterable[Probe]) -> None:
    """Leaves each collider with the answer to its next probe."""
    by_bundle: dict[int, list[tuple[Probe, list[Part]]]] = {}
    for probe in probes:
        parts = probe.collider.parts_at(probe.positions)
        if parts and all(type(part.engine) is Embree for part in parts):
            by_bundle.setdefault(len(rays.bundle(probe.step).reach), []).append((probe, parts))
    for group in by_bundle.values():
        if len(group) >= FEWEST:
            _answer(group, rays.bundle(group[0][0].step))


def _answer(group: list[tuple[Probe, list[Part]]], bundle: rays.Rays) -> None:
    # Of two faces that are equally near, a collider takes its last part's, and otherwise the earliest's.
    pairs = [(at, part) for probe, parts in group for at in probe.positions for part in (parts[-1], *parts[:-1])]
    origins = np.array([at for at, _ in pairs])[:, None] + bundle.origins
    distances, normals = _cast([part for _, part in pairs], origins, bundle.directions)
    row = 0
    for probe, parts in group:
        contacts = []
        for position in probe.positions:
            for other in range(row + 1, row + len(parts)):
                nearer = distances[other] < distances[row]
                distances[row, nearer], normals[row, nearer] = distances[other, nearer], normals[other, nearer]
            contacts.append(Contact(position, bundle, distances[row], normals[row]))
            row += len(parts)
        probe.collider.cast_ahead = probe.positions, probe.step, contacts


def _cast(parts: list[Part], origins: Floats, directions: Floats) -> tuple[Floats, Floats]:
    """`Part.cast` for each part, with its own row of origins."""
    turns, shifts = np.array([part.turn for part in parts]), np.array([part.shift for part in parts])
    scenes = [part.engine.scene for part in parts]  # type: ignore[union-attr]
    corners, scales = np.array([scene.origin for scene in scenes]), np.array([scene.scale for scene in scenes])
    # Rounded as trimesh rounds them, so that a ray that grazes an edge meets the same face.
    model_origins = (origins @ turns + shifts[:, None]).astype(np.float32)
    starts = ((model_origins - corners[:, None]) * scales[:, None, None]).astype(np.float32)
    model_directions = (directions @ turns).astype(np.float32).reshape(-1, 3)
    ways = trimesh.util.unitize(model_directions).astype(np.float32).reshape(starts.shape)

    faces = [scene.scene.run(*row) for scene, *row in zip(scenes, starts, ways, strict=True)]
    planes = np.array([part.planes.take(met, axis=0) for part, met in zip(parts, faces, strict=True)])
    normals, offsets = planes[..., :3], planes[..., 3]
    return to_planes(origins, directions, normals, offsets), normals
