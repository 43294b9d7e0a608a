"""Small pictures of beads, all at one scale and the same way round, and how far apart any two of them look."""

from dataclasses import dataclass

import numpy as np

from tablecam.vision.views import HEIGHT_IN, PX_PER_IN, Reduced, tones
from tablecam_calibration.camera import Camera, Floats, at_height
from tablecam_calibration.resampling import halved, remapped

_SIDE_PX = 20
_STEPS_IN = (np.arange(2 * _SIDE_PX, dtype=np.float32) - _SIDE_PX + 0.5) / PX_PER_IN
_RADII_IN = np.hypot(*np.meshgrid(*[_STEPS_IN.reshape(-1, 2).mean(1)] * 2))
_BEAD = np.clip((0.46 - _RADII_IN) / 0.1, 0, 1)
_FACE = _RADII_IN < 0.25
_TABLE = (_RADII_IN > 0.46) & (_RADII_IN < 0.62)
_COARSE_BEAD = _BEAD.reshape(_SIDE_PX // 2, 2, -1, 2).mean((1, 3))
_SMOOTHING = np.exp(-((np.arange(_SIDE_PX) - np.arange(_SIDE_PX)[:, None]) ** 2) / 8).astype(np.float32)
_SMOOTHING /= _SMOOTHING.sum(1, keepdims=True)
_TINT_LENGTH = 3 * np.count_nonzero(_COARSE_BEAD)
_SAME_BEAD_IN = 0.45

LENGTH = _TINT_LENGTH + np.count_nonzero(_BEAD)
"""How many numbers describe one bead."""


@dataclass(frozen=True)
class Portraits:
    """Beads at some places (n, 2), each described by a row of `features` (n, LENGTH): its tints, then its details.

    Both are in the networks' logarithmic tones and relative to the table round the bead, so exposure matters little.
    """

    places_in: Floats
    features: Floats
    faces: Floats | None = None
    """The RGB levels (n, pixels, 3) of each one's middle. Only those that were just cut from a picture have them."""

    @classmethod
    def cut(cls, picture: Reduced, camera: Camera, middles_px: Floats) -> "Portraits":
        places = camera.locate(middles_px, HEIGHT_IN)
        levels = _views(picture, camera, places)
        views = tones(levels)
        views = views - np.median(views[:, _TABLE], axis=1)[:, None, None]
        weighted = views * _BEAD[..., None]
        tints = (weighted[:, ::2, ::2] + weighted[:, 1::2, ::2] + weighted[:, ::2, 1::2] + weighted[:, 1::2, 1::2]) / 4
        greys = views @ np.full(3, 1 / 3, np.float32)
        details = (greys - _SMOOTHING @ greys @ _SMOOTHING.T) * _BEAD
        features = np.c_[tints[:, _COARSE_BEAD > 0].reshape(len(places), -1), details[:, _BEAD > 0]]
        return cls(places, features, levels[:, _FACE])

    def __len__(self) -> int:
        return len(self.places_in)

    def __add__(self, other: "Portraits") -> "Portraits":
        return Portraits(np.vstack([self.places_in, other.places_in]), np.vstack([self.features, other.features]))

    def only(self, picks: np.ndarray) -> "Portraits":
        return Portraits(self.places_in[picks], self.features[picks], None if self.faces is None else self.faces[picks])

    @property
    def log_contrasts(self) -> Floats:
        """The log of how much fine detail each has."""
        return np.log(np.linalg.norm(self.features[:, _TINT_LENGTH:], axis=1) + 1e-3)

    def tint_distances(self) -> Floats:
        """How far apart each pair (n, n) is in coarse colour, from 0 for the same to 1 for nothing in common."""
        return self._distances(self.features[:, :_TINT_LENGTH])

    def detail_distances(self) -> Floats:
        """The same for glints, rims and shadows."""
        return self._distances(self.features[:, _TINT_LENGTH:])

    def _distances(self, rows: Floats) -> Floats:
        """A bead must not vouch for itself, so two portraits of one spot count as having nothing in common."""
        products, spots = rows @ rows.T, self.places_in @ np.array([1, 1j])
        distances = 1 - 2 * products / (products.diagonal() + products.diagonal()[:, None] + 1e-6)
        return np.where(np.abs(spots[:, None] - spots) < _SAME_BEAD_IN, 1, distances)


def _views(picture: Reduced, camera: Camera, places_in: Floats) -> Floats:
    """The RGB levels (n, side, side, 3) round some places, in the table's axes."""
    corners = picture.place(camera.project(at_height(places_in[:, None] + [(0, 0), (0.1, 0), (0, 0.1)], HEIGHT_IN)))
    middles, across, down = corners.astype(np.float32).transpose(1, 0, 2)[:, :, None, None]
    source = (
        middles + (across - middles) * (10 * _STEPS_IN[:, None]) + (down - middles) * (10 * _STEPS_IN[:, None, None])
    )
    flat = source.reshape(len(source), -1, 2)
    pixels = remapped(picture.pixels, flat)
    small = halved(pixels.reshape(-1, 2 * _SIDE_PX, 3))
    return small.reshape(-1, _SIDE_PX, _SIDE_PX, 3)
