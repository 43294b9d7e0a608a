"""Takes a strong tint out of a picture, in which clear beads would pass for coloured ones.

The tint is estimated from glints. A table's own colour can mislead that, so the beads must bear the estimate out.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from tablecam.landscape import Bead, centres_in
from tablecam.pieces import Colour
from tablecam.vision.light import CLIPPED, piece_levels
from tablecam.vision.looking import Look, clarity, close_ups_at, look
from tablecam.vision.networks import CLEAR_INDEX
from tablecam.vision.palette import Palette
from tablecam.vision.photo import Photo
from tablecam.vision.sightings import Sightings
from tablecam.vision.similarity import trust_in
from tablecam.vision.views import HEIGHT_IN
from tablecam_calibration.camera import Camera, Floats

NONE_CLEAR = "Next to no voter is plainly clear. If some are, a coloured light has tinted them, or they were missed."
_LEAST_CLEAR_SHARE, _FEWEST_VOTERS = 0.1, 15
_GAMMA = 2.2
_GLINT_PIXELS = 3
_SMEARINGS = (1, 1.65)
"""A glint shows all of the light's tint, or only part if it is so small that compression smears its colour."""
_TINTS = (0.12, 0.2)
"""Log ratios of a glint's channels. The networks bear the first unaided, and the second is all taken out."""
_MOST_TINT = 2
"""Matt beads have no glints, and can give any estimate."""
_PLAIN_CLARITY = 6
_FEW_CLEAR_SHARE = 0.2
"""A picture that is read more plainly, and has more clear beads, is not worth a second look."""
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


def _by_glints(photo: Photo, camera: Camera, pieces_in: Floats) -> list[Balance]:
    """What may take a tint out, mildest first, going by the pieces at some places (n, 2). A weak one has none.

    By the dichromatic model, what a glint adds to a piece's own colour is the colour of the light.
    """
    if not len(pieces_in):
        return []
    levels = piece_levels(photo, camera, pieces_in)
    brightest = np.argpartition(-levels.sum(2) * (levels.max(2) < CLIPPED), _GLINT_PIXELS)[:, :_GLINT_PIXELS, None]
    glints = (np.take_along_axis(levels, brightest, 1) ** _GAMMA).mean(1) - np.median(levels, axis=1) ** _GAMMA
    tint = np.log(np.quantile(glints.clip(1), 0.75, axis=0)) / _GAMMA * trust_in(len(pieces_in))
    share = np.interp(np.ptp(tint), _TINTS, (0, 1)) * (np.ptp(tint) < _MOST_TINT)
    return [Balance(np.exp(share * smearing * (tint.mean() - tint))) for smearing in _SMEARINGS if share]


def balanced(photo: Photo, camera: Camera, pieces_in: Floats) -> Photo:
    """The photo with any strong tint taken out, going by the pieces at some places (n, 2). Else the photo itself."""
    balances = _by_glints(photo, camera, pieces_in)
    return balances[-1].apply(photo) if balances else photo


def lacks_clear(beads: Sequence[Bead]) -> bool:
    """All voters start clear, and a rival's sway makes one clear again, so a game hardly ever runs out of them."""
    clear = sum(bead.colour is Colour.CLEAR and bead.sure for bead in beads)
    return len(beads) >= _FEWEST_VOTERS and clear < _LEAST_CLEAR_SHARE * len(beads)


def _clear_share(beads: Sightings) -> float:
    return float(beads.chances @ beads.colours[:, CLEAR_INDEX] / (beads.chances.sum() + 1))


def _merit(seen: Sequence[Sightings]) -> float:
    """Of beads, and any other kinds. A wrong tint gives clear beads a colour, and hardly ever takes one away."""
    return clarity(seen) + _CLARITY_OF_CLEAR_BEADS * _clear_share(seen[0])


def look_in_best_tint(photo: Photo, camera: Camera, spots_in: Floats, palette: Palette) -> Look:
    """All that may be a piece round some table points (n, 3), with the tint taken out if that reads better."""
    seen = look(photo.pixels, camera, spots_in, palette)
    if clarity(seen) > _PLAIN_CLARITY and _clear_share(seen.beads) > _FEW_CLEAR_SHARE:
        return seen
    beads_in = camera.locate(seen.beads.middles_px[seen.beads.chances > 0.5], HEIGHT_IN)
    if not (balances := _by_glints(photo, camera, beads_in)):
        return seen
    # Close-ups of the beads alone are far quicker than a second look, and can tell that it would be in vain.
    tried = (balance.apply(photo) for balance in (Balance(), *balances))
    best = max(tried, key=lambda each: _merit(close_ups_at(each.pixels, camera, beads_in)[:1]))
    return seen if best is photo else max(seen, look(best.pixels, camera, spots_in, palette), key=_merit)


def best_balance(photo: Photo, camera: Camera, known: Sequence[Bead]) -> Balance:
    """One that takes the tint out if beads of known colours then look more like themselves."""
    if not (balances := _by_glints(photo, camera, centres_in(known))):
        return Balance()
    witnesses = known[:: len(known) // _MOST_WITNESSES + 1]
    colours = [list(Colour).index(bead.colour) for bead in witnesses]

    @cache
    def agreement(balance: Balance) -> float:
        seen, _ = close_ups_at(balance.apply(photo).pixels, camera, centres_in(witnesses))
        return float(np.log(seen.colours[np.arange(len(colours)), colours] + 1e-3).sum())

    as_it_is = Balance()
    return as_it_is if agreement(as_it_is) > _PLAIN_AGREEMENT else max(as_it_is, *balances, key=agreement)
