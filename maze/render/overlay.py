"""Lays pictures with transparency over a finished frame."""

from collections.abc import Iterable
from typing import NamedTuple

import moderngl
from PIL import Image

from maze.render.gl import Context, Program, bind


class Panel(NamedTuple):
    """An RGBA picture, with its top left corner in pixels from the frame's. It is uploaded only when it is new."""

    name: str
    image: Image.Image
    left: int
    top: int
    size: tuple[int, int] | None = None  # to stretch it to


class Overlay:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._program = Program(context, "screen.vert", "overlay.frag")
        self._uploaded: dict[str, tuple[Image.Image, moderngl.Texture]] = {}

    def draw(self, output: moderngl.Framebuffer, size: tuple[int, int], panels: Iterable[Panel]) -> None:
        output.use()
        self._context.enable_only(moderngl.BLEND)
        self._context.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA, moderngl.ZERO, moderngl.ONE  # type: ignore[assignment]
        for panel in panels:
            bind(picture=self._texture(panel))
            width, height = panel.size or panel.image.size
            output.viewport = panel.left, size[1] - panel.top - height, width, height
            self._program.cover()
        output.viewport = (0, 0, *size)

    def _texture(self, panel: Panel) -> moderngl.Texture:
        image, texture = self._uploaded.get(panel.name, (None, None))
        if texture is None or texture.size != panel.image.size:
            if texture is not None:
                texture.release()
            texture = self._context.texture(panel.image.size, 4)
            texture.filter = moderngl.NEAREST, moderngl.NEAREST
        if image is not panel.image:
            texture.write(panel.image.tobytes())
        self._uploaded[panel.name] = panel.image, texture
        return texture
