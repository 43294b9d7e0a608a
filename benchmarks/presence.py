"""`python -m benchmarks.presence FOLDER`: how presence should weigh the close-up against the finder, on some cases.

Fitted to the cases of `benchmarks.held_out`, these are the `WEIGHTS` in `tablecam.vision.networks`.
"""

from pathlib import Path

import click
import numpy as np

from benchmarks.cases import SAME_PLACE_IN, in_true_axes, scanned
from calibration.camera import Floats
from tablecam.vision.cautions import spots_in_view
from tablecam.vision.listing import spot_takers
from tablecam.vision.networks import chance
from tablecam.vision.scanning import Scan, place_around


def _fitted(evidence: Floats, true: Floats) -> Floats:
    """Logistic regression, by Newton's steps."""
    weights = np.zeros(evidence.shape[1])
    for _ in range(30):
        chances = chance(evidence @ weights)
        weights += np.linalg.solve((evidence.T * chances * (1 - chances)) @ evidence, evidence.T @ (true - chances))
    return weights


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    rows: dict[str, list[Floats]] = {"bead": [], "pyramid": []}
    for _, truth, found in scanned(folder, with_corners=False):
        if not isinstance(found, Scan):
            continue
        both = place_around(found.photo, found.camera, spots_in_view(found.calibration)[0])
        for placed, pieces, chances in zip(both, (truth.beads, truth.pyramids), spot_takers(*both), strict=True):
            seen, places = placed.sightings, in_true_axes(placed.centres_in, found.reading.table, truth.table)[0]
            gaps = np.linalg.norm(places[:, None] - np.reshape([piece.centre for piece in pieces], (-1, 2)), axis=-1)
            true = gaps.min(1, initial=np.inf) < SAME_PLACE_IN
            evidence = np.c_[seen.said[:, seen.output.PRESENT], seen.marks, np.ones(len(true)), true]
            rows[seen.output.NETWORK].append(evidence[chances > 0])
    for name, parts in rows.items():
        evidence, true = np.vstack(parts)[:, :3], np.vstack(parts)[:, 3]
        for way, weights in (("close-up alone", np.array([1, 0, 0])), ("fitted", _fitted(evidence, true))):
            wrong = np.count_nonzero((evidence @ weights > 0) != true)
            click.echo(f"{name}, {way} {weights.round(2)}: {wrong} of {len(true)} wrong")


if __name__ == "__main__":
    main()
