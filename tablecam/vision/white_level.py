"""Finds the level at which a picture is clipped, so that glare is known where white is less than 255.

Video keeps white at 235, and a driver or a converter that mistakes its range leaves it there.
"""

from dataclasses import replace

import cv2
import numpy as np

from tablecam.vision.light import CLIPPED, sampled, second_brightest
from tablecam.vision.photo import Photo

FULL_WHITE = 255
_WHITES = np.arange(228, CLIPPED)
_SPREAD = 3
"""Compression moves a clipped pixel by this many levels."""
_LEAST_CLIPPED_SHARE = 0.005
_MOST_ABOVE, _MOST_BELOW = 0.2, 0.8
"""For each pixel at white: those that are brighter, and those in the ten levels below."""
_GLINT, _LEAST_GLINT_SHARE = np.full(3, 253), 5e-6


def _has_glints(photo: Photo) -> bool:
    """They show that the camera can give full white, so what is evenly lit and nearly white, like paper, is whole."""
    glints = cv2.inRange(photo.pixels, _GLINT, np.full(3, FULL_WHITE))
    return cv2.countNonZero(glints) > _LEAST_GLINT_SHARE * glints.size


def white_level(photo: Photo) -> int:
    """Where levels pile up and stop short. A white cloth's are spread out by the light, and tail off."""
    levels = second_brightest(sampled(photo))
    shares = np.bincount(levels.ravel(), minlength=FULL_WHITE + 1) / levels.size
    piles = np.convolve(shares, np.ones(2 * _SPREAD + 1), "same")
    white = int(_WHITES[piles[_WHITES].argmax()])
    above, below = shares[white + _SPREAD + 1 :].sum(), shares[: white - _SPREAD][-10:].sum()
    piles_up = piles[white] > max(_LEAST_CLIPPED_SHARE, above / _MOST_ABOVE, below / _MOST_BELOW)
    return white if piles_up and not _has_glints(photo) else FULL_WHITE


def in_full_range(photo: Photo, white: int) -> Photo:
    """Brightened until its `white` is full white."""
    if white == FULL_WHITE:
        return photo
    return replace(photo, pixels=np.asarray(cv2.convertScaleAbs(photo.pixels, alpha=FULL_WHITE / white)))
