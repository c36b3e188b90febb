"""What playing and replaying share: a run, seen with its HUD."""

from maze.app.application import Application
from maze.app.mode import Mode
from maze.app.session import Session
from maze.app.ui.canvas import Canvas
from maze.app.ui.hud import Hud
from maze.render.frame import Frame


class RunMode(Mode):
    def __init__(self, app: Application) -> None:
        self.app, self.hud = app, Hud()

    def follow(self, session: Session) -> None:
        self.session = session
        self.hud.follow(session)

    @property
    def shown(self) -> object:
        return self.session

    def toggle(self, action: str | None) -> None:
        if action in self.hud.shown:
            self.hud.shown[action] ^= True

    def draw(self, canvas: Canvas, frame: Frame | None) -> None:
        assert frame is not None
        self.hud.draw(canvas, frame, self.app.renderer.scene.terrain, self.app.settings["minimap"])
