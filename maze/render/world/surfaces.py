"""Draws what is lit: the patches' walls and floors, their doors and their signs."""

from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

import moderngl
import numpy as np

from maze.arrays import Floats, Point, as_point
from maze.layout.items import Sign
from maze.level.level import Level
from maze.level.plan import storey_of
from maze.navigation.layered import LayeredGraph
from maze.render.camera import Camera
from maze.render.frame import Frame
from maze.render.gl import Context, Program, is_software, release
from maze.render.themes import Theme
from maze.render.world.bodies import RESORT_AFTER, Space
from maze.render.world.flicker import lamp_uniforms, waver
from maze.render.world.materials import Materials
from maze.render.world.patches import Patch
from maze.render.world.terrain import Terrain

if TYPE_CHECKING:
    from maze.render.world.plaques import Plaques

FLASHLIGHT = 3.0
CLOSE_UP_METRES, CLOSE_UP_ROWS = 0.65, 300
FADING, WOVEN_FADING = 0.105, 0.04  # at `low`; on a bridge one stands beside the upper part of a wall
CARRIED_AT = np.array([0.2, -0.18, 0.0])  # right, up and back from the eye: within the body, so never in a wall


class SurfacePainter:
    def __init__(
        self, context: Context, terrain: Terrain, theme: Theme, quality: str, constants: dict[str, Any]
    ) -> None:
        self._context, self._theme, self._quality, self._low = context, theme, quality, quality == "low"
        self._software, self._constants = is_software(context), constants
        self._programs: dict[tuple[bool, bool], Program] = {}
        self._materials = Materials(context, theme.name, terrain.level, quality)
        self._enter(terrain)

    def _enter(self, terrain: Terrain) -> None:
        self._terrain, self._space, graph = terrain, Space(terrain), terrain.level.graph
        self._plaques = self._plaques_for(terrain.level)
        self._fading = WOVEN_FADING if isinstance(graph, LayeredGraph) and graph.measures.woven else FADING
        self._has_wall_near = lru_cache(maxsize=1)(partial(_has_wall_near, terrain))

    def _plaques_for(self, level: Level) -> "Plaques | None":
        if not any(isinstance(item, Sign) for item in level.items):
            return None
        from maze.render.world.plaques import Plaques  # and with it HarfBuzz, which other levels can do without

        return Plaques(self._context, self._theme.board, self._quality)

    def show(self, terrain: Terrain) -> None:
        if any(one.look.textures or one.geometry.has_own_look for one in (self._terrain.level, terrain.level)):
            self._materials.release()
            self._materials = Materials(self._context, self._theme.name, terrain.level, self._quality)
        release(self._plaques)
        self._enter(terrain)

    def draw(self, patches: list[Patch], axes: Floats, frame: Frame, rows: int, shared: dict[str, Any]) -> None:
        camera, time, progress = frame.camera, frame.snapshot.time, frame.snapshot.progress
        self._materials.use()
        self._context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self._context.depth_func = "<="

        surface = self._lit(frame, axes, shared, plaque=False)
        if self._low:
            surface.set(half_screen_height=rows / 2)
            self._materials.blend_texels(not self._software or self._is_close_up(camera, rows))

        viewpoint = _viewpoint(camera)
        for patch in patches:
            self._set_lamps(surface, patch, frame)
            patch.body.draw(surface, viewpoint)
            for index, door in patch.doors:
                if (drop := progress.door_drop(index, time)) < 1:
                    door.draw(surface, viewpoint, drop)

    def draw_signs(self, patches: list[Patch], frame: Frame, size: tuple[int, int], shared: dict[str, Any]) -> None:
        if self._plaques is None:
            return
        program = self._lit(frame, frame.camera.axes, shared, plaque=True)
        for patch in (patch for patch in patches if patch.signs):
            self._set_lamps(program, patch, frame)
            for sign, body in patch.signs:
                if self._plaques.use(sign, frame.camera, size):
                    body.draw(program, _viewpoint(frame.camera))

    def _lit(self, frame: Frame, axes: Floats, shared: dict[str, Any], plaque: bool) -> Program:
        """The program for surfaces, or for signs, with this frame's camera and lights."""
        program, space = self._surface_program(frame.flashlight, plaque), self._space
        program.set(world=space.world, normal_matrix=space.normal_matrix, **shared)
        if frame.flashlight:
            program.set(gaze=-axes[2])
        program.set(flashlight=FLASHLIGHT * frame.flashlight)
        if self._low:
            program.set(
                fading=self._fading, lamp_flicker=1 + 0.5 * self._flicker(frame) * waver(frame.snapshot.time, 0)
            )
        else:
            ceiling = 99.0 if self._theme.sky else self._terrain.top - self._terrain.level.storeys[-1]
            program.set(carried_from_eye=CARRIED_AT @ axes, ceiling_height=ceiling)
        return program

    def _set_lamps(self, program: Program, patch: Patch, frame: Frame) -> None:
        if not self._low and patch.lamps:
            program.set(**lamp_uniforms(patch.lamps, frame.camera.eye, self._flicker(frame), frame.snapshot.time))

    def _flicker(self, frame: Frame) -> float:
        return 0.0 if frame.steady else self._theme.flicker

    def _is_close_up(self, camera: Camera, rows: int) -> bool:
        """Whether a wall is so near that its texels would show as squares."""
        return rows > CLOSE_UP_ROWS and self._has_wall_near(tuple(round(value * 4) / 4 for value in camera.feet))

    def _surface_program(self, flashlight: bool, plaque: bool) -> Program:
        # Software renderers run both sides of a branch, so at `low` the flashlight is a program of its own.
        flashlight &= self._low
        if (flashlight, plaque) not in self._programs:
            fragment = "surface_low.frag" if self._low else "surface.frag"
            self._programs[flashlight, plaque] = Program(
                self._context, "surface.vert", fragment, FLASHLIGHT=flashlight, PLAQUE=plaque, **self._constants
            )
        return self._programs[flashlight, plaque]

    def release(self) -> None:
        release(self._materials, self._plaques, *self._programs.values())


def _viewpoint(camera: Camera) -> Point:
    return as_point([round(value / RESORT_AFTER) * RESORT_AFTER for value in camera.eye])


def _has_wall_near(terrain: Terrain, feet: Point) -> bool:
    return len(terrain.walls(feet[0], feet[2], CLOSE_UP_METRES, int(storey_of(terrain.level, feet[1])))) > 0
