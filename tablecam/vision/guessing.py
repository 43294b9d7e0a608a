"""Guesses the scale of a table whose size was given far wrongly, as when centimetres are typed for inches.

The networks know pieces only near their true size, so the scale at which most are plain is about right.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from cv2.typing import MatLike

from tablecam.vision.bead_size import BeadSize
from tablecam.vision.coverage import LEAST_PX_PER_IN, spots_in_view
from tablecam.vision.looking import Look, look
from tablecam_calibration.camera import Camera
from tablecam_calibration.solve import Calibration

_TRIED_SIDES_IN = (22, 32, 46, 67)
"""Square roots of a table's area."""
_SAME_LOG_SCALE = 0.2
_BEAD_DIAMETERS_IN = (0.5, 0.85)
_PLAIN_LOGIT = 4
_VAGUE_LOGIT = -2
_LEAST_PLAIN_SHARE = 0.5
_LEAST_OF_A_POUR = 30
"""With fewer and no pyramid, they may be glints or specks that have a bead's size at the wrong scale."""
_CONVINCING_GAIN = 1.25
_CONVINCING_PIECES = 4


class Guess(NamedTuple):
    """What is seen if the table is `scale` times its given size."""

    scale: float
    seen: Look


def rescaled(camera: Camera, scale: float) -> Camera:
    """The camera that takes the same picture of a table `scale` times as large."""
    return replace(camera, position_in=camera.position_in * scale)


def _count(seen: Look, least_logit: float) -> int:
    return sum(int((kind.presence > least_logit).sum()) for kind in seen)


def _beads_are_bead_sized(seen: Look) -> bool:
    """Those that seem far too small are not seen at all."""
    (least, most), beads = _BEAD_DIAMETERS_IN, BeadSize.seen(seen.beads)
    return beads.count > 0 and least < beads.diameter_in < most


def guess_scale(seen: Look, picture: MatLike, calibration: Calibration) -> Guess:
    """A scale of 1, unless more pieces are plain at another than in what was `seen`."""
    given, plain, bead_sized = Guess(1, seen), _count(seen, _PLAIN_LOGIT), _beads_are_bead_sized(seen)
    vague = _count(seen, _VAGUE_LOGIT)
    is_game = plain >= _LEAST_OF_A_POUR or (seen.pyramids.presence > _PLAIN_LOGIT).any()
    if not vague or (is_game and bead_sized and plain >= _LEAST_PLAIN_SHARE * vague):
        return given
    camera, table, (spots, _) = calibration.camera, calibration.table, spots_in_view(calibration)
    scales = np.array(_TRIED_SIDES_IN) / np.sqrt(table.width_in * table.depth_in)
    tried = (np.abs(np.log(scales)) > _SAME_LOG_SCALE) & (np.median(camera.px_per_in(spots)) / scales > LEAST_PX_PER_IN)
    guesses = (Guess(scale, look(picture, rescaled(camera, scale), spots * scale)) for scale in scales[tried].tolist())
    best = max(guesses, key=lambda guess: _count(guess.seen, _PLAIN_LOGIT), default=given)
    # Most beads are plain even at half as large again, and small pyramids then pass for large ones.
    gain = 1 if _beads_are_bead_sized(best.seen) and not bead_sized else _CONVINCING_GAIN
    return best if _count(best.seen, _PLAIN_LOGIT) >= gain * plain + _CONVINCING_PIECES else given
