"""Takes a strong tint out of a picture, in which clear beads would pass for coloured ones.

The tint is estimated from glints. A table's own colour can mislead that, so the beads must bear the estimate out.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from tablecam.landscape import Bead, centres_in
from tablecam.pieces import Colour
from tablecam.vision.light import CLIPPED, piece_levels
from tablecam.vision.looking import Look, clarity, close_ups_at, look
from tablecam.vision.palette import Palette
from tablecam.vision.photo import Photo
from tablecam.vision.sightings import Sightings
from tablecam.vision.similarity import trust_in
from tablecam.vision.views import HEIGHT_IN
from tablecam_calibration.camera import Camera, Floats

_GAMMA = 2.2
_GLINT_PIXELS = 3
_SMEARING = 1.65
"""A glint is a few pixels wide, and compression smears its colour, so it shows only part of the light's tint."""
_TINTS = (0.2, 0.32)
"""Log ratios between two channels. The networks bear the first unaided, and from the second it is all taken out."""
_PLAIN_CLARITY = 6
"""A picture that is read as plainly as this is not worth a second look."""
_CLARITY_OF_CLEAR_BEADS = 6
_MOST_WITNESSES = 12
_PLAIN_AGREEMENT = -0.1
"""The log of the chance that every witness has its known colour."""


@dataclass(frozen=True, eq=False)
class Balance:
    """What each channel is multiplied by to take a tint out. With no `gains`, a photo is left as it is."""

    gains: Floats | None = None

    def apply(self, photo: Photo) -> Photo:
        if self.gains is None:
            return photo
        table = np.clip(np.arange(256)[:, None] * self.gains, 0, 255).round().astype(np.uint8)
        return Photo(np.asarray(cv2.LUT(photo.pixels, table[None]), np.uint8), photo.focal_px)


def _by_glints(photo: Photo, camera: Camera, pieces_in: Floats) -> Balance:
    """What takes any strong tint out, going by the pieces at some places (n, 2).

    By the dichromatic model, what a glint adds to a piece's own colour is the colour of the light.
    """
    if not len(pieces_in):
        return Balance()
    levels = piece_levels(photo, camera, pieces_in)
    brightest = np.argpartition(-levels.sum(2) * (levels.max(2) < CLIPPED), _GLINT_PIXELS)[:, :_GLINT_PIXELS, None]
    glints = (np.take_along_axis(levels, brightest, 1) ** _GAMMA).mean(1) - np.median(levels, axis=1) ** _GAMMA
    tint = _SMEARING * np.log(np.quantile(glints.clip(1), 0.75, axis=0)) / _GAMMA * trust_in(len(pieces_in))
    share = np.interp(np.ptp(tint), _TINTS, (0, 1))
    return Balance(np.exp(share * (tint.mean() - tint)) if share else None)


def balanced(photo: Photo, camera: Camera, pieces_in: Floats) -> Photo:
    """The photo with any strong tint taken out, going by the pieces at some places (n, 2). Else the photo itself."""
    return _by_glints(photo, camera, pieces_in).apply(photo)


def _merit(seen: Sequence[Sightings]) -> float:
    """Of beads, and any other kinds. A wrong tint gives clear beads a colour, and hardly ever takes one away."""
    beads = seen[0]
    clear = beads.chances @ beads.colours[:, list(Colour).index(Colour.CLEAR)]
    return clarity(seen) + _CLARITY_OF_CLEAR_BEADS * float(clear / (beads.chances.sum() + 1))


def look_in_best_tint(photo: Photo, camera: Camera, spots_in: Floats, palette: Palette) -> Look:
    """All that may be a piece round some table points (n, 3), with the tint taken out if that reads better."""
    seen = look(photo.pixels, camera, spots_in, palette)
    if clarity(seen) > _PLAIN_CLARITY:
        return seen
    beads_in = camera.locate(seen.beads.middles_px[seen.beads.chances > 0.5], HEIGHT_IN)
    if (untinted := balanced(photo, camera, beads_in)) is photo:
        return seen
    # Close-ups of the beads alone are far quicker than a second look, and can tell that it would be in vain.
    before, after = (_merit(close_ups_at(each.pixels, camera, beads_in)[:1]) for each in (photo, untinted))
    return seen if after < before else max(seen, look(untinted.pixels, camera, spots_in, palette), key=_merit)


def best_balance(photo: Photo, camera: Camera, known: Sequence[Bead]) -> Balance:
    """One that takes the tint out if beads of known colours then look more like themselves."""
    if (balance := _by_glints(photo, camera, centres_in(known))).gains is None:
        return balance
    witnesses = known[:: len(known) // _MOST_WITNESSES + 1]
    colours = [list(Colour).index(bead.colour) for bead in witnesses]

    def agreement(each: Photo) -> float:
        seen, _ = close_ups_at(each.pixels, camera, centres_in(witnesses))
        return float(np.log(seen.colours[np.arange(len(colours)), colours] + 1e-3).sum())

    as_it_is = agreement(photo)
    return balance if as_it_is <= _PLAIN_AGREEMENT and agreement(balance.apply(photo)) > as_it_is else Balance()
