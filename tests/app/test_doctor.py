import subprocess

from click.testing import CliRunner

from tablecam import TablecamError
from tablecam_app.cli import main
from tablecam_app.commands import doctor


def examined():
    result = CliRunner().invoke(main, ["doctor"], catch_exceptions=False)
    assert result.exit_code == ("FAILED" in result.stdout)
    return {line[8:].split(":")[0]: line for line in result.stdout.splitlines()}


def test_a_sound_machine_with_no_camera_passes(monkeypatch):
    monkeypatch.setattr("tablecam.watching.sources.cameras.list_cameras", list)
    assert [(name, line[:2]) for name, line in examined().items()] == [
        (name, "ok") for name in ("cameras", "display", "model", "store")
    ]


def test_each_failure_has_a_remedy(monkeypatch, home):
    def busy(name):
        raise TablecamError(f"the camera {name} is busy: close any program that uses it")

    def crash(*arguments, **_):
        raise subprocess.CalledProcessError(-11, arguments)

    monkeypatch.setattr("tablecam.watching.sources.cameras.list_cameras", lambda: ["Front"])
    monkeypatch.setattr("tablecam.watching.sources.frames", busy)
    monkeypatch.setattr(subprocess, "run", crash)
    monkeypatch.setattr(doctor, "SAMPLE", "missing.jpg")
    home.mkdir()
    (home / "games.sqlite").write_text("scribble" * 100)
    lines = examined()
    remedies = {
        "camera Front": "close any",
        "display": "graphics driver",
        "model": "reinstall",
        "store": "Move it aside",
    }
    assert all(lines[name].startswith("FAILED") and remedy in lines[name] for name, remedy in remedies.items())


def test_no_display_is_named(monkeypatch):
    monkeypatch.setattr(doctor, "has_display", lambda: False)
    assert "desktop session" in examined()["display"]
