"""From sightings to inches: fits each piece's known solid through the camera."""

from dataclasses import dataclass

import numpy as np

from tablecam.pieces import Posture, ends
from tablecam.vision.bead_size import BeadSize
from tablecam.vision.networks import SHAPES, BeadOutput, PyramidOutput, shares
from tablecam.vision.sightings import Sightings
from tablecam_calibration.camera import Camera, Floats, at_height
from tablecam_calibration.evidence import Rods
from tablecam_calibration.solve import Calibration

_ENDS = np.array([ends(size, posture) for posture, size in SHAPES])
"""The tip and the middle of the base (shapes, 2, 3), at the origin with heading 0."""
_STANDING = np.array([posture is Posture.STANDING for posture, _ in SHAPES])
_RADII_IN = np.array([size.base_in for _, size in SHAPES]) * np.where(_STANDING, 0.5, 0.38)

POLL_REACH_IN = 5
_SPREAD_PER_MISS = 0.8
"""The standard deviation along one axis for each inch of expected miss."""
_ROD_SPREAD_PER_MISS = 1.1
"""Rendered pyramids bear half of this, but real ones are vaguer than the network expects."""
_BEAD_HEIGHT_SPREAD_IN = 0.02
_MOST_UNLIKE_IN = 0.15


@dataclass(frozen=True)
class Placed:
    """Sightings with their centres (n, 2), their tops or tips (n, 3) and those points' own standard deviations."""

    sightings: Sightings
    centres_in: Floats
    tops_in: Floats
    spreads_in: Floats
    radii_in: Floats
    """Of the largest circle that each covers on the table."""

    def errors_in(self, calibration: Calibration) -> Floats:
        """The 95% error that each adds to a distance. The two ends of a distance share the camera's part."""
        stretch = calibration.spread_in(self.tops_in, POLL_REACH_IN)
        return 2 * np.sqrt(self.spreads_in**2 + stretch**2 / 2 + calibration.parallax_spread_in(self.tops_in) ** 2)


@dataclass(frozen=True)
class PlacedBeads(Placed):
    alike: np.ndarray
    """Which are about as tall as the rest. A flat one among glass beads is probably a coin."""


@dataclass(frozen=True)
class PlacedPyramids(Placed):
    shapes: Floats
    """The chance (n, shapes) of each of `SHAPES`."""
    headings_deg: Floats
    strains_in: Floats
    """How far the two ends are from fitting the likeliest shape."""


def place_beads(sightings: Sightings, camera: Camera, beads: BeadSize) -> PlacedBeads:
    """A game's beads are alike, so all get the height of their set."""
    height = beads.height_in
    centres = camera.locate(sightings.middles_px, height / 2)
    tops = at_height(centres, height)
    spreads = np.hypot(_SPREAD_PER_MISS * sightings.misses_in[:, 0], _BEAD_HEIGHT_SPREAD_IN / 2)
    alike = np.abs(sightings.said[:, BeadOutput.HEIGHT] - height) < _MOST_UNLIKE_IN
    # The smaller beads of a bag can lie closer together than the usual ones.
    radii = np.minimum(sightings.said[:, BeadOutput.DIAMETER], beads.diameter_in) / 2
    return PlacedBeads(sightings, centres, tops, spreads, radii, alike)


def place_pyramids(sightings: Sightings, camera: Camera) -> PlacedPyramids:
    """Try every size and posture on the two ends that were seen, and weigh each fit with what the network thought."""
    seen = camera.locate(sightings.points_px[:, None], _ENDS[..., 2]) @ np.array([1, 1j])
    axes = seen[..., 0] - seen[..., 1]
    aims = axes / np.maximum(np.abs(axes), 1e-9)
    strains = np.abs(np.abs(axes) - (_ENDS[:, 0, 0] - _ENDS[:, 1, 0]))
    slack = np.hypot(2 * np.linalg.norm(sightings.misses_in, axis=1), 0.1)[:, None]
    shapes = shares(sightings.said[:, PyramidOutput.SHAPE] - 1.5 * np.log1p((strains / slack) ** 2))

    each, best = np.arange(len(seen)), shapes.argmax(1)
    trust = sightings.misses_in**-2
    centres = ((seen - aims[..., None] * _ENDS[..., 0])[each, best] * trust).sum(1) / trust.sum(1)
    tips = centres + aims[each, best] * _ENDS[best, 0, 0]
    tips_in = np.stack([tips.real, tips.imag, _ENDS[best, 0, 2]], axis=1)
    cosines, sines = sightings.said[:, PyramidOutput.FACE].T
    faces = np.degrees(np.arctan2(sines, cosines) / 4) % 90
    faces = np.where(np.hypot(cosines, sines) > 0.5, faces, np.nan)
    headings = np.where(_STANDING[best], faces, np.angle(aims[each, best], deg=True) % 360)
    misses = np.where(_STANDING[best], sightings.misses_in.min(1), sightings.misses_in[:, 0])
    spreads = _SPREAD_PER_MISS * misses
    centres_in = np.stack([centres.real, centres.imag], axis=1)
    return PlacedPyramids(
        sightings, centres_in, tips_in, spreads, _RADII_IN[best], shapes, headings, strains[each, best]
    )


def rods_among(pyramids: PlacedPyramids, camera: Camera) -> Rods:
    """The pyramids whose shape is plain, from the middle of the base to the tip, as evidence of the camera."""
    plain = pyramids.shapes.max(1, initial=0) * pyramids.sightings.chances > 0.8
    seen, ends_in = pyramids.sightings.only(plain), _ENDS[pyramids.shapes.argmax(1)[plain], ::-1]
    misses_px = np.linalg.norm(seen.misses_in, axis=1) * camera.px_per_in(pyramids.tops_in[plain])
    lengths_in = np.abs(ends_in[:, 1, 0] - ends_in[:, 0, 0])
    return Rods(seen.points_px[:, ::-1], ends_in[..., 2], lengths_in, _ROD_SPREAD_PER_MISS * misses_px)
