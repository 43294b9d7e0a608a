"""The light of a room, as seen from the table."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from calibration.camera import Floats, at_height, unit
from training.render.surfaces import noise

SIDE = 256
_PLACES = np.stack(np.meshgrid(*[np.linspace(-1, 1, SIDE, dtype=np.float32)] * 2), axis=-1)
_DIRECTIONS = unit(at_height(_PLACES, np.sqrt(np.maximum(1 - (_PLACES**2).sum(-1), 0.01)))).astype(np.float32)
_INSIDE = (_PLACES**2).sum(-1) < 0.99


@dataclass(frozen=True)
class Sky:
    """Radiance (SIDE, SIDE) by the x and y of a direction, scaled so that a white table shows 1.

    On that disc equal areas light the table equally, so its mean is the table's irradiance.
    """

    radiance: Floats
    caustics: float
    """The share of light through glass that reaches the table."""

    def sample(self, fractions: Floats) -> Floats:
        """Directions (n, 3) towards the light, spread as the light is when `fractions` are even over 0 to 1."""
        order = np.argsort(self.radiance[_INSIDE], kind="stable")
        total = np.cumsum(self.radiance[_INSIDE][order], dtype=float)
        return _DIRECTIONS[_INSIDE][order[np.searchsorted(total, fractions * total[-1])]]

    def shade(self, normals: Floats) -> Floats:
        """Light on matt surfaces with `normals` (..., 3), where the table gets 1."""
        towards = self.sample((np.arange(32) + 0.5) / 32)
        direct = np.maximum(normals @ (towards / np.maximum(towards[:, 2:], 0.35)).T, 0).mean(-1)
        return direct + 0.15 * (1 - normals[..., 2])


def room(rng: Generator, towards_camera: Floats) -> Sky:
    """Walls and a ceiling with up to seven lamps or windows, one of which may be the camera's flash."""
    walls = np.exp(noise(rng, SIDE, rng.uniform(15, 90)) * rng.uniform(0, 0.8))
    walls *= np.exp(rng.uniform(np.log(0.08), np.log(0.9))) / walls[_INSIDE].mean()
    radiance, lamps = walls, rng.choice([1, 1, 1, 1, 2, 2, 3, 4])
    spotlit = rng.random() < 0.45
    lamps, highest_deg, widest = (rng.integers(2, 8), 68, 18) if spotlit else (lamps, 86, 60)
    for lamp_index, share in enumerate(rng.dirichlet(np.full(lamps, 2.0))):
        bearing, reach = rng.uniform(0, 2 * np.pi), np.cos(np.radians(rng.uniform(18, highest_deg)))
        place = np.array([np.cos(bearing), np.sin(bearing)]) * reach
        if lamp_index == 0 and rng.random() < 0.12:
            place = towards_camera[:2] + rng.normal(0, 0.04, 2)
        width = np.exp(rng.uniform(np.log(5), np.log(widest)))
        outline = (tuple((place + 1) * SIDE / 2), (width, width * rng.uniform(0.5, 1.5)), rng.uniform(0, 180))
        lamp = np.zeros((SIDE, SIDE), np.float32)
        if rng.random() < 0.5:
            cv2.ellipse(lamp, outline, (1,), -1)
        else:
            cv2.fillConvexPoly(lamp, cv2.boxPoints(outline).astype(np.int32), (1,))
        radiance = radiance + lamp * (share * 0.6 / max(lamp[_INSIDE].mean(), 1e-4))
    caustics = 1.0 if rng.random() < 0.7 else rng.uniform(0.3, 1.2)
    return Sky((radiance / radiance[_INSIDE].mean()).astype(np.float32), caustics)
