"""Draws the world: patches near to far, then the sky behind them, then whatever glows."""

import math
from dataclasses import dataclass, field
from typing import Any

import moderngl
import numpy as np

from maze.arrays import Point
from maze.level.level import Level
from maze.render import atlas, glows, light_field, materials
from maze.render.camera import Camera
from maze.render.gl import Context, Program
from maze.render.glows import Glow, GlowPainter
from maze.render.lamps import Key, Lamp
from maze.render.light_field import LightField
from maze.render.materials import Materials
from maze.render.patches import Patches
from maze.render.terrain import Terrain
from maze.render.themes import Theme
from maze.render.visibility import Seen, seen_from

FLASHLIGHT = 3.0
CARRIED_AT = np.array([0.2, -0.18, 0.0])  # right, up and back from the eye: within the body, so never in a wall
LOW_LAMP_SHARE = 0.55  # baked lamplight has no angle of incidence, so it gets the average


@dataclass
class Moment:
    """What changes from frame to frame, other than the camera."""

    time: float = 0.0
    flashlight: bool = False
    steady: bool = False  # no flicker
    glows: list[Glow] = field(default_factory=list)


class Scene:
    def __init__(self, context: Context, level: Level, theme: Theme, quality: str) -> None:
        self._context, self._theme, self._quality, self._low = context, theme, quality, quality == "low"
        self._field = LightField(context, theme, per_lamp=not self._low)
        self._glows = GlowPainter(context, self._low)
        self._sky = Program(context, "screen.vert", "sky.frag", LOW=self._low) if theme.sky else None
        self._surfaces: dict[bool, Program] = {}
        self._materials = Materials(context, theme.name, level, quality)
        self._fixed: dict[str, Any] = {
            "colour_maps": materials.COLOUR_UNIT,
            "relief_maps": materials.RELIEF_UNIT,
            "light_field": light_field.LIGHT_UNIT,
            "lamp_field": light_field.LAMP_UNIT,
            "cloud_layer": atlas.CEILING,
            "ambient": theme.ambient,
            "carried_colour": theme.carried,
            "sun_direction": theme.sun_direction,
            "sun_colour": theme.sun,
            "sky_colour": theme.sky,
            "fog_colour": theme.fog,
            "fog_reach": theme.far**-2,
        }
        for program in filter(None, (self._sky, self._glows.program)):
            program.set(**self._fixed)
        self.culling = True
        self._enter(level)

    def _enter(self, level: Level) -> None:
        self._level = level
        self._terrain = Terrain(level, roofed=self._theme.sky is None)
        self._patches = Patches(self._context, self._terrain, self._theme, self._field)
        self._ends = glows.at_ends(level, self._theme.sky is not None)
        self._seen: tuple[Point, Seen] | None = None
        self._glows.forget()

    def show(self, level: Level) -> None:
        """Change to another level, keeping the programs and, where they serve, the textures."""
        if any(one.look.textures or one.geometry.has_own_look for one in (self._level, level)):
            self._materials.release()
            self._materials = Materials(self._context, self._theme.name, level, self._quality)
        self._patches.release()
        self._enter(level)

    def draw(self, target: moderngl.Framebuffer, size: tuple[int, int], camera: Camera, moment: Moment) -> None:
        aspect, eye, space = size[0] / size[1], camera.eye, self._patches.space
        patches = [self._patches[key] for key in self._visible(camera, aspect)]
        axes, local_eye = camera.axes, tuple(eye - space.origin)
        shared = {
            "view": camera.view(space.origin),
            "projection": camera.projection(aspect, self._theme.far),
            "eye": local_eye,
            "time": moment.time % 5000,
        }
        target.use()
        target.clear(*self._backdrop(), 1.0)
        self._materials.use()
        self._field.use()
        self._context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self._context.depth_func = "<="

        flicker = 0.0 if moment.steady else self._theme.flicker
        surface = self._surface_program(moment.flashlight)
        surface.set(world=space.world, normal_matrix=space.normal_matrix, gaze=tuple(-axes[2]), **shared)
        if self._low:
            strength = LOW_LAMP_SHARE * (1 + 0.5 * flicker * _waver(moment.time, 0))
            surface.set(lamp_colour=tuple(part * strength for part in self._theme.lamp))
        else:
            ceiling = 99.0 if self._theme.sky else self._terrain.top - self._level.storeys[-1]
            surface.set(carried_from_eye=CARRIED_AT @ axes, ceiling_height=ceiling)
        surface.set(flashlight=FLASHLIGHT * moment.flashlight)
        for patch in patches:
            if not self._low and patch.lamps:
                _set_lamps(surface, patch.lamps, eye, flicker, moment.time)
            patch.draw(surface, eye)

        target.depth_mask = False
        if self._sky:
            self._sky.set(screen_to_world=axes * np.array([*camera.spread(aspect), 1])[:, None], **shared)
            self._sky.cover()
        shining = [glow for patch in patches for glow in patch.glows] + moment.glows
        shining += [glow for at, own in self._ends if math.dist(at, eye) < self._theme.far + 2 for glow in own]
        self._context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        self._glows.program.set(**shared)
        self._glows.draw(shining, space.origin)
        target.depth_mask = True

    def build_ahead(self) -> None:
        """Build one patch that may soon be seen, so that several are not needed in the same frame."""
        for column, row in self._seen[1].keys[:40] if self._seen else []:
            for right, down in ((0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)):
                for storey in range(len(self._level.storeys)):
                    if (key := (column + right, row + down, storey)) not in self._patches:
                        self._patches[key]
                        return

    def _visible(self, camera: Camera, aspect: float) -> list[Key]:
        eye = camera.eye
        if not self.culling:
            squares = seen_from(eye, self._terrain, 1e6, occlusion=False).keys
        else:
            if self._seen is None or self._seen[0] != eye:
                self._seen = eye, seen_from(eye, self._terrain, self._theme.far)
            squares = self._seen[1].ahead(camera.yaw, camera.half_angle(aspect))
        storeys = sorted(
            range(len(self._level.storeys)), key=lambda index: abs(self._level.storeys[index] - camera.feet[1])
        )
        return [(column, row, storey) for storey in storeys for column, row in squares][: light_field.SLOTS]

    def _backdrop(self) -> list[float]:
        """The fog's colour, tone-mapped as common/colour.glsl does if no pass is to come."""
        return [math.sqrt(part / math.sqrt(0.6 + part * part)) if self._low else part for part in self._theme.fog]

    def _surface_program(self, flashlight: bool) -> Program:
        # Software renderers run both sides of a branch, so at `low` the flashlight is a program of its own.
        flashlight &= self._low
        if flashlight not in self._surfaces:
            fragment = "surface_low.frag" if self._low else "surface.frag"
            switches = {"LOW": self._low, "SUN": self._theme.sky is not None, "FLASHLIGHT": flashlight}
            self._surfaces[flashlight] = Program(self._context, "surface.vert", fragment, **switches)
            self._surfaces[flashlight].set(**self._fixed)
        return self._surfaces[flashlight]

    def release(self) -> None:
        for part in (self._patches, self._field, self._glows, self._sky, self._materials, *self._surfaces.values()):
            if part is not None:
                part.release()


def _waver(time: float, seed: int) -> float:
    return (
        0.5 * math.sin(7.3 * time + seed)
        + 0.3 * math.sin(12.9 * time + 2 * seed)
        + 0.2 * math.sin(2.1 * time + 3 * seed)
    )


def _set_lamps(program: Program, lamps: list[Lamp | None], eye: Point, flicker: float, time: float) -> None:
    places, colours = np.ones((4, 4)), np.zeros((4, 3))
    for index, lamp in enumerate(lamps):
        if lamp:
            places[index] = *np.subtract(lamp.position, eye), lamp.reach
            colours[index] = np.multiply(lamp.colour, 1 + flicker * _waver(time, lamp.seed))
    program.set(lamp_places=places, lamp_colours=colours)
