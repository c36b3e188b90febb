import pytest

from tests.support.desktop import Desktop


@pytest.fixture
def desktop(tmp_path, request):
    desktop = Desktop(tmp_path, **getattr(request, "param", {}))
    yield desktop
    desktop.close()
    assert "Traceback" not in desktop.output
