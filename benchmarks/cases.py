"""`python -m benchmarks.cases FOLDER`: scans the picture of each saved case, and scores that against its reading."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import click
import numpy as np

from tablecam.errors import TablecamError
from tablecam.landscape import Bead, Pyramid, Table, error_between
from tablecam.pieces import Posture
from tablecam.reading import Reading
from tablecam.vision.scanning import Scan, scan
from tablecam_calibration.camera import Floats
from tablecam_calibration.table_size import TableSize

SAME_PLACE_IN = 0.35
SAME_HEADING_DEG = 15
NEAR_DOUBT_IN = 0.75
POLL_REACH_IN = 7


@dataclass
class Marks:
    """How one reading compares with the truth."""

    right: int = 0
    questions: int = 0
    sure: int = 0
    sure_but_wrong: int = 0
    missed_silently: int = 0
    faults: list[str] = field(default_factory=list)
    distances_in: list[tuple[float, float]] = field(default_factory=list)
    """The true and stated errors of each distance that a poll could use."""


def in_true_axes(places_in: Floats, seen: Table, true: Table) -> tuple[Floats, int]:
    """Places (n, 2) from the origin of `true`, which may be another corner; and the turn between the two."""
    corners = np.array(seen.corners)
    turns = range(0, 4, 1 if true.width == true.depth else 2)
    quarters = min(turns, key=lambda n: np.abs(np.roll(corners, n, 0) - (true.corners or corners)).sum())
    middle = complex(true.width, true.depth) / 2
    turned = (np.reshape(places_in, (-1, 2)) @ np.array([1, 1j]) - middle) * 1j**quarters + middle
    return np.c_[turned.real, turned.imag], 90 * quarters


def _same(true: Bead | Pyramid, seen: Bead | Pyramid, turn_deg: int) -> bool:
    if isinstance(true, Pyramid) and isinstance(seen, Pyramid) and true.posture is Posture.LYING:
        off = ((seen.heading or 0) + turn_deg - (true.heading or 0) + 180) % 360 - 180
        return true.description == seen.description and abs(off) <= SAME_HEADING_DEG
    return true.description == seen.description


def mark(truth: Reading, reading: Reading) -> Marks:
    spots = [spot.centre for spot in (*reading.pieces, *reading.doubts)]
    places, turn_deg = in_true_axes(np.array(spots), reading.table, truth.table)
    sure, unclaimed = sum(piece.sure for piece in reading.pieces), dict(enumerate(reading.pieces))
    marks, agreed = Marks(questions=len(spots) - sure, sure=sure), []
    for true in truth.pieces:
        gaps = np.linalg.norm(places - true.centre, axis=1)
        nearest = min(unclaimed, key=gaps.__getitem__, default=None)
        if nearest is None or gaps[nearest] > SAME_PLACE_IN:
            marks.faults.append(f"missed {true.description} {true.id} at pixel {true.pixel}")
            marks.missed_silently += not (gaps[len(reading.pieces) :] <= NEAR_DOUBT_IN).any()
        elif _same(true, seen := unclaimed.pop(nearest), turn_deg):
            agreed.append((true, seen))
        else:
            marks.faults.append(f"{true.description} {true.id} read as {seen.description} at pixel {seen.pixel}")
            marks.sure_but_wrong += seen.sure
    marks.faults += [f"invented {seen.description} at pixel {seen.pixel}" for seen in unclaimed.values()]
    marks.sure_but_wrong += sum(seen.sure for seen in unclaimed.values())
    marks.right = len(agreed)
    for true, seen in (pair for pair in agreed if isinstance(pair[0], Pyramid)):
        for true_bead, bead in (pair for pair in agreed if isinstance(pair[0], Bead)):
            if (inches := math.dist(truth.top(true), truth.top(true_bead))) <= POLL_REACH_IN:
                error = abs(math.dist(reading.top(seen), reading.top(bead)) - inches)
                marks.distances_in.append((error, error_between(seen, bead)))
    return marks


def scanned(folder: Path, with_corners: bool) -> Iterator[tuple[Path, Reading, Scan | TablecamError]]:
    """Each case in a folder with its truth, and its scan or the reason why there is none."""
    for path in sorted(folder.glob("*.json")):
        try:
            truth = Reading.load(path)
        except TablecamError as error:
            raise click.ClickException(f"{path}: {error}") from error
        size, corners = TableSize.of(truth.table), truth.table.corners if with_corners else None
        try:
            yield path, truth, scan(path.with_suffix(".jpg"), size, corners)
        except TablecamError as error:
            yield path, truth, error


def figures(tables: list[Marks]) -> dict[str, str]:
    def total(name: str) -> int:
        return sum(getattr(marks, name) for marks in tables)

    faults = sum(len(marks.faults) for marks in tables)
    found = {
        "Pieces right": f"{total('right') / max(total('right') + faults, 1):.2%}",
        "Tables with no fault": f"{sum(not marks.faults for marks in tables)} of {len(tables)}",
        "Silent errors a table": f"{(total('sure_but_wrong') + total('missed_silently')) / len(tables):.2f}",
        "Questions a table": f"{total('questions') / len(tables):.1f}",
        "Sure pieces that are right": f"{1 - total('sure_but_wrong') / max(total('sure'), 1):.2%}",
    }
    if distances := [pair for marks in tables for pair in marks.distances_in]:
        true, stated = np.transpose(distances)
        found["Distance error, 95th percentile"] = f"{np.quantile(true, 0.95):.3f} in"
        found["Stated error, median"] = f"{np.median(stated):.3f} in"
        found["Distances within the stated error"] = f"{np.mean(true <= stated):.1%}"
    return found


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--with-corners", is_flag=True, help="Give each scan the case's corners, instead of finding the edges.")
def main(folder: Path, with_corners: bool) -> None:
    tables = []
    for path, truth, found in scanned(folder, with_corners):
        if isinstance(found, Scan):
            tables.append(mark(truth, found.reading))
            faults = tables[-1].faults
        else:
            tables.append(Marks(faults=["refused"] * max(len(truth.pieces), 1)))
            faults = [f"refused: {found}"]
        for fault in faults:
            click.echo(f"{path.stem}: {fault}")
    if not tables:
        raise click.ClickException(f"there are no cases in {folder}")
    for name, figure in figures(tables).items():
        click.echo(f"{name:36}{figure}")


if __name__ == "__main__":
    main()
