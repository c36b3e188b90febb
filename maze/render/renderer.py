"""A whole frame: the scene, then whichever post-processing its quality calls for."""

import moderngl

from maze import choices
from maze.level.level import Level
from maze.render.frame import Frame
from maze.render.gl import Context, is_software
from maze.render.post import PostChain
from maze.render.themes import DEFAULT_THEME, THEMES
from maze.render.world.scene import Scene


class Renderer:
    def __init__(
        self, context: Context, level: Level, quality: str = "auto", theme: str | None = None, effect: str = "none"
    ) -> None:
        choices.check("quality", quality, choices.QUALITIES)
        choices.check("theme", theme or DEFAULT_THEME, choices.THEMES)
        choices.check("effect", effect, choices.EFFECTS)
        self.quality = quality if quality != "auto" else "low" if is_software(context) else "high"
        self.effect = effect
        self.scale = 1.0  # of the scene's resolution to the output's
        self._context, self._chosen_theme = context, theme
        self.theme = THEMES[theme or level.look.theme or DEFAULT_THEME]
        self.scene = Scene(context, level, self.theme, self.quality)
        self._post = PostChain(context)

    def show(self, level: Level) -> None:
        theme = THEMES[self._chosen_theme or level.look.theme or DEFAULT_THEME]
        if theme is self.theme:
            self.scene.show(level)
        else:
            self.scene.release()
            self.theme, self.scene = theme, Scene(self._context, level, theme, self.quality)

    def draw(self, output: moderngl.Framebuffer, size: tuple[int, int], frame: Frame) -> moderngl.Framebuffer:
        """Returns the framebuffer that holds the scene's depth."""
        output.viewport = (0, 0, *size)
        linear = self.quality != "low"
        if not linear and self.effect == "none" and self.scale == 1:
            self.scene.draw(output, size, frame)
            return output
        scaled = max(1, round(size[0] * self.scale)), max(1, round(size[1] * self.scale))
        target = self._post.target("scene", scaled, "f2" if linear else "f1", depth=True)
        self.scene.draw(target.framebuffer, size, frame)
        self._post.run(target, output, linear, self.theme.vignette, self.effect)
        return target.framebuffer

    def release(self) -> None:
        self.scene.release()
        self._post.release()
