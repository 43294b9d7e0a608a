"""`tablecam doctor`: what works on this machine, and what to do about what does not."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

import click

import tablecam
from tablecam.errors import TablecamError
from tablecam_app.sources import SAMPLE

_WINDOW_S = 30
_OPEN_A_WINDOW = (
    "import tablecam_app.window; from kivy.core.window import Window; print('{} x {}'.format(*Window.size))"
)
NO_DISPLAY = "there is no display: run tablecam from a desktop session. The other commands need none"


def has_display() -> bool:
    return sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"} & os.environ.keys())


def _camera(name: str) -> str:
    from tablecam.watching.sources import frames

    with closing(frames(name)) as pictures:
        return "{} x {}".format(*next(pictures)[0].size_px)


def _display() -> str:
    """In another process, since a graphics driver that fails may take the process with it."""
    if not has_display():
        raise TablecamError(NO_DISPLAY)
    remedy = "update the graphics driver, or on Debian install libgl1, libegl1 and libgl1-mesa-dri"
    try:
        opened = subprocess.run(
            [sys.executable, "-c", _OPEN_A_WINDOW], capture_output=True, timeout=_WINDOW_S, check=True
        )
    except subprocess.SubprocessError as error:
        raise TablecamError(f"no OpenGL window could be opened: {remedy}") from error
    return f"a window opened at {opened.stdout.decode().strip()}"


def _model() -> str:
    remedy = "reinstall tablecam, in an environment that has no other OpenCV package"
    try:
        reading = tablecam.scan(SAMPLE).reading
    except Exception as error:
        raise TablecamError(f"the sample photo could not be read ({str(error).strip()}): {remedy}") from error
    if not reading.beads or not reading.pyramids:
        raise TablecamError(f"no pieces were found in the sample photo: {remedy}")
    return f"{len(reading.pieces)} pieces found in the sample photo"


def _store() -> str:
    from tablecam.grammar import counted

    store = tablecam.Store()
    store.check()
    return f"{counted(len(store.games()), 'game')} in {store.path}"


def _checks() -> Iterator[tuple[str, Callable[[], str]]]:
    from tablecam.watching.sources.cameras import list_cameras

    names = list_cameras()
    yield from ((f"camera {name}", partial(_camera, name)) for name in names)
    if not names:
        yield "cameras", lambda: "none is plugged in. Plug one in, or use a phone's address, photos or no camera"
    yield from (("display", _display), ("model", _model), ("store", _store))


@click.command()
def doctor() -> None:
    """List the cameras, and check the display, the model and the store."""
    failed = False
    for name, check in _checks():
        try:
            click.echo(f"ok      {name}: {check()}")
        except TablecamError as error:
            failed = True
            click.echo(f"FAILED  {name}: {error}")
    sys.exit(int(failed))
