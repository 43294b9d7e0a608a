"""Beads are round, so on a table whose proportions were given wrongly they come out oval.

Shadows and glints limit this to about 13%. It catches a gross error at the pour, before any pyramid shows the camera's
angle, and tells a wrong size from a squashed picture, in which beads stay round on the table.
"""

import numpy as np

from tablecam.vision.networks import BeadOutput
from tablecam.vision.sightings import Sightings
from tablecam.vision.size_evidence import Estimate
from tablecam.vision.views import HEIGHT_IN, Reduced, tones
from tablecam_calibration.camera import Camera, Floats, at_height
from tablecam_calibration.resampling import remapped

_FEWEST_BEADS = 8
_MOST_BEADS = 40
_SPREAD = 0.13
_RESPONSE = 0.55
"""The share of a stretch that shows, since a camera solved for it expects beads to be oval in part."""
_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_LOG_RADII = np.linspace(-0.45, 0.45, 31)
_TRIED_RADII = np.linspace(-0.01, 0.11, 7)
_TRIED_STRETCHES = np.linspace(-0.45, 0.45, 46)
_DOME = 1.1
"""A bead's outline is that of a spheroid this much taller than the bead."""
_SHARPNESS = 4


def _rings(picture: Reduced, camera: Camera, beads: Sightings) -> Floats:
    """The tones (n, angles, radii, 3) round each bead, on rings that are shaped as its outline should be."""
    places, diameters = camera.locate(beads.middles_px, HEIGHT_IN), beads.said[:, BeadOutput.DIAMETER]
    leans = (places - camera.position_in[:2]) @ np.array([1, 1j]) / camera.position_in[2]
    tallness = _DOME * np.median(beads.said[:, BeadOutput.HEIGHT] / diameters)
    away, extra = np.exp(1j * np.angle(leans))[:, None], np.hypot(1, tallness * np.abs(leans))[:, None] - 1
    spokes = np.exp(1j * _ANGLES)
    spokes = (spokes + extra * (spokes / away).real * away) * diameters[:, None] / 2
    middles = picture.place(beads.middles_px)[:, None]
    rims = picture.place(camera.project(at_height(places[:, None] + np.dstack([spokes.real, spokes.imag]), HEIGHT_IN)))
    source = (middles[:, None] + (rims - middles)[:, :, None] * np.exp(_LOG_RADII)[:, None]).astype(np.float32)
    flat = source.reshape(-1, len(_LOG_RADII), 2)
    pixels = remapped(picture.pixels, flat)
    return tones(pixels).reshape(*source.shape[:-1], 3)


def stretch_by_beads(picture: Reduced, camera: Camera, beads: Sightings) -> Estimate | None:
    """The log of the table's true width over depth, less that which the camera was solved for."""
    plain = beads.only(np.flatnonzero(beads.chances > 0.9)[:_MOST_BEADS])
    if len(plain.said) < _FEWEST_BEADS:
        return None
    picture = picture.for_views(camera, at_height(camera.locate(plain.middles_px)))
    steps = np.linalg.norm(np.diff(_rings(picture, camera, plain), axis=2), axis=-1)
    log_radii = (_LOG_RADII[1:] + _LOG_RADII[:-1]) / 2
    edges = np.log(np.median(steps, axis=0) / np.exp(log_radii) + 0.003)
    # A rim shows on both sides of a bead, and a shadow on one.
    edges = np.minimum(*np.split(edges, 2))
    outlines = _TRIED_RADII[:, None, None] - _TRIED_STRETCHES[:, None] / 2 * np.cos(2 * _ANGLES)
    merits = sum(np.interp(outlines[..., index], log_radii, edge) for index, edge in enumerate(edges))
    weights = np.exp(_SHARPNESS * (merits - np.max(merits)) / (np.std(merits) + 1e-9)).sum(0)
    return Estimate(value=weights @ _TRIED_STRETCHES / weights.sum() / _RESPONSE, spread=_SPREAD)
