"""Weighs all that was seen of each spot into the odds of there being a piece.

`benchmarks.presence` fits the weights to held-out games.
"""

import numpy as np

from calibration.camera import Camera, Floats
from tablecam.vision.kinship import trust_in
from tablecam.vision.likeness import Likeness
from tablecam.vision.networks import BeadOutput
from tablecam.vision.sightings import Sightings
from tablecam.vision.views import Reduced

ALONE = {"bead": (-0.68, 1.25, 0.63), "pyramid": (-1.15, 0.71, 0.33)}
"""For a constant, the finder's logit and the close-up's."""
AMONG_BEADS = (1.88, 1.0, 0.5, -0.19, -1.41, -3.21)
"""For those, then the three `Likeness.oddities`."""
_PLAIN_LOGIT = 2
_FEWEST_PLAIN = 3


def evidence(seen: Sightings, logits: Floats, picture: Reduced, camera: Camera) -> tuple[Floats, int]:
    """A column for each weight, from both networks' `logits` (n, 2); and how many plain beads it was judged among."""
    alone, plain = np.c_[np.ones(len(logits)), logits], (logits > _PLAIN_LOGIT).all(1)
    if seen.output is not BeadOutput or plain.sum() < _FEWEST_PLAIN:
        return alone, 0
    oddities = Likeness.of(picture, camera, seen.middles_px).oddities(plain, seen.colours.argmax(1))
    return np.c_[alone, oddities], int(plain.sum())


def weighed(seen: Sightings, columns: Floats, plain_beads: int) -> Sightings:
    weights, said = ALONE[seen.output.NETWORK], seen.said.copy()
    logits = columns[:, : len(weights)] @ weights
    if plain_beads:
        logits += trust_in(plain_beads) * (columns @ AMONG_BEADS - logits)
    said[:, seen.output.PRESENT] = logits
    return Sightings(seen.output, said, seen.points_px)
