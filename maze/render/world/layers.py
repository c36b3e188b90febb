"""The pictures that a level is drawn with: a theme's, its own and a model's."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
from PIL import Image

from maze.arrays import Pixels
from maze.decor import atlas
from maze.decor.styles import style_for
from maze.level.level import Level
from maze.render.themes import THEMES
from maze.resources import ASSETS

SIZE = 1024
_FLAT = {"normal": (128, 128, 255), "roughness": (170, 170, 170)}


@cache
def bundled(name: str) -> Image.Image:
    image = Image.open(ASSETS / "textures" / name)
    image.load()
    return image


@cache
def _flat(kind: str) -> Image.Image:
    return Image.new("RGB", (SIZE, SIZE), _FLAT.get(kind, 0))


def _sized(pixels: Pixels) -> Image.Image:
    image = Image.fromarray(pixels)
    # Small pictures are pixel art, and stay crisp.
    return image.resize((SIZE, SIZE), Image.Resampling.NEAREST if max(image.size) <= 128 else Image.Resampling.BICUBIC)


def _grey(image: Image.Image) -> Image.Image:
    grey = np.asarray(image.convert("L"), np.float32)
    return Image.fromarray((205 + 110 * (grey / max(grey.mean(), 1) - 1)).clip(0, 255).astype(np.uint8))


def _decoded(source: str | Image.Image) -> Image.Image:
    return bundled(source) if isinstance(source, str) else source


def layers(level: Level, theme: str, kind: str = "colour") -> list[Image.Image]:
    """One kind of map for each layer that maze/decor/atlas.py names."""
    own, is_dressed = level.look.textures, style_for(level, theme)

    def material(part: str) -> str | Image.Image:
        if (part, kind) in own:
            return _sized(own[part, kind])
        is_missing = part == "ceiling" and THEMES[theme].sky is not None
        # The theme's bumps would not match a level's own colours.
        return _flat(kind) if is_missing or (part, "colour") in own else f"{theme}_{part}_{kind}.jpg"

    def sheet(name: str) -> str | Image.Image:
        return name if kind == "colour" else _flat(kind)

    sources = [*map(material, atlas.PARTS), sheet("props.jpg")]
    if is_dressed:
        sources += [sheet(f"{theme}_trim.webp"), sheet(f"{theme}_art.webp"), material("other")]
    with ThreadPoolExecutor(4) as threads:  # Pillow decodes without the interpreter's lock
        images = list(threads.map(_decoded, sources))
    if is_dressed or not level.geometry.has_own_look:
        return images
    models = level.geometry.textures[: atlas.MOST_OWN]
    if kind == "colour":
        return [*images, *map(_grey, images[:2]), *map(_sized, models)]
    return [*images, *images[:2], *[_flat(kind)] * len(models)]
