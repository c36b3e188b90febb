"""Every example in the manual is run."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import maze
from tests.support.mazes import run

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(console|python|text|toml)\n(.*?)^```$", re.M | re.S)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda page: page.name
)
def test_examples(page, tmp_path, monkeypatch, file):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for kind, text in BLOCK.findall(page.read_text("utf-8")):
        if kind == "python":
            exec(text, {})
        elif kind == "console":
            for line in text.splitlines():
                status, _, err = run(*shlex.split(line, comments=True)[2:])
                assert status == 0, err
        else:
            assert len(maze.load(file(text)).route) > 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, _, heading in (link.partition("#") for link in re.findall(r"\]\(([^):]+)\)", page.read_text("utf-8"))):
        assert (page.parent / target).exists()
        if heading:
            headings = re.findall(r"^#+ (.*)", (page.parent / (target or page.name)).read_text("utf-8"), re.M)
            assert heading in [re.sub(r"[^\w -]", "", name).lower().replace(" ", "-") for name in headings]
