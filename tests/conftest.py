import os

import pytest

from tests.support.desktop import Desktop

# The least that any supported driver offers, as on macOS. Mesa reads this when its first context is made.
os.environ.setdefault("MESA_GL_VERSION_OVERRIDE", "3.3FC")
os.environ.setdefault("MESA_GLSL_VERSION_OVERRIDE", "330")
os.environ.setdefault("LIBGL_ALWAYS_SOFTWARE", "1")
os.environ["MAZE_TRACEBACK"] = "1"


@pytest.fixture(autouse=True)
def private_user_folders(tmp_path, monkeypatch):
    """No test sees the developer's settings or display."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(tmp_path / "config"))  # which holds both on Windows
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)


@pytest.fixture(autouse=True)
def no_progress_lines(monkeypatch):
    """What a command says must not depend on how fast the machine is."""
    monkeypatch.setattr("maze.cli.progress.QUIET_SECONDS", 3600)


@pytest.fixture
def file(tmp_path):
    def write(content, name="maze"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def desktop(tmp_path, request):
    desktop = Desktop(tmp_path, **getattr(request, "param", {}))
    yield desktop
    desktop.close()
    assert "Traceback" not in desktop.output
