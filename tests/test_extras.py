import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from maze import extras
from tests.support.mazes import refusal

PROJECT = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))["project"]


@pytest.mark.parametrize("extra", extras.EXTRAS)
def test_the_advice_names_the_packages_of_the_extra_and_runs(extra):
    names = [Requirement(line).name for line in PROJECT["optional-dependencies"][extra]]
    command = extras.install_command(extra)
    assert sorted(shlex.split(command)[-len(names) :]) == sorted(names)
    assert subprocess.run(f"{command} --no-index --quiet", shell=True).returncode == 0


def test_it_suits_pipx_and_environments_without_pip(tmp_path, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert extras.install_command("video").startswith("uv pip install --python ")
    (tmp_path / "pipx_metadata.json").touch()
    assert extras.install_command("video") == f"pipx inject {tmp_path.name} av"


def test_a_reader_gives_it(file, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: name != "collada")
    assert refusal(file("<COLLADA></COLLADA>", "m.dae")).endswith(f"run: {extras.install_command('models')}\n")


@pytest.mark.parametrize(
    ("system", "machine", "version", "wanted"),
    [
        ("linux", "x86_64", "#1 SMP", True),
        ("linux", "aarch64", "#1 SMP", False),
        ("win32", "AMD64", "10.0.22631", True),
        ("win32", "ARM64", "10.0.22631", False),
        ("darwin", "arm64", "Darwin Kernel Version 21.6.0: Mon Jun 24", False),
        ("darwin", "arm64", "Darwin Kernel Version 22.1.0: Sun Oct  9", True),
        ("darwin", "x86_64", "Darwin Kernel Version 24.0.0: Tue Sep 24", True),
    ],
)
def test_embreex_is_required_only_where_it_has_wheels(system, machine, version, wanted):
    platform = {"sys_platform": system, "platform_machine": machine, "platform_version": version}
    markers = [Requirement(line).marker for line in PROJECT["dependencies"] if line.startswith("embreex")]
    assert any(marker.evaluate(platform) for marker in markers) == wanted
