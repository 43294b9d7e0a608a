"""`python -m benchmarks.held_out`: how presence should weigh the close-up against the finder, on held-out patches.

Needs the patches that training renders. The fitted weights are the `WEIGHTS` in `tablecam.vision.networks`.
"""

from pathlib import Path

import click
import numpy as np
from scipy.optimize import minimize

from calibration.camera import Floats
from tablecam.vision.candidates import find_candidates, overhead_of
from tablecam.vision.networks import BeadOutput, PyramidOutput, shipped
from tablecam.vision.sightings import Output, look, look_again, survivors
from tablecam.vision.views import OVERHEAD_PX_PER_IN
from training.learn.lessons import KINDS, Teacher
from training.render.patches import HELD_OUT_EVERY, PX_PER_IN, SIDE_PX, TOPS, Patch

SAME_PIECE_PX = 0.3 * PX_PER_IN


def _evidence(teacher: Teacher, output: Output, rng: np.random.Generator) -> Floats:
    """For each distinct sighting: the close-up's logit, the finder's mark, 1, and whether it is a piece."""
    camera, picture = teacher.patch.camera, teacher.picture(rng)
    overhead = overhead_of(np.array([-4.5, -5]), np.array([4.5, 5]))
    spots = find_candidates(shipped("finder"), picture.by(PX_PER_IN / OVERHEAD_PX_PER_IN), camera, overhead)
    seen = look_again(
        look(output, picture, camera, spots[KINDS.index(output.NETWORK)]).distinct(camera), picture, camera
    )
    clash = np.linalg.norm(seen.middles_px[:, None] - seen.middles_px, axis=-1) < 1.5 * SAME_PIECE_PX
    seen = seen.only(survivors(clash, seen.presence) & (np.abs(seen.middles_px - SIDE_PX / 2) < 110).all(1))
    gaps = np.linalg.norm(seen.middles_px[:, None] - teacher.middles_px(output.NETWORK), axis=-1)
    true = gaps.min(1, initial=np.inf) < SAME_PIECE_PX
    return np.c_[seen.said[:, output.PRESENT], seen.marks, np.ones(len(true)), true]


def _surprise(weights: Floats, rows: Floats) -> float:
    return float(np.logaddexp(0, (1 - 2 * rows[:, 3]) * (rows[:, :3] @ weights)).mean())


@click.command(help=__doc__)
@click.argument("folder", type=Path, default="training/work/patches")
def main(folder: Path) -> None:
    teachers = [
        Teacher(Patch.load(path)) for path in sorted(folder.glob("*.json")) if not int(path.stem) % HELD_OUT_EVERY
    ]
    for output in (BeadOutput, PyramidOutput):
        rng = np.random.default_rng(0)
        rows = np.vstack([_evidence(teacher, output, rng) for teacher in teachers * TOPS])
        fitted = minimize(_surprise, [1, 0, 0], (rows,)).x
        for name, weights in (("close-up alone", np.array([1, 0, 0])), ("fitted", fitted)):
            wrong = np.count_nonzero((rows[:, :3] @ weights > 0) != rows[:, 3])
            click.echo(f"{output.NETWORK}, {name} {weights.round(2)}: {wrong} of {len(rows)} wrong")


if __name__ == "__main__":
    main()
