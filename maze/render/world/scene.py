"""Draws the world: patches near to far, then the sky behind them, then whatever glows."""

import math
from functools import lru_cache, partial

import moderngl
import numpy as np

from maze.arrays import XZ, Point, as_point
from maze.layout.items import Decal
from maze.level.level import Level
from maze.level.plan import storey_of
from maze.render.camera import Camera
from maze.render.frame import Frame, Glow
from maze.render.gl import Context, Program, packed, release
from maze.render.themes import Theme
from maze.render.world import glows, light_field
from maze.render.world.glows import GlowPainter
from maze.render.world.lamps import Key, crossing, patch_at
from maze.render.world.light_field import LightField
from maze.render.world.patches import Patches
from maze.render.world.sprites import Sprites
from maze.render.world.surfaces import SurfacePainter
from maze.render.world.terrain import Terrain
from maze.render.world.visibility import Seen, Sight

WORTH_CULLING = 2.5e6  # square metres times pixels below which hidden walls cost less to draw than to find
BESIDE = ((0, 0), (1, 0), (0, 1), (-1, 0), (0, -1))


class Scene:
    def __init__(self, context: Context, level: Level, theme: Theme, quality: str) -> None:
        self._context, self._theme, low = context, theme, quality == "low"
        self._constants = theme.constants(low) | {"FIELD_TEXELS": light_field.FIELD_TEXELS}
        red, green, blue = theme.backdrop(low)
        self._backdrop = red, green, blue, 1.0
        self._field = LightField(context, theme, per_lamp=not low)
        self._glows = GlowPainter(context, self._constants)
        self._sky = Program(context, "screen.vert", "sky.frag", **self._constants) if theme.sky else None
        self.culling, self.patches_drawn = True, 0
        self._enter(level)
        self._surfaces = SurfacePainter(context, self.terrain, theme, quality, self._constants)

    def _enter(self, level: Level) -> None:
        self.terrain = Terrain(level, roofed=self._theme.sky is None)
        self._sight = Sight(self.terrain, self._theme.far)
        self._patches = Patches(self._context, self.terrain, self._theme, self._field)
        has_sprites = any(isinstance(item, Decal) for item in level.items)
        self._sprites = Sprites(self._context, level, self._constants) if has_sprites else None
        self._ends = [
            (at, _patches_round(level, at), own)
            for at, own in glows.at_ends(level, self.terrain.ceilings, self._theme.sky is not None)
        ]
        self._area = float(np.ptp(level.bounds, axis=0)[XZ].prod())
        self._in_range_of = lru_cache(maxsize=1)(partial(_in_range_of, self._sight))
        self._built_around: list[Key] = []
        self._seen: tuple[Point, Seen] | None = None

    def show(self, level: Level) -> None:
        """Change to another level, keeping the programs and, where they serve, the textures."""
        release(self._patches, self._sprites)
        self._enter(level)
        self._surfaces.show(self.terrain)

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
        self._field.use()
        self._surfaces.draw(patches, axes, frame, target.viewport[3], shared)
        self._surfaces.draw_signs(patches, frame, size, shared)
        shining = self._sprites.draw(keys, frame, origin, shared) if self._sprites else []

        target.depth_mask = False
        if self._sky:
            self._sky.set(screen_to_world=axes * np.array([*camera.spread(aspect), 1])[:, None], **shared)
            self._sky.cover()
        shining += [*(glow for patch in patches for glow in patch.glows), *frame.glows, *self._at_ends(camera, keys)]
        self._glows.draw(glows.in_front(shining, camera.eye, axes[2].tolist()), origin, shared)
        target.depth_mask = True

    def _at_ends(self, camera: Camera, keys: list[Key]) -> list[Glow]:
        """Under an open sky, a goal's beam shows over the walls."""
        return [
            glow
            for at, touched, own in self._ends
            if not touched.isdisjoint(keys) or (self._sky and math.dist(at, camera.eye) < self._theme.far + 2)
            for glow in own
        ]

    def build_ahead(self) -> None:
        """Build one patch that may soon be seen, so that several are not needed in the same frame."""
        near = self._soon_seen()
        if near == self._built_around:
            return
        for key in near:
            if key not in self._patches:
                self._patches[key]
                return
        self._built_around = near

    def _soon_seen(self) -> list[Key]:
        """From the top of a bridge in the open, all that is within range comes into view at once."""
        if self._seen is None:
            return []
        (x, _, z), seen = self._seen
        if self._sky and self.terrain.level.is_layered and len(self.terrain.level.storeys) == 1:
            return self._in_range_of(patch_at(x, z))
        return [
            (column + right, row + down, storey) for column, row, storey in seen.keys[:40] for right, down in BESIDE
        ]

    def _visible(self, camera: Camera, size: tuple[int, int]) -> list[Key]:
        eye = camera.eye
        if not self.culling:
            return Sight(self.terrain, 1e6).in_range(eye).keys[: light_field.SLOTS]
        if self._seen is None or self._seen[0] != eye:
            # A first frame always culls, since there each patch that is left out need not be built.
            is_small = len(self.terrain.level.storeys) == 1 and self._area * size[0] * size[1] <= WORTH_CULLING
            self._seen = eye, self._sight.in_range(eye) if self._seen and is_small else self._sight.seen_from(eye)
        return self._seen[1].ahead(camera.yaw, camera.half_angle(size[0] / size[1]))[: light_field.SLOTS]

    def release(self) -> None:
        release(self._patches, self._field, self._glows, self._sky, self._sprites, self._surfaces)


def _in_range_of(sight: Sight, square: tuple[int, int]) -> list[Key]:
    x, z = crossing(square[0] + 0.5, square[1] + 0.5)
    return sight.in_range((x, 0, z)).keys


def _patches_round(level: Level, at: Point) -> set[Key]:
    storey = int(storey_of(level, at[1]))
    return {(*patch_at(at[0] + right, at[2] + down), storey) for right in (-1, 1) for down in (-1, 1)}
