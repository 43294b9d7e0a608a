"""What cameras do to a clean render: colour casts, shadows, blur, low resolution, noise and compression."""

from functools import cache

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.random import Generator

from calibration.camera import Floats
from training.render.surfaces import noise


@cache
def _grain() -> Floats:
    return np.random.default_rng(0).standard_normal((1024, 1024, 3), np.float32)


def _toned(rng: Generator, picture: MatLike) -> MatLike:
    warmth, tint = rng.normal(0.02, 0.07), rng.normal(0, 0.025)
    gains = np.exp(np.array([warmth, tint, -1.3 * warmth]) + rng.triangular(-0.6, 0, 0.2))
    levels = np.minimum(np.linspace(0, 1, 256)[:, None] * gains, 1) ** np.exp(rng.normal(0, 0.12))
    levels += rng.uniform(-0.15, 0.6) * (levels**2 * (3 - 2 * levels) - levels)
    toned = cv2.LUT(picture, (levels * 255).round().astype(np.uint8)[:, None])
    saturation = np.exp(rng.normal(0.04, 0.15))
    return cv2.transform(toned, saturation * np.eye(3) + (1 - saturation) * np.array([0.3, 0.55, 0.15]))


def spoil(rng: Generator, picture: MatLike) -> MatLike:
    """A square RGB picture as some camera might have taken it, at the same size."""
    side = len(picture)
    small = side if rng.random() < 0.4 else int(side * rng.triangular(0.45, 0.95, 1))
    light = cv2.GaussianBlur(_toned(rng, picture), (5, 5), max(0.4 * side / small * rng.uniform(0.3, 1.4), 0.1))
    light = cv2.resize(light, (small, small)).astype(np.float32)
    if rng.random() < 0.25:
        shadow = np.clip(noise(rng, small, 90) * rng.uniform(0.5, 8), 0, 1)
        light *= (1 - shadow * np.float32(rng.uniform(0.1, 0.5)))[..., None]
    top, left = rng.integers(1024 - small, size=2)
    light += _grain()[top : top + small, left : left + small] * np.float32(8 * rng.random() ** 2)
    if rng.random() < 0.4:
        sharpening = rng.uniform(0.2, 1.0)
        light = cv2.addWeighted(light, 1 + sharpening, cv2.GaussianBlur(light, (5, 5), 1.1), -sharpening, 0)
    taken: MatLike | None = np.clip(light, 0, 255).astype(np.uint8)
    assert taken is not None
    if small < side or rng.random() < 0.3:
        stored = cv2.imencode(".jpg", taken[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 97))])[1]
        taken = cv2.imdecode(stored, cv2.IMREAD_COLOR_RGB)
        assert taken is not None
    return cv2.resize(taken, (side, side), interpolation=cv2.INTER_CUBIC)
