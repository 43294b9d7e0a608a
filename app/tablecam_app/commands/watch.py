"""`tablecam watch`. Imports wait until they are needed, so that `--help` answers at once."""

from __future__ import annotations

import json
import logging
import sys
from typing import TYPE_CHECKING

import click

from tablecam.errors import TablecamError
from tablecam.pieces import Point
from tablecam_app import options
from tablecam_calibration.table_size import TableSize

if TYPE_CHECKING:
    from tablecam.reading import Reading
    from tablecam.watching.sight import Sight


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@options.table
@options.corners
@options.mirrored
@click.option("--json", "as_json", is_flag=True, help="Print JSON, one line for each reading.")
def watch(
    sources: tuple[str, ...], table: TableSize | None, corners: list[Point] | None, mirrored: bool, as_json: bool
) -> None:
    """Follow a table, and report each change once it can be seen.

    SOURCE is a camera's name, a stream's URL, a video file, or photos in the order taken.
    """
    from tablecam.watching.feeding import sights_of
    from tablecam.watching.sources import shown
    from tablecam.watching.watcher import Watcher

    # The lookout logs what the teller says too.
    logging.basicConfig(level=logging.ERROR)
    teller, failed = _Teller(as_json), False
    names = {source: shown(source) for source in sources}
    try:
        for source, outcome in sights_of(sources, Watcher(table, corners, mirrored=mirrored)):
            if isinstance(outcome, TablecamError):
                failed = True
                teller.refuse(names[source], outcome)
            else:
                teller.tell(names[source], outcome)
    except KeyboardInterrupt:
        pass
    sys.exit(int(failed))


class _Teller:
    """Readings go to the standard output, and what keeps the table from being read to the standard error."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._told: Reading | None = None
        self._trouble: str | None = None

    def refuse(self, source: str, error: TablecamError) -> None:
        if self._as_json:
            click.echo(json.dumps({"file": source, "error": str(error)}))
        else:
            click.echo(f"{click.format_filename(source)}: {error}", err=True)

    def tell(self, source: str, sight: Sight) -> None:
        from tablecam.watching.news import in_words
        from tablecam.watching.sight import MESSAGES, View

        usual = (MESSAGES[View.CLEAR], MESSAGES[View.HAND], MESSAGES[View.NO_TABLE], MESSAGES[View.MOVED])
        if not sight.message.startswith(usual) and sight.message != self._trouble:
            click.echo(sight.message, err=True)
        self._trouble = self._trouble if sight.view is View.HAND else sight.message
        if not (sight.changed and sight.reading):
            return
        if self._as_json:
            more = {"file": source, "time_s": round(sight.time_s, 3), "hidden": sorted(sight.hidden)}
            as_given = sight.reading.with_pixels(lambda pixel: sight.to_given([pixel])[0])
            click.echo(json.dumps(as_given.model_dump(mode="json") | more))
        else:
            when = click.format_filename(source) if sight.by_hand else f"{sight.time_s:.1f} s"
            for line in in_words(self._told, sight.reading):
                click.echo(f"{when}: {line}")
        self._told = sight.reading
