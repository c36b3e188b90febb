"""Draws the world: patches near to far, then the sky behind them, then whatever glows."""

import math
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

import moderngl
import numpy as np
from pyrr import matrix44

from maze.arrays import XZ, Floats, Point, as_point
from maze.layout.items import Decal, Sign
from maze.level.level import Level
from maze.level.plan import storey_of
from maze.render.camera import Camera
from maze.render.frame import Frame
from maze.render.gl import Context, Program, is_software, packed, release
from maze.render.themes import Theme
from maze.render.world import glows, light_field
from maze.render.world.flicker import lamp_uniforms, waver
from maze.render.world.glows import GlowPainter
from maze.render.world.lamps import Key, patch_at
from maze.render.world.light_field import LightField
from maze.render.world.materials import Materials
from maze.render.world.patches import Patch, Patches
from maze.render.world.sprites import Sprites
from maze.render.world.terrain import Terrain
from maze.render.world.visibility import Seen, Square, seen_from

if TYPE_CHECKING:
    from maze.render.world.plaques import Plaques

FLASHLIGHT = 3.0
WORTH_CULLING = 2.5e6  # square metres times pixels below which hidden walls cost less to draw than to find
RESORT_AFTER = 0.8  # metres moved before triangles are put in order again
CLOSE_UP_METRES, CLOSE_UP_ROWS = 0.65, 300
CARRIED_AT = np.array([0.2, -0.18, 0.0])  # right, up and back from the eye: within the body, so never in a wall


