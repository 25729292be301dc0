"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from songstudio.cli import main
from tests.lyrics import CHORUS, VERSE

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("songstudio/resources/*/*.md")]


def example(language):
    page = (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8")
    return re.search(f"```{language}\n(.*?)```", page, re.DOTALL)[1]


def test_the_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("verse.txt").write_text(VERSE)
    Path("chorus.txt").write_text(CHORUS)
    for command in example("sh").splitlines():
        assert main(shlex.split(command)[1:]) == 0, command
    assert Path("drafts/chorus.musicxml").exists()


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(example("python"), names)
    assert names["tune"].notes == names["takes"][0].notes


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
