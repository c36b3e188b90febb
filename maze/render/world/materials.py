"""A theme's textures, a level's own and a model's, in two texture arrays so that one draw call can use them all."""

from functools import cache

import moderngl
import numpy as np
from PIL import Image

from maze.arrays import Pixels
from maze.decor import atlas
from maze.level.level import Level
from maze.render.gl import Context, bind, release
from maze.resources import ASSETS

SIZE = 1024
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
        colours = [image.convert("RGBA") for image in colours]
        signs, clouds = (context.texture((SIZE, SIZE), 4, colours[at].tobytes()) for at in (atlas.PROPS, atlas.CEILING))
        signs.build_mipmaps()
        self._textures: dict[str, moderngl.Texture | moderngl.TextureArray] = {"signs": signs, "clouds": clouds}
        if quality == "low":
            self._textures["colour_maps"] = _strips(context, colours)
        else:
            reliefs = [
                Image.merge(
                    "RGBA",
                    [*picture(part, "normal", _FLAT[:3]).split(), picture(part, "roughness", _FLAT[3]).convert("L")],
                )
                for part in atlas.PARTS
            ]
            flat = Image.new("RGBA", (SIZE, SIZE), _FLAT)
            reliefs = [*reliefs, flat, *reliefs[:2], *[flat] * len(models)][: len(colours)]
            self._textures["colour_maps"] = _filtered(context, colours, quality)
            self._textures["relief_maps"] = _filtered(context, reliefs, quality)

    def blend_texels(self, blend: bool) -> None:
        """At `low`, the choice between one texel a pixel and four."""
        self._textures["colour_maps"].filter = (moderngl.LINEAR if blend else moderngl.NEAREST,) * 2

    def use(self) -> None:
        bind(**self._textures)

    def release(self) -> None:
        release(*self._textures.values())


def _filtered(context: Context, images: list[Image.Image], quality: str) -> moderngl.TextureArray:
    array = context.texture_array((SIZE, SIZE, len(images)), 4, np.stack([np.asarray(image) for image in images]))
    array.build_mipmaps()
    array.filter = moderngl.LINEAR_MIPMAP_LINEAR, moderngl.LINEAR
    if quality == "high":
        array.anisotropy = 8.0
    return array


def _strips(context: Context, images: list[Image.Image]) -> moderngl.TextureArray:
    """Mipmaps as common/mip_strip.glsl reads them: the one `n` wide fills columns n to 2n, repeated downwards."""
    array = context.texture_array((2 * SIZE, SIZE, len(images)), 4)
    strip = np.zeros((SIZE, 2 * SIZE, 4), np.uint8)
    for layer, image in enumerate(images):
        for width in (SIZE >> level for level in range(SIZE.bit_length())):
            strip.reshape(-1, width, 2 * SIZE, 4)[:, :, width : 2 * width] = np.asarray(image)
            image = image.reduce(2)
        array.write(strip, (0, 0, layer, 2 * SIZE, SIZE, 1))
    return array
