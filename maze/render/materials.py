"""A theme's textures, a level's own and a model's, in two texture arrays so that one draw call can use them all."""

from functools import cache

import moderngl
import numpy as np
from PIL import Image

from maze.arrays import Pixels
from maze.level.level import Level
from maze.render import atlas
from maze.render.gl import Context
from maze.resources import ASSETS

SIZE = 1024
COLOUR_UNIT, RELIEF_UNIT = 0, 1
_FLAT = (128, 128, 255, 170)


@cache
def _bundled(name: str) -> Image.Image:
    with Image.open(ASSETS / "textures" / f"{name}.jpg") as image:
        return image.copy()


def _sized(pixels: Pixels) -> Image.Image:
    image = Image.fromarray(pixels)
    # Small pictures are pixel art, and stay crisp.
    return image.resize((SIZE, SIZE), Image.Resampling.NEAREST if max(image.size) <= 128 else Image.Resampling.BICUBIC)


def _grey(image: Image.Image) -> Image.Image:
    grey = np.asarray(image.convert("L"), np.float32)
    return Image.fromarray((205 + 110 * (grey / max(grey.mean(), 1) - 1)).clip(0, 255).astype(np.uint8))


class Materials:
    def __init__(self, context: Context, theme: str, level: Level, quality: str) -> None:
        own, models = level.look.textures, level.geometry.textures[: atlas.MOST_OWN]

        def picture(part: str, kind: str, otherwise: int | tuple[int, ...]) -> Image.Image:
            if (part, kind) in own:
                return _sized(own[part, kind])
            if (part, "colour") in own:  # the theme's bumps would not match it
                return Image.new("RGB" if kind == "normal" else "L", (SIZE, SIZE), otherwise)
            return _bundled(f"{theme}_{part}_{kind}")

        colours = [*(picture(part, "colour", 0) for part in atlas.PARTS), _bundled("props")]
        if level.geometry.has_own_look:
            colours += [*map(_grey, colours[:2]), *map(_sized, models)]
        self._arrays = [_array(context, [image.convert("RGBA") for image in colours], quality)]
        if quality != "low":
            reliefs = [
                Image.merge(
                    "RGBA",
                    [*picture(part, "normal", _FLAT[:3]).split(), picture(part, "roughness", _FLAT[3]).convert("L")],
                )
                for part in atlas.PARTS
            ]
            flat = Image.new("RGBA", (SIZE, SIZE), _FLAT)
            reliefs = [*reliefs, flat, *reliefs[:2], *[flat] * len(models)][: len(colours)]
            self._arrays.append(_array(context, reliefs, quality))

    def use(self) -> None:
        for unit, array in enumerate(self._arrays):
            array.use(unit)

    def release(self) -> None:
        for array in self._arrays:
            array.release()


def _array(context: Context, images: list[Image.Image], quality: str) -> moderngl.TextureArray:
    array = context.texture_array((SIZE, SIZE, len(images)), 4, np.stack([np.asarray(image) for image in images]))
    array.build_mipmaps()
    array.filter = (
        moderngl.NEAREST_MIPMAP_NEAREST if quality == "low" else moderngl.LINEAR_MIPMAP_LINEAR,
        moderngl.LINEAR,
    )
    if quality == "high":
        array.anisotropy = 8.0
    return array
