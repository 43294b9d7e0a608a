import json
import re
import shlex
import shutil
from pathlib import Path

import cv2
import pytest
from click.testing import CliRunner

from tablecam.reading import Reading
from tablecam.watching import feeding
from tablecam.watching.sight import Sight, View
from tablecam.watching.sources import cameras
from tablecam_app.commands.watch import watch
from tests.films.game import FILM
from tests.films.visits import stills


def run(*arguments):
    return CliRunner().invoke(watch, ["--table", "30x30", *map(str, arguments)], catch_exceptions=False)


def film(path, *events):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 5, (1280, 960))
    for event in events:
        for _ in range(5):
            writer.write(stills()[event].pixels[..., ::-1])
    writer.release()
    return path


def test_a_video_gives_a_reading_for_each_change(tmp_path):
    result = run("--json", film(tmp_path / "game.avi", "spin", "knock", "nudge"))
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert (result.exit_code, result.stderr, [int(line["time_s"]) for line in lines]) == (0, "", [0, 2])
    first, second = map(Reading.model_validate, lines)
    assert [piece.id for piece in first.pieces] == [piece.id for piece in second.pieces]


def test_changes_are_said_in_words(tmp_path):
    lines = run(film(tmp_path / "game.avi", "pour", "stance", "sway", "topple", "spin", "topple", "pour")).stdout
    assert re.match(r"0\.\d s: Table 30 x 30 in. Voters: 40. Pyramids: 4.\n1\.\d s: New small ", lines)
    for words in ("a clear bead, is now a", "stance, is now a small", "position, turned", "has left the table"):
        assert words in lines


def test_photos_are_read_in_order_and_a_bad_one_does_not_stop_the_rest(tmp_path):
    files = [tmp_path / f"{event}.jpg" for event in ("strengthen", "broken", "other side", "shift")]
    for file in files:
        file.write_bytes(cv2.imencode(".png", stills()[file.stem].pixels[..., ::-1])[1] if file != files[1] else b"?")
    result = run("--json", *files)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(line["file"], "error" in line) for line in lines] == [(str(files[n]), n == 1) for n in (0, 1, 3)]
    assert result.exit_code == 1


def test_rotated_hevc_with_no_extension_reads_alike(tmp_path):
    reading = json.loads(run("--json", shutil.copy(FILM.with_name("on-its-side.mov"), tmp_path / "clip")).stdout)
    assert len(reading["beads"]) == pytest.approx(40, abs=1)
    [stance] = reading["pyramids"]
    assert (stance["x"], stance["y"]) == pytest.approx((4.6, 4.2), abs=1 / 8)


def test_a_file_that_is_no_video_is_refused_by_name(tmp_path):
    (tmp_path / "notes.txt").write_text("Red won.\n" * 900)
    result = run(tmp_path / "notes.txt")
    assert result.exit_code == 1
    assert "notes.txt is not a video" in result.stderr


def test_a_name_that_is_nothing_lists_the_cameras_and_shows_no_password(monkeypatch):
    monkeypatch.setattr(cameras, "_plugged_in", lambda: {"Lid": (0, 0)})
    result = run("me:hunter2@phone/video")
    assert (result.exit_code, "hunter2" in result.output) == (1, False)
    assert "the cameras are Lid" in result.stderr


def test_a_stream_is_shown_without_its_password_until_it_is_interrupted(monkeypatch, sample):
    def live(*_):
        yield from [Sight(View.NO_SIGNAL, "No picture.")] * 3
        yield Sight(View.CLEAR, "", 2.0, reading=sample.reading, changed=True)
        raise KeyboardInterrupt

    monkeypatch.setattr(feeding, "of_live", live)
    result = run("--json", "rtsp://me:hunter2@camera.invalid/main")
    assert (result.exit_code, result.stderr.count("No picture.")) == (0, 1)
    assert json.loads(result.stdout)["file"] == "rtsp://camera.invalid/main"


def test_the_manuals_examples_run(monkeypatch, capsys):
    monkeypatch.chdir(FILM.parents[2])
    manual = Path("docs/watching.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], {})
    assert re.fullmatch(r"0\.3 \d\d voters\n", capsys.readouterr().out)
    video, photo = (
        CliRunner().invoke(watch, shlex.split(words)) for words in re.findall(r"^tablecam watch (.*)", manual, re.M)
    )
    assert video.stdout.count("is now a red bead") == 20
    assert json.loads(photo.stdout)["beads"]
