"""What playing and replaying share: a run, seen with its HUD."""

from maze.app.application import Application
from maze.app.mode import Mode
from maze.app.session import Session
from maze.app.ui.hud import Hud
from maze.render.frame import Frame
from maze.render.overlay import Panel


class RunMode(Mode):
    def __init__(self, app: Application) -> None:
        self.app, self.hud = app, Hud()

    def follow(self, session: Session) -> None:
        self.session = session
        self.hud.follow(session)

    def toggle(self, action: str | None) -> None:
        if action in self.hud.shown:
            self.hud.shown[action] ^= True

    def panels(self, frame: Frame) -> list[Panel]:
        app = self.app
        return self.hud.panels(
            app.window.size, frame, app.renderer.scene.terrain, app.frame_seconds, app.settings["minimap"]
        )