class Scene:
    def __init__(self, context: Context, level: Level, theme: Theme, quality: str) -> None:
        self._context, self._theme, self._quality, self._low = context, theme, quality, quality == "low"
        self._software = is_software(context)
        self._constants = theme.constants(self._low) | {"FIELD_TEXELS": light_field.FIELD_TEXELS}
        red, green, blue = theme.backdrop(self._low)
        self._backdrop = red, green, blue, 1.0
        self._field = LightField(context, theme, per_lamp=not self._low)
        self._glows = GlowPainter(context, self._constants)
        self._sky = Program(context, "screen.vert", "sky.frag", **self._constants) if theme.sky else None
        self._surfaces: dict[tuple[bool, bool], Program] = {}
        self._materials = Materials(context, theme.name, level, quality)
        self.culling, self.patches_drawn = True, 0
        self._enter(level)

    def _enter(self, level: Level) -> None:
        self._level = level
        self.terrain = Terrain(level, roofed=self._theme.sky is None)
        self._patches = Patches(self._context, self.terrain, self._theme, self._field)
        has_sprites = any(isinstance(item, Decal) for item in level.items)
        self._sprites = Sprites(self._context, level.items, self._constants) if has_sprites else None
        self._plaques = self._plaques_for(level)
        self._ends = [
            (at, {patch_at(at[0] + dx, at[2] + dz) for dx in (-1, 1) for dz in (-1, 1)}, own)
            for at, own in glows.at_ends(level, self._theme.sky is not None)
        ]
        self._area = float(np.ptp(level.bounds, axis=0)[XZ].prod())
        self._has_wall_near = lru_cache(maxsize=1)(partial(_has_wall_near, self.terrain))
        self._built_around: list[Square] = []
        self._seen: tuple[Point, Seen] | None = None

    def _plaques_for(self, level: Level) -> "Plaques | None":
        if not any(isinstance(item, Sign) for item in level.items):
            return None
        from maze.render.world.plaques import Plaques  # and with it HarfBuzz, which other levels can do without

        return Plaques(self._context, self._theme.board, self._quality)

    def show(self, level: Level) -> None:
        """Change to another level, keeping the programs and, where they serve, the textures."""
        if any(one.look.textures or one.geometry.has_own_look for one in (self._level, level)):
            self._materials.release()
            self._materials = Materials(self._context, self._theme.name, level, self._quality)
        release(self._patches, self._sprites, self._plaques)
        self._enter(level)

    def draw(self, target: moderngl.Framebuffer, size: tuple[int, int], frame: Frame) -> None:
        camera = frame.camera
        aspect, origin, axes = size[0] / size[1], self._patches.space.origin, camera.axes
        keys = self._visible(camera, size)
        self.patches_drawn = len(keys)
        patches = [self._patches[key] for key in keys]
        local_eye = as_point((camera.eye - origin).tolist())
        shared = {
            "view": packed(camera.view(axes, local_eye)),
            "projection": packed(camera.projection(aspect, self._theme.far)),
            "eye": local_eye,
            "time": frame.snapshot.time % 5000,  # small enough for float32
        }
        target.use()
        target.clear(color=self._backdrop)
        self._draw_surfaces(patches, axes, frame, target.viewport[3], shared)
        self._draw_signs(patches, frame, size, shared)
        in_view = {key[:2] for key in keys}
        shining = self._sprites.draw(in_view, frame, origin, shared) if self._sprites else []

        target.depth_mask = False
        if self._sky:
            self._sky.set(screen_to_world=axes * np.array([*camera.spread(aspect), 1])[:, None], **shared)
            self._sky.cover()
        shining += [*(glow for patch in patches for glow in patch.glows), *frame.glows]
        # Under an open sky, a goal's beam shows over the walls.
        for at, touched, own in self._ends:
            if touched & in_view or (self._sky and math.dist(at, camera.eye) < self._theme.far + 2):
                shining += own
        self._glows.draw(glows.in_front(shining, camera.eye, axes[2].tolist()), origin, shared)
        target.depth_mask = True

    def _draw_surfaces(
        self, patches: list[Patch], axes: Floats, frame: Frame, rows: int, shared: dict[str, Any]
    ) -> None:
        camera, time, progress = frame.camera, frame.snapshot.time, frame.snapshot.progress
        eye, space = camera.eye, self._patches.space
        self._materials.use()
        self._field.use()
        self._context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self._context.depth_func = "<="

        surface = self._lit(frame, axes, shared, plaque=False)
        if self._low:
            surface.set(half_screen_height=rows / 2)
            self._materials.blend_texels(not self._software or self._is_close_up(camera, rows))

        viewpoint = as_point([round(value / RESORT_AFTER) * RESORT_AFTER for value in eye])
        for patch in patches:
            self._set_lamps(surface, patch, frame)
            patch.body.draw(surface, viewpoint)
            for index, height, door in patch.doors:
                if (drop := progress.door_drop(index, time)) < 1:
                    surface.set(world=space.world @ matrix44.create_from_translation([0, -height * drop**2, 0.0]))
                    door.draw(surface, viewpoint)
                    surface.set(world=space.world)

    def _draw_signs(self, patches: list[Patch], frame: Frame, size: tuple[int, int], shared: dict[str, Any]) -> None:
        if self._plaques is None:
            return
        program = self._lit(frame, frame.camera.axes, shared, plaque=True)
        for patch in (patch for patch in patches if patch.signs):
            self._set_lamps(program, patch, frame)
            for sign, body in patch.signs:
                if self._plaques.use(sign, frame.camera, size):
                    body.draw(program, sign.position)

    def _lit(self, frame: Frame, axes: Floats, shared: dict[str, Any], plaque: bool) -> Program:
        """The program for surfaces, or for signs, with this frame's camera and lights."""
        program, space = self._surface_program(frame.flashlight, plaque), self._patches.space
        program.set(world=space.world, normal_matrix=space.normal_matrix, **shared)
        if frame.flashlight:
            program.set(gaze=-axes[2])
        program.set(flashlight=FLASHLIGHT * frame.flashlight)
        if self._low:
            program.set(lamp_flicker=1 + 0.5 * self._flicker(frame) * waver(frame.snapshot.time, 0))
        else:
            ceiling = 99.0 if self._theme.sky else self.terrain.top - self._level.storeys[-1]
            program.set(carried_from_eye=CARRIED_AT @ axes, ceiling_height=ceiling)
        return program

    def _set_lamps(self, program: Program, patch: Patch, frame: Frame) -> None:
        if not self._low and patch.lamps:
            program.set(**lamp_uniforms(patch.lamps, frame.camera.eye, self._flicker(frame), frame.snapshot.time))

    def _flicker(self, frame: Frame) -> float:
        return 0.0 if frame.steady else self._theme.flicker

    def build_ahead(self) -> None:
        """Build one patch that may soon be seen, so that several are not needed in the same frame."""
        near = self._seen[1].keys[:40] if self._seen else []
        if near == self._built_around:
            return
        for column, row in near:
            for right, down in ((0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)):
                for storey in range(len(self._level.storeys)):
                    if (key := (column + right, row + down, storey)) not in self._patches:
                        self._patches[key]
                        return
        self._built_around = near

    def _visible(self, camera: Camera, size: tuple[int, int]) -> list[Key]:
        eye = camera.eye
        if not self.culling:
            squares = seen_from(eye, self.terrain, 1e6, occlusion=False).keys
        else:
            if self._seen is None or self._seen[0] != eye:
                # A first frame always culls, since there each patch that is left out need not be built.
                worth_it = self._seen is None or self._area * size[0] * size[1] > WORTH_CULLING
                self._seen = eye, seen_from(eye, self.terrain, self._theme.far, occlusion=worth_it)
            squares = self._seen[1].ahead(camera.yaw, camera.half_angle(size[0] / size[1]))
        storeys = sorted(
            range(len(self._level.storeys)), key=lambda index: abs(self._level.storeys[index] - camera.feet[1])
        )
        return [(column, row, storey) for storey in storeys for column, row in squares][: light_field.SLOTS]

    def _is_close_up(self, camera: Camera, rows: int) -> bool:
        """Whether a wall is so near that its texels would show as squares."""
        return rows > CLOSE_UP_ROWS and self._has_wall_near(tuple(round(value * 4) / 4 for value in camera.feet))

    def _surface_program(self, flashlight: bool, plaque: bool) -> Program:
        # Software renderers run both sides of a branch, so at `low` the flashlight is a program of its own.
        flashlight &= self._low
        if (flashlight, plaque) not in self._surfaces:
            fragment = "surface_low.frag" if self._low else "surface.frag"
            self._surfaces[flashlight, plaque] = Program(
                self._context, "surface.vert", fragment, FLASHLIGHT=flashlight, PLAQUE=plaque, **self._constants
            )
        return self._surfaces[flashlight, plaque]

    def release(self) -> None:
        release(self._patches, self._field, self._glows, self._sky, self._sprites, self._materials)
        release(self._plaques, *self._surfaces.values())


def _has_wall_near(terrain: Terrain, feet: Point) -> bool:
    return len(terrain.walls(feet[0], feet[2], CLOSE_UP_METRES, int(storey_of(terrain.level, feet[1])))) > 0
