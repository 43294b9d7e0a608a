"""`python -m benchmarks.bulletins`: the page and the standings, through the library and the command line."""

import os
import tempfile
from functools import partial
from pathlib import Path
from random import Random

import click

import tablecam
from app.sources import SAMPLE
from benchmarks.timings import _command, _report
from tablecam.bulletin.chronicle import chronicle
from tablecam.bulletin.page import bulletin
from tablecam.bulletin.standings import standings
from tablecam.game.history import History
from tablecam.record.store import MOST_PICTURE_BYTES, Store
from tablecam.standby.random_play import choose_at_random
from tablecam.watching.sight import Sight, View
from tablecam.watching.snapshot import table_picture

NAMES = ("North", "East", "South", "West")


def wild_game(turns: int) -> History:
    """Four players at random, adjourned after this many turns."""
    for seed in range(1000):
        rng = Random(seed)
        opening = tablecam.start(tablecam.pour(4, rng=rng), tablecam.draw_seats(NAMES, rng=rng), seed=seed)
        referee = tablecam.Referee.begin(opening)
        while not referee.game.result and referee.game.turn <= turns:
            referee.play(choose_at_random(referee.game, rng))
        if not referee.game.result:
            return referee.history
    raise click.ClickException(f"no game lasted {turns} turns")


def sample_picture() -> bytes:
    scan = tablecam.scan(SAMPLE)
    return table_picture(Sight(View.CLEAR, "", photo=scan.photo, camera=scan.camera, reading=scan.reading))


def _pages(folder: Path, picture: bytes) -> None:
    store = Store(folder)
    for turns, photos in ((0, 0), (60, 0), (60, 60), (600, 0), (600, MOST_PICTURE_BYTES // len(picture))):
        history = wild_game(turns)
        played = chronicle(history)
        game, _ = store.add(history, pictures={played[n * turns // photos].entries[-1]: picture for n in range(photos)})
        name = f"{turns} turns, {photos} photos"
        _report(f"library: page, {name}", partial(bulletin, store, game))
        _report(f"command: page, {name}", _command("bulletin", game, "-o", page := folder / "game.html"))
        click.echo(f"{page.stat().st_size / 1e6:60.2f} MB")


def _standings(folder: Path) -> None:
    store, games = Store(folder), [tablecam.simulate(NAMES, seed) for seed in range(10)]
    for count in (10, 100, 1000):
        for number in range(len(store.games()), count):
            store.add(games[number % len(games)])
        _report(f"library: standings, {count} games", partial(standings, store))
        _report(f"command: standings, {count} games", _command("standings", "--csv", folder / "standings.csv"))


@click.command(help=__doc__)
def main() -> None:
    for work in (partial(_pages, picture=sample_picture()), _standings):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["TABLECAM_HOME"] = folder
            work(Path(folder))


if __name__ == "__main__":
    main()
