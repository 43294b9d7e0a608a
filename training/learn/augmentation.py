"""What wear and cameras do to a clean render: stains, casts, overexposure, shadow, glare, blur, noise and JPEG."""

from functools import cache

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.random import Generator

from tablecam.vision.views import Reduced
from tablecam_calibration.camera import Floats
from training.render.surfaces import noise

_GRAIN_SIDE = 768
_STAINS = 60


@cache
def _grains() -> list[Floats]:
    """Noise of unit spread: fine and coloured, fine and grey, then blotchy as after demosaicing."""
    fine = np.random.default_rng(0).standard_normal((_GRAIN_SIDE, _GRAIN_SIDE, 3), np.float32)
    grains = [fine, 0.3 * fine + fine.mean(-1, keepdims=True), cv2.GaussianBlur(fine, (5, 5), 0.7)]
    return [grain / grain.std() for grain in grains]


@cache
def _stains() -> list[Floats]:
    """Marks of about unit strength, light and dark: specks in clusters, smudges, scratches and rings."""
    rng, stains = np.random.default_rng(0), []
    for _ in range(_STAINS):
        stain, largest = np.zeros((_GRAIN_SIDE, _GRAIN_SIDE), np.float32), rng.uniform(3, 32)
        clusters = rng.uniform(0, _GRAIN_SIDE, (rng.integers(40, 500), 1, 2))
        for place in (clusters + rng.normal(0, rng.uniform(4, 14), (len(clusters), 5, 2))).reshape(-1, 2).astype(int):
            radii, width = (largest * rng.random(2) ** 0.7 / 2).astype(int) + 1, int(rng.choice([-1, 1, 2]))
            arc, level = 360 if width < 0 else rng.uniform(60, 300), rng.normal(0.1, 0.7) * min(1, 9 / largest) ** 0.5
            cv2.ellipse(stain, place.tolist(), radii.tolist(), rng.uniform(0, 360), 0, arc, (level,), width)
        stains.append(cv2.GaussianBlur(stain, (0, 0), rng.uniform(0.5, 1.6)))
    return stains


def _part(rng: Generator, maps: list[Floats], side: int) -> Floats:
    """A square from one of some maps, which is repeated if it is too small."""
    chosen, repeats = maps[rng.integers(len(maps))], side // _GRAIN_SIDE + 1
    chosen = chosen if repeats == 1 else cv2.repeat(chosen, repeats, repeats)
    top, left = rng.integers(len(chosen) - side, size=2)
    return chosen[top : top + side, left : left + side]


def _toned(rng: Generator, picture: MatLike) -> MatLike:
    warmth = rng.normal(0.01, 0.055) if rng.random() < 0.85 else rng.uniform(-0.22, 0.3)
    greenness = rng.normal(0, 0.022 if rng.random() < 0.92 else 0.12)
    exposure = rng.triangular(-1.05, 0, 0.32) if rng.random() < 0.92 else rng.uniform(0.3, 0.7)
    gains = np.exp(np.array([warmth, greenness, -1.3 * warmth]) + exposure)
    levels = np.minimum(np.linspace(0, 1, 256)[:, None] * gains, 1) ** np.exp(rng.normal(0, 0.12))
    levels += rng.triangular(-0.2, 0, 0.8) * (levels**2 * (3 - 2 * levels) - levels)
    toned = cv2.LUT(picture, (levels * 255).round().astype(np.uint8)[:, None])
    saturation = np.exp(rng.normal(0.04, 0.17))
    return cv2.transform(toned, saturation * np.eye(3) + (1 - saturation) * np.array([0.3, 0.55, 0.15]))


def _shaken(rng: Generator, picture: MatLike) -> MatLike:
    way = np.exp(1j * rng.uniform(0, np.pi))
    places = (np.arange(-3, 4) + 1j * np.arange(-3, 4)[:, None]) / way
    streak = np.exp(-((places.real / rng.uniform(0.8, 2.2)) ** 2) - (places.imag / 0.6) ** 2)
    return cv2.filter2D(picture, -1, streak / streak.sum())


def _hues_smoothed(rng: Generator, picture: MatLike) -> MatLike:
    """As video and a phone's noise reduction leave it: a small piece keeps its outline, and loses its colour."""
    parts = cv2.cvtColor(picture, cv2.COLOR_RGB2YCrCb)
    smooth = cv2.GaussianBlur(parts, (0, 0), rng.uniform(0.7, 2))
    smooth[..., 0] = parts[..., 0]
    return cv2.cvtColor(smooth, cv2.COLOR_YCrCb2RGB)


def _compressed(rng: Generator, picture: MatLike) -> MatLike:
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.triangular(30, 88, 98))]
    stored = cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), quality)[1]
    return np.asarray(cv2.imdecode(stored, cv2.IMREAD_COLOR_RGB))


def augmented(rng: Generator, picture: MatLike, px_per_in: float) -> Reduced:
    """A square RGB picture as some camera might have taken it, often with fewer pixels."""
    full = len(picture)
    if rng.random() < 0.3:
        stain = _part(rng, _stains(), full) * np.float32(rng.uniform(0.04, 0.26))
        picture = cv2.multiply(
            picture, cv2.merge([1 + stain * hue for hue in rng.uniform(0.5, 1.5, 3).tolist()]), dtype=cv2.CV_8U
        )
    side = full if rng.random() < 0.3 else min(int(full * rng.triangular(11, 25, 44) / px_per_in), full)
    if rng.random() < 0.5:
        picture = cv2.GaussianBlur(picture, (7, 7), full / side * rng.triangular(0.2, 0.3, 1))
    taken = _toned(rng, cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA))
    if rng.random() < 0.1:
        taken = _shaken(rng, taken)
    if rng.random() < 0.25:
        shadow = np.clip(noise(rng, side, side / 3) * rng.uniform(0.5, 8), 0, 1) * np.float32(rng.uniform(0.1, 0.5))
        taken = cv2.multiply(taken, cv2.merge([1 - shadow] * 3), dtype=cv2.CV_8U)
    if rng.random() < 0.14:
        glare = np.clip(noise(rng, side, side / 1.5) + 0.5, 0, 2) * np.float32(rng.triangular(0.03, 0.1, 0.38))
        taken = cv2.add(taken, cv2.multiply(255 - taken, cv2.merge([glare] * 3), dtype=cv2.CV_8U))
    taken = cv2.addWeighted(taken, 1, _part(rng, _grains(), side), 9 * rng.random() ** 2.5, 0, dtype=cv2.CV_8U)
    if rng.random() < 0.15:
        taken = cv2.bilateralFilter(taken, int(rng.choice([3, 5])), rng.uniform(10, 40), 2)
    if rng.random() < 0.15:
        taken = _hues_smoothed(rng, taken)
    if rng.random() < 0.15:  # Phones raise the contrast within each part of a picture.
        boost, reach = rng.uniform(0.15, 0.7), int(rng.integers(9, 60))
        taken = cv2.addWeighted(taken, 1 + boost, cv2.blur(taken, (reach, reach)), -boost, 0)
    if rng.random() < 0.4:
        sharpening = rng.uniform(0.2, 1.1)
        taken = cv2.addWeighted(taken, 1 + sharpening, cv2.GaussianBlur(taken, (5, 5), 1.1), -sharpening, 0)
    return Reduced(_compressed(rng, taken) if rng.random() < (0.85 if side < full else 0.3) else taken, side / full)
