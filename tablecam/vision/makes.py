"""Pieces of one colour are of one make, so the networks err alike on them: all green beads on green cloth look clear.

Their colour logits still fall into one cluster for each make. This finds the clusters by expectation maximisation.
"""

import numpy as np

from tablecam.vision.networks import shares
from tablecam.vision.sightings import Sightings
from tablecam.vision.similarity import trust_in
from tablecam_calibration.camera import Floats

_USUAL_LEAD = 8
"""Of a piece's own colour over the others, in logits."""
_IMAGINED_PIECES = 2
"""With that lead, in each cluster."""
_LEAST_VARIANCE = 0.5
_DEGREES_OF_FREEDOM = 8
_SHARPNESS = 12
_STRAY_SQUARES = 36
"""In variances. A piece that is farther than this from a cluster is none of it, however far."""
_ROUNDS = 6
_OWN_SHARE = 0.45
"""What was thought of a piece before keeps this much weight."""


def by_make(pieces: Sightings, logits: Floats) -> Sightings:
    """With each one's colour drawn towards that of its cluster, which may rename it but never makes it sure.

    `logits` (n, colours) are the networks' own.
    """
    columns, weights, colours = pieces.output.COLOUR, pieces.chances[:, None] ** 2, pieces.colours
    logits, count = logits - logits.mean(1, keepdims=True), logits.shape[1]
    imagined = _IMAGINED_PIECES * _USUAL_LEAD * (np.eye(count) - 1 / count)
    for _ in range(_ROUNDS):
        members = weights * colours
        # A piece is left out of the means that it is compared with, or a lone one would vouch for itself.
        sums = members.T @ logits + imagined - members[..., None] * logits[:, None]
        means = sums / (members.sum(0) - members + _IMAGINED_PIECES)[..., None]
        squares = ((logits[:, None] - means) ** 2).sum(-1)
        variance = (members * squares).sum() / (count - 1) / max(members.sum(), 1) + _LEAST_VARIANCE
        misfits = _SHARPNESS * np.log1p(np.minimum(squares / variance, _STRAY_SQUARES) / _DEGREES_OF_FREEDOM)
        colours = shares(pieces.said[:, columns] - trust_in(weights.sum()) * misfits)
    blended = _OWN_SHARE * pieces.colours + (1 - _OWN_SHARE) * colours
    disputed = (blended.argmax(1) != pieces.colours.argmax(1)) | (blended.max(1) < pieces.colours.max(1))
    return pieces.plus(columns, disputed[:, None] * (np.log(blended + 1e-12) - pieces.said[:, columns]))
