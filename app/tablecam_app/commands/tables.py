"""The commands that rule on one photo or saved reading."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, TypeVar

import click

import tablecam
from tablecam.errors import TablecamError
from tablecam.pieces import Point
from tablecam.vision import cores
from tablecam_app import options
from tablecam_app.outputs import cases_folder, destinations, write_picture
from tablecam_app.sources import open_source, reading_as_given
from tablecam_calibration.table_size import TableSize

if TYPE_CHECKING:
    from tablecam.overlay import Ruling

AnyRuling = TypeVar("AnyRuling", bound="Ruling")
_MOST_AT_ONCE = 2


def _reads_a_table(command: Callable[..., None]) -> Callable[..., None]:
    return options.table(options.corners(options.mirrored(options.as_json(options.output(command)))))


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(readable=False))
@_reads_a_table
def scan(files: tuple[str, ...], as_json: bool, output: Path | None, **view: Any) -> None:
    """Find the pale and every piece in photos."""
    from tqdm import tqdm

    from tablecam import wording

    def read(file: str, picture: Path | None) -> tablecam.Reading | TablecamError:
        try:
            source = open_source(file, **view)
            reading = reading_as_given(source)
            if picture:
                write_picture(tablecam.annotate(source, tablecam.find_camps(reading)), picture)
        except TablecamError as error:
            return error
        return reading

    failed, pictures = False, destinations(files, output)
    # One photo's edges are traced in Python while the networks, which let go of the interpreter, read another.
    at_once, context = min(len(files), _MOST_AT_ONCE), click.get_current_context()
    context.with_resource(cores.shared_by(at_once))
    pool = ThreadPoolExecutor(at_once)
    context.call_on_close(lambda: pool.shutdown(cancel_futures=True))
    done = zip(files, pictures, pool.map(read, files, pictures), strict=True)
    hide_bar = True if len(files) == 1 else None
    for file, picture, reading in tqdm(done, total=len(files), unit="photo", leave=False, disable=hide_bar):
        with tqdm.external_write_mode():
            if isinstance(reading, TablecamError):
                failed = True
                _refuse(file, reading, as_json)
            elif as_json:
                _print_json(reading.model_dump(mode="json") | {"file": file})
            else:
                summary = wording.summary(reading, tablecam.find_camps(reading))
                _print_words([click.format_filename(file), *summary], reading, picture)
    sys.exit(int(failed))


@click.command()
@options.file
@click.argument("a")
@click.argument("b")
@_reads_a_table
def measure(a: str, b: str, **job: Any) -> None:
    """Measure between two pieces, from tip or top to tip or top."""
    from tablecam import wording

    _rule(lambda reading: tablecam.measure(reading, a, b), wording.measurement, **job)


@click.command()
@options.file
@click.option("--pyramid", required=True, metavar="ID", help="The pyramid to poll, such as R1.")
@click.option("--seed", type=int, help="Roll the same dice every time.")
@_reads_a_table
def poll(pyramid: str, seed: int | None, **job: Any) -> None:
    """Roll for each committed voter in range of a pyramid."""
    from tablecam import wording

    _rule(
        lambda reading: tablecam.take_poll(reading, pyramid, None if seed is None else Random(seed)),
        wording.poll,
        **job,
    )


@click.command()
@options.file
@_reads_a_table
def camps(**job: Any) -> None:
    """List the camps, and the voters that can be swayed."""
    from tablecam import wording

    _rule(tablecam.find_camps, lambda _, found: wording.camps(found), **job)


@click.command()
@options.file
@click.option("--pyramid", required=True, metavar="ID", help="The position to shift, such as R1.")
@click.option("--inches", required=True, type=options.parse_number, metavar="N", help="Its backpedalling.")
@_reads_a_table
def shift(pyramid: str, inches: float, **job: Any) -> None:
    """Shift a position, with its collisions and the voters that step aside."""
    from tablecam import wording

    _rule(lambda reading: tablecam.shift(reading, pyramid, inches), wording.shift, **job)


@click.command()
@options.file
@click.option("--paper", type=click.Choice(["letter", "a4"], case_sensitive=False), required=True, help="The sheet.")
def size(file: str, paper: str) -> None:
    """Measure a table from a photo of it with a sheet of paper on it."""
    found = tablecam.measure_table(file, paper)
    click.echo(f"{found.width_in:.1f}x{found.depth_in:.1f}")


@click.command()
@click.argument("photo", type=click.Path(readable=False))
@click.argument("corrected", type=click.Path(readable=False))
@click.option("--folder", type=click.Path(path_type=Path), help="Where cases are kept. Default: beside the store.")
@options.corners
@options.mirrored
def case(photo: str, corrected: str, folder: Path | None, corners: list[Point] | None, mirrored: bool) -> None:
    """Keep a photo with its saved reading, once you have corrected that, for measuring accuracy."""
    reading = tablecam.Reading.load(corrected)
    scanned = tablecam.scan(photo, TableSize.of(reading.table), corners, mirrored=mirrored)
    click.echo(tablecam.save_case(scanned, reading, folder or cases_folder()))


def _rule(
    decide: Callable[[tablecam.Reading], AnyRuling],
    tell: Callable[[tablecam.Reading, AnyRuling], Iterable[str]],
    file: str,
    as_json: bool,
    output: Path | None,
    **view: Any,
) -> None:
    from tablecam import wording
    from tablecam.rules.hidden import could_change

    [picture] = destinations((file,), output)
    try:
        source = open_source(file, **view)
        reading = reading_as_given(source)
        ruling = decide(reading)
        if picture:
            write_picture(tablecam.annotate(source, ruling, sways=True), picture)
    except TablecamError as error:
        _refuse(file, error, as_json)
        sys.exit(1)
    hidden = [] if isinstance(ruling, tablecam.Measurement) else could_change(reading, ruling)
    if as_json:
        caveats = {"table_assumed": reading.table.assumed, "check": [*wording.things_to_check(reading), *hidden]}
        if isinstance(ruling, tablecam.Shift):
            close = {"close_calls": [vars(shave) for shave in ruling.shaves]}
            _print_json(reading.after(ruling.change).model_dump(mode="json") | close | caveats)
        else:
            _print_json(ruling.model_dump(mode="json") | caveats)
    else:
        _print_words([*tell(reading, ruling), *hidden], reading, picture)


def _print_json(fields: dict[str, Any]) -> None:
    click.echo(json.dumps(fields))


def _print_words(lines: Iterable[str], reading: tablecam.Reading, picture: Path | None) -> None:
    from tablecam import wording

    click.echo("\n".join(lines))
    if reading.table.assumed:
        click.echo(f"The table was assumed to be {wording.table_size(reading)}. If it is not, give --table.")
    for line in wording.things_to_check(reading):
        click.echo(f"Check: {line}")
    if picture:
        click.echo(f"Drawn in {click.format_filename(picture)}")


def _refuse(file: str, error: TablecamError, as_json: bool) -> None:
    if as_json:
        _print_json({"file": file, "error": str(error)})
    else:
        click.echo(f"{click.format_filename(file)}: {error}", err=True)
