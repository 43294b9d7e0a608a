"""`python -m benchmarks.occlusion FOLDER`: how well people and clocks are found, painted over the held-out games."""

from collections import Counter
from pathlib import Path

import click
import cv2
import numpy as np
from cv2.typing import MatLike

from tablecam.landscape import centres_in
from tablecam.reading import Reading
from tablecam.vision.occlusion import COVERED, Cause, find_occlusion
from tablecam.vision.photo import Photo
from tablecam.watching.visibility import CLEARANCE_IN
from tablecam_calibration.calibrate import from_corners
from tablecam_calibration.camera import at_height
from tablecam_calibration.solve import Calibration
from tablecam_calibration.table_size import TableSize
from training.render.seating import Seating

_POSES = 3


def with_clock(picture: MatLike, calibration: Calibration, below_in: float = 3) -> MatLike:
    """A little below the middle of the table, in figures about an inch high."""
    middle, stamped = at_height(calibration.table.pale.middle_in), picture.copy()
    scale = float(calibration.camera.px_per_in(middle)) / 20
    start = (calibration.camera.project(middle) + np.multiply((-180, 20 * below_in), scale)).astype(int).tolist()
    for colour, thickness in (((0, 0, 0), 6), ((255, 255, 255), 2)):
        cv2.putText(stamped, "2031-05-17 21:40:08", start, 0, scale, colour, max(1, round(thickness * scale)))
    return stamped


def _tally(path: Path, seed: int) -> Counter[str]:
    photo, truth = Photo.open(path.with_suffix(".jpg")), Reading.load(path)
    calibration = from_corners(truth.table.corners or (), photo.size_px, TableSize.of(truth.table))
    camera, pale, places = calibration.camera, calibration.table.pale, centres_in(truth.pieces)
    bare, seating = find_occlusion(photo.pixels, calibration), Seating(pale, seed)
    tally = Counter(tables=1, alarmed=bool(bare.regions()), pieces=len(places))
    tally["blocked"] = int((bare.at(places, CLEARANCE_IN) > COVERED).sum())
    stamped = find_occlusion(with_clock(photo.pixels, calibration), calibration)
    tally["clocks"] = any(region.cause is Cause.LETTERING for region in stamped.regions())
    spots = np.random.default_rng(seed).uniform(1, pale.size_in - 1, (2000, 2))
    columns, rows = np.clip(camera.project(at_height(spots)), 0, np.subtract(photo.size_px, 1)).astype(int).T
    for _ in range(_POSES):
        seating.shift(camera)
        on_black, on_white = (seating.over(np.full_like(photo.pixels, level), 0) for level in (0, 255))
        hidden = spots[cv2.absdiff(on_white, on_black)[rows, columns, 0] == 0]
        chances = find_occlusion(np.asarray(seating.over(photo.pixels, 0)), calibration).at(hidden, CLEARANCE_IN)
        tally.update(hidden=len(hidden), missed=int((chances <= COVERED).sum()))
    return tally


@click.command(help=__doc__)
@click.argument("folder", type=Path)
def main(folder: Path) -> None:
    total = sum((_tally(path, seed) for seed, path in enumerate(sorted(folder.glob("*.json")))), Counter[str]())
    click.echo(f"Spots under people that are taken to be in view    {total['missed'] / total['hidden']:.2%}")
    click.echo(f"Pieces on a bare table that are taken to be hidden {total['blocked'] / total['pieces']:.2%}")
    click.echo(f"Bare tables that are said to be partly covered     {total['alarmed']} of {total['tables']}")
    click.echo(f"Small burnt-in clocks that are found               {total['clocks']} of {total['tables']}")


if __name__ == "__main__":
    main()
