"""The docs' examples, run as they are written."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import tablecam
from app.cli import main

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert found
    return found


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_images", tmp_path / "sample_images")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", ["README.md", "docs/commands.md"])
def test_commands(page):
    lines = re.findall(r"tablecam ((?:scan|measure|poll|camps) [^>#\n]*)(?:> (\S+))?", "".join(blocks(page, "sh")))
    assert lines
    for words, saved in lines:
        result = CliRunner().invoke(main, shlex.split(words), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        if saved:
            Path(saved).write_text(result.stdout)
        assert all(Path(picture).exists() for picture in re.findall(r"-o (\S+)", words))


def test_python():
    exec(blocks("docs/api.md", "python")[0], {})
    assert Path("poll.jpg").exists()


def test_typed_reading():
    Path("typed.json").write_text(blocks("docs/readings.md", "json")[0])
    assert tablecam.take_poll(tablecam.Reading.load("typed.json"), "R1").voters[0].needs == 3
