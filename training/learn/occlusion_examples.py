"""Painted views as the occlusion network takes them, with what it should say of each pixel."""

import cv2
import numpy as np
from numpy.random import Generator

from tablecam.vision.occlusion import REACH_IN, network_inputs
from tablecam_calibration.camera import Floats
from training.paint.canvas import blurred
from training.paint.scenes import paint_view

_USES = 3
"""Painting a view costs as much as learning from it, so each is used in several orientations."""
_OUTLINE_WEIGHT = 3
"""Fingers and the rims of things are few pixels, and matter most."""


def occlusion_examples(rng: Generator, held_out: bool, _progress: float) -> list[tuple[Floats, ...]]:
    """Tones, hints, the covered shares and each pixel's weight in the loss."""
    view = paint_view(rng, held_out)
    objects = np.ascontiguousarray(view.covered[..., 0])
    counted = (view.in_view & (view.within_pale_in > -REACH_IN)) * np.where(view.within_pale_in > -0.5, 1, 0.3)
    weights = (counted * (1 + _OUTLINE_WEIGHT * np.abs(objects - blurred(objects, 0.8)))).astype(np.float32)
    example = (*network_inputs(view.pixels, view.within_pale_in, view.in_view), view.covered, weights)
    if held_out:
        return [example]
    flips = rng.permutation([-1, 0, 1])[: _USES - 1].tolist()
    return [example, *(tuple(cv2.flip(cv2.transpose(part), flip) for part in example) for flip in flips)]
