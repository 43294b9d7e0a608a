"""`python -m benchmarks.timings [PHOTO...]`: each feature through the library, the command line and the window."""

import os
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import click

import tablecam
from app.sources import SAMPLE
from tablecam.landscape import Table
from tablecam.pieces import POLITICIANS


def crowded_table(voters: int, stances_each: int) -> tablecam.Reading:
    """Committed voters and stances strewn over a card table."""
    rng = Random(0)

    def anywhere() -> dict[str, float]:
        return {"x": rng.uniform(0, 34), "y": rng.uniform(0, 34), "error_in": 0.03}

    beads = [{"id": n, "colour": rng.choice(POLITICIANS), **anywhere()} for n in range(voters)]
    pyramids = [
        {"id": f"{colour[0]}{n}", "colour": colour, "size": n % 3 + 1, "posture": "standing", **anywhere()}
        for colour in POLITICIANS
        for n in range(stances_each)
    ]
    return tablecam.Reading.model_validate({"table": Table(width=34, depth=34), "beads": beads, "pyramids": pyramids})


def _report(name: str, work: Callable[[], object]) -> None:
    click.echo(f"{name:52}{1000 * min(timeit.repeat(work, number=1, repeat=5)):8.1f} ms")


def _command(*words: object) -> Callable[[], object]:
    line = [sys.executable, "-c", "from app.cli import main; main()", *map(str, words)]
    return partial(subprocess.run, line, check=True, stdout=subprocess.DEVNULL)


@click.command(help=__doc__)
@click.argument("photos", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--table", default="34x34")
def main(photos: tuple[Path, ...], table: str) -> None:
    os.environ["SDL_VIDEODRIVER"] = "offscreen"
    from app.window.referee_screen import RefereeScreen
    from tablecam.drawing.backdrop import Backdrop

    _report("command: --help", _command("--help"))
    samples = [(Path(SAMPLE).with_stem("mat"), "36x24"), (Path(SAMPLE), "34x34")]
    for photo, size in [(photo, table) for photo in photos] or samples:
        _report(f"library: scan {photo.name}", partial(tablecam.scan, photo, size))
        _report(f"library: annotate {photo.name}", partial(tablecam.annotate, tablecam.scan(photo, size)))
        _report(f"command: scan {photo.name}", _command("scan", photo, "--table", size))
    screen = RefereeScreen()
    for name, reading in {"usual table": crowded_table(40, 4), "fullest table": crowded_table(80, 15)}.items():
        _report(f"library: measure, {name}", partial(tablecam.measure, reading, "r1", "1"))
        _report(f"library: poll, {name}", partial(tablecam.take_poll, reading, "r1"))
        _report(f"library: camps, {name}", partial(tablecam.find_camps, reading))
        with tempfile.TemporaryDirectory() as folder:
            reading.save(saved := Path(folder, "table.json"))
            _report(f"command: poll, {name}", _command("poll", saved, "--pyramid", "r1"))
            _report(f"command: camps, {name}", _command("camps", saved))
        screen.backdrop = Backdrop.of(reading)
        screen.ids.view.show(screen.backdrop)
        _report(f"window: poll, {name}", partial(screen.poll, "r1"))
        _report(f"window: camps, {name}", screen.show_camps)


if __name__ == "__main__":
    main()
