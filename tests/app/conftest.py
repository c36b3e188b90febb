import pytest

from tests.support.desktop import Desktop


@pytest.fixture
def desktop(tmp_path):
    desktop = Desktop(tmp_path)
    yield desktop
    desktop.close()
    assert "Traceback" not in desktop.output
