"""Walk any maze in first person.

The names in `__all__` are the public interface; everything in the subpackages may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from maze.collision.collider import Collider
    from maze.collision.mask import Mask
    from maze.collision.verdict import Collision
    from maze.collision.walker import Walker
    from maze.errors import MazeError
    from maze.game.command import Command
    from maze.game.game import Game
    from maze.generating import generate_level
    from maze.level.level import Level
    from maze.loading import load
    from maze.render.offscreen import OffscreenView

__all__ = [
    "Collider",
    "Collision",
    "Command",
    "Game",
    "Level",
    "Mask",
    "MazeError",
    "OffscreenView",
    "Walker",
    "generate_level",
    "load",
]

# Loaded on first use, so that a command pays only for the libraries it needs.
_HOMES = {
    "Collider": "collision.collider",
    "Collision": "collision.verdict",
    "Command": "game.command",
    "Game": "game.game",
    "Level": "level.level",
    "Mask": "collision.mask",
    "MazeError": "errors",
    "OffscreenView": "render.offscreen",
    "Walker": "collision.walker",
    "generate_level": "generating",
    "load": "loading",
}


def __getattr__(name: str) -> Any:
    if name == "env":
        return import_module("maze.env")
    if name not in _HOMES:
        raise AttributeError(f"module 'maze' has no attribute {name!r}")
    return getattr(import_module(f"maze.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
