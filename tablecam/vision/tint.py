"""Takes a strong tint out of a picture, in which clear beads would pass for coloured ones.

The tint is estimated from glints. A table's own colour can mislead that, so the beads must bear the estimate out.
"""

from collections.abc import Sequence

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


def _gains(photo: Photo, camera: Camera, pieces_in: Floats) -> Floats | None:
    """What takes a strong tint out of each channel, going by the pieces at some places (n, 2). None if there is none.

    By the dichromatic model, what a glint adds to a piece's own colour is the colour of the light.
    """
    if not len(pieces_in):
        return None
    levels = piece_levels(photo, camera, pieces_in)
    brightest = np.argpartition(-levels.sum(2) * (levels.max(2) < CLIPPED), _GLINT_PIXELS)[:, :_GLINT_PIXELS, None]
    glints = (np.take_along_axis(levels, brightest, 1) ** _GAMMA).mean(1) - np.median(levels, axis=1) ** _GAMMA
    tint = _SMEARING * np.log(np.quantile(glints.clip(1), 0.75, axis=0)) / _GAMMA * trust_in(len(pieces_in))
    share = np.interp(np.ptp(tint), _TINTS, (0, 1))
    return np.exp(share * (tint.mean() - tint)) if share else None


def balanced(photo: Photo, camera: Camera, pieces_in: Floats) -> Photo:
    """The photo with any strong tint taken out, going by the pieces at some places (n, 2). Else the photo itself."""
    if (gains := _gains(photo, camera, pieces_in)) is None:
        return photo
    table = np.clip(np.arange(256)[:, None] * gains, 0, 255).round().astype(np.uint8)
    return Photo(np.asarray(cv2.LUT(photo.pixels, table[None]), np.uint8), photo.focal_px)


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


def in_best_tint(photo: Photo, camera: Camera, known: Sequence[Bead]) -> Photo:
    """The photo, with the tint taken out if beads of known colours then look more like themselves."""
    if _gains(photo, camera, centres_in(known)) is None:
        return photo
    witnesses = known[:: len(known) // _MOST_WITNESSES + 1]
    colours = [list(Colour).index(bead.colour) for bead in witnesses]

    def agreement(each: Photo) -> float:
        seen, _ = close_ups_at(each.pixels, camera, centres_in(witnesses))
        return float(np.log(seen.colours[np.arange(len(colours)), colours] + 1e-3).sum())

    if (as_it_is := agreement(photo)) > _PLAIN_AGREEMENT:
        return photo
    untinted = balanced(photo, camera, centres_in(known))
    return untinted if agreement(untinted) > as_it_is else photo
