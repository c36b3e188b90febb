"""The README's ways to start it, each from outside the checkout."""

import re
import shlex
import shutil
import subprocess

import pytest

from tests.platforms.driving import ROOT, check_bundle
from tests.support.desktop import wait_for


@pytest.fixture
def clone(tmp_path):
    """Of the files as they are now, committed or not."""
    names = subprocess.check_output(["git", "ls-files", "-zco", "--exclude-standard"], cwd=ROOT, text=True)
    for name in (name for name in names.split("\0") if (ROOT / name).is_file()):
        (tmp_path / "clone" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / "clone" / name)
    git = "git init -q && git add . && git -c user.name=test -c user.email=test@example.invalid commit -qm all"
    subprocess.run(git, shell=True, cwd=tmp_path / "clone", check=True)
    return tmp_path / "clone"


@pytest.mark.parametrize("program", ["uv", "uvx"])
def test_the_readmes_command_opens_the_first_level(program, clone, desktop, monkeypatch):
    (line,) = re.findall(rf"^{program} .*", (ROOT / "README.md").read_text("utf-8"), re.M)
    monkeypatch.chdir(clone if program == "uv" else clone.parent)
    desktop.python = shlex.split(line.replace("REPOSITORY-URL", clone.as_uri()), comments=True)
    desktop.launch(python=())
    wait_for(lambda: desktop.process.poll() or desktop.do("search", "--name", "First Steps - Maze", check=False), 400)
    assert desktop.process.poll() is None, desktop.output
    wait_for(lambda: desktop.picture().std() > 30)


def test_the_linux_bundle(desktop, tmp_path, file, monkeypatch):
    subprocess.run([ROOT / "scripts/bundle", "linux", tmp_path / "dist"], check=True)
    monkeypatch.chdir(tmp_path)
    check_bundle(desktop, (tmp_path / "dist/maze/maze",), file)
