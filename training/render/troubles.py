"""What goes wrong with a webcam's picture in a living room. Each takes a frame and its time, and spoils the frame."""

import math
from collections.abc import Callable

import cv2
import numpy as np
from cv2.typing import MatLike

from training.render.filming import lit, shifted

Trouble = Callable[[MatLike, float], MatLike]


def _dimmed(picture: MatLike, shares: MatLike) -> MatLike:
    return lit(picture, (255 * shares).round().astype(np.uint8))


def shaking(picture: MatLike, time_s: float) -> MatLike:
    """An elbow jolts the table every few seconds."""
    reach_px = 0.003 * len(picture) * math.exp(-1.5 * (time_s % 3.7))
    return shifted(picture, reach_px * np.sin(time_s * np.array([23, 17])))


def banding(picture: MatLike, time_s: float) -> MatLike:
    """A lamp that flickers with the mains draws bands, which roll down the picture."""
    return _dimmed(picture, 0.94 + 0.06 * np.sin(np.linspace(0, 20, 120) + 7 * time_s)[:, None])


def hunting(picture: MatLike, time_s: float) -> MatLike:
    """Every few seconds the lens loses its focus twice, and finds it again."""
    blur_px = 0.003 * len(picture) * abs(math.sin(2 * math.pi * min((time_s + 1) % 4.3, 1)))
    return cv2.GaussianBlur(picture, (0, 0), blur_px) if blur_px > 0.3 else picture


def pacing(picture: MatLike, time_s: float) -> MatLike:
    """Someone walks to and fro under the lamp."""
    rows, columns = np.mgrid[-1:1:30j, -1:1:40j]
    away = np.hypot(columns - 1.3 * math.sin(0.9 * time_s), (rows - 0.7 * math.sin(0.37 * time_s)) / 2.5)
    return _dimmed(picture, 1 - 0.33 * np.clip(1.6 - 5 * away, 0, 1))


TROUBLES: dict[str, Trouble] = {each.__name__: each for each in (shaking, banding, hunting, pacing)}
