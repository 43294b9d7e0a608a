"""Opens the window."""

import os
import sys

import click

from calibration.table_size import TableSize
from tablecam.pieces import Point


def run(file: str, table: TableSize | None, corners: list[Point] | None) -> None:
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"} & os.environ.keys():
        raise click.ClickException("there is no display to open the window on; `tablecam scan PHOTO` needs none")
    from app.window.referee_screen import TablecamApp

    TablecamApp(file, table, corners).run()
