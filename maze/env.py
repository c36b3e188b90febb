"""The Gymnasium environment: `gymnasium.make("maze.env:Maze-v0")`. docs/gymnasium.md describes it."""

import math
import os
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from maze.extras import install_command

try:
    import gymnasium
    from gymnasium import spaces
except ImportError as error:
    raise ImportError(f"the environment needs the extra `gym`. To add it, run: {install_command('gym')}") from error

from maze import choices
from maze.arrays import Pixels
from maze.game.command import TICK, Command
from maze.game.game import Game
from maze.generate.recipe import Recipe
from maze.layout.items import Sign
from maze.level.level import Level
from maze.loading import load
from maze.navigation.distances import goal_distances
from maze.render.frame import Frame
from maze.render.offscreen import OffscreenView
from maze.render.themes import DEFAULT_THEME, THEMES

__all__ = ["MazeEnv"]

TURN_A_STEP = math.radians(15)
# Forward, strafe and turn for each discrete action.
DISCRETE = ((0, 0, 1), (0, 0, -1), (1, 0, 0), (-1, 0, 0), (0, -1, 0), (0, 1, 0))


class MazeEnv(gymnasium.Env[Any, Any]):
    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["rgb_array", "human"], "render_fps": 60}  # type: ignore[misc]

    def __init__(
        self,
        *,
        file: str | os.PathLike[str] | None = None,
        cells: tuple[int, int] = (8, 8),
        algorithm: str = "backtracker",
        shape: str = "square",
        braid: float = 0.0,
        size: tuple[int, int] = (80, 60),
        depth: bool = False,
        continuous: bool = False,
        ticks_per_step: int = 1,
        max_steps: int | None = None,
        shaping: float = 0.0,
        theme: str | None = None,
        quality: str = "low",
        render_mode: str | None = None,
    ) -> None:
        choices.check("quality", quality, choices.QUALITIES)
        choices.check("theme", theme or DEFAULT_THEME, choices.THEMES)
        choices.check("render_mode", render_mode or "human", ("rgb_array", "human"))
        if min(ticks_per_step, *size, 1 if max_steps is None else max_steps) < 1:
            raise ValueError("ticks_per_step, max_steps and size must be positive")
        self._fixed = None if file is None else load(file)
        self._recipe = Recipe((int(cells[0]), int(cells[1])), algorithm, shape, braid=braid)
        self._recipe.check()
        self._size, self._quality, self._theme = (int(size[0]), int(size[1])), quality, theme
        self._depth, self._ticks, self._max_steps, self._shaping = depth, ticks_per_step, max_steps, shaping
        self._view: OffscreenView | None = None  # made at the first reset, so that a vector env can fork before it
        self._viewer: Any = None
        self._game: Game | None = None

        self.render_mode = render_mode
        self.metadata = self.metadata | {"render_fps": max(1, round(1 / (TICK * ticks_per_step)))}  # type: ignore[misc]
        self.action_space = spaces.Box(-1, 1, (3,), np.float32) if continuous else spaces.Discrete(len(DISCRETE))
        rgb = spaces.Box(0, 255, (size[1], size[0], 3), np.uint8)
        farthest = max(theme.far for theme in THEMES.values())
        self.observation_space = (
            spaces.Dict(rgb=rgb, depth=spaces.Box(0, farthest, size[::-1], np.float32)) if depth else rgb
        )

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        level = self._fixed or replace(self._recipe, seed=int(self.np_random.integers(2**62))).level()
        if self._game is None or level is not self._game.level:
            self._enter(level)
        self._game, self._steps = Game(level), 0
        self._distance = self._distances.at(self._game.position)
        return self._observe(self._game)

    def _enter(self, level: Level) -> None:
        if self._view is None:
            self._view = OffscreenView(level, self._size, self._quality, theme=self._theme)
        else:
            self._view.show(level)
        self._distances = goal_distances(level.graph, level.ends.goals)
        has_obstacles = any(not isinstance(item, Sign) for item in level.items)
        walking = level.route_length if has_obstacles else self._distances.at(level.start)
        self._limit = self._max_steps or math.ceil(
            (60 + 3 * (walking if math.isfinite(walking) else 100)) / (TICK * self._ticks)
        )

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        game = self._game
        if game is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        if isinstance(self.action_space, spaces.Box):
            forward, strafe, turn = np.clip(np.asarray(action, float), -1, 1).tolist()
        elif 0 <= action < len(DISCRETE):
            forward, strafe, turn = DISCRETE[int(action)]
        else:
            raise ValueError(f"an action is a number from 0 to {len(DISCRETE) - 1}, not {action!r}")
        was_finished = game.finished
        command = Command(forward, strafe, turn * TURN_A_STEP / self._ticks, run=True)
        for _ in range(self._ticks):
            game.step(command)
        self._steps += 1

        before, self._distance = self._distance, self._distances.at(game.position)
        gained = before - self._distance if math.isfinite(before + self._distance) else 0.0
        observation, info = self._observe(game)
        reward = float(game.finished and not was_finished) + self._shaping * gained
        return observation, reward, game.finished, self._steps >= self._limit and not game.finished, info

    def _observe(self, game: Game) -> tuple[Any, dict[str, Any]]:
        assert self._view is not None
        self._rgb = np.ascontiguousarray(self._view.draw(Frame(game.snapshot())))
        if self.render_mode == "human":
            self.render()
        info = {
            "position": np.array(game.position),
            "yaw": game.yaw,
            "distance": self._distance,
            "collision": game.collision.value,
        }
        return {"rgb": self._rgb, "depth": self._view.depth()} if self._depth else self._rgb, info

    def render(self) -> Pixels | None:
        if self._game is None:
            raise gymnasium.error.ResetNeeded("call reset before render")
        if self.render_mode == "human":
            from maze.app.viewer import Viewer

            self._viewer = self._viewer or Viewer(self._size)
            self._viewer.show(self._rgb)
        return self._rgb.copy() if self.render_mode == "rgb_array" else None

    def close(self) -> None:
        for part in filter(None, (self._viewer, self._view)):
            part.close()
        self._viewer = self._view = self._game = None


if "Maze-v0" not in gymnasium.registry:
    gymnasium.register("Maze-v0", entry_point="maze.env:MazeEnv")
