"""Where a picture has the colours of the table's top. That tells its edges from those of sleeves, paper and floor."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike

from tablecam_calibration.camera import Floats
from tablecam_calibration.resampling import remapped

_DIAGONAL_PX = 160
USUAL_LEVELS, _HUES = 16, 40
_LOG_VALUES = np.log(np.arange(256, dtype=np.float32) + 20)
_TO_LIGHTNESS_AND_HUES = np.array([[1 / 3, 1 / 3, 1 / 3], [1, -1, 0], [0.5, 0.5, -1]], np.float32)
_MIDDLE_SHARE = 0.75
"""People and their things keep to the edges, so the top's colours are taken from this much of its width."""
_ELSEWHERE_WEIGHT = 0.5
_RARE = 0.07
"""A colour this much rarer than the top's usual ones is as likely as not to be something lying on it."""


def shrunk(picture: MatLike, diagonal_px: int) -> MatLike:
    """A small copy, each pixel of which is the mean of a few samples. Averaging them all would take much longer."""
    full = np.array(picture.shape[1::-1])
    width, height = np.maximum(full * diagonal_px / np.hypot(*full), 8).round().astype(int).tolist()
    return cv2.resize(cv2.resize(picture, (2 * width, 2 * height)), (width, height), interpolation=cv2.INTER_AREA)


def log_colours(picture: MatLike) -> Floats:
    """Log lightness and two log ratios of colour (rows, columns, 3). A shadow changes only the first."""
    return cv2.transform(cv2.LUT(picture, _LOG_VALUES), _TO_LIGHTNESS_AND_HUES)


@dataclass(frozen=True)
class Surface:
    """The chance (rows, columns), by its colour alone, that each part of a picture of `size_px` shows the top."""

    chances: Floats
    size_px: tuple[int, int]

    @classmethod
    def unknown(cls) -> "Surface":
        """One that favours no boundary, for a thing that is too small for its colours to be mapped."""
        return cls(np.zeros((1, 1), np.float32), (1, 1))

    @classmethod
    def within(cls, picture: MatLike, outline_px: Floats, levels: int = USUAL_LEVELS) -> "Surface":
        """By histogram back-projection, from the colours inside and outside a rough convex outline (n, 2).

        With more `levels` of lightness it tells closer greys apart, but takes more shadows for something else.
        """
        colours, size_px = log_colours(shrunk(picture, _DIAGONAL_PX)), (picture.shape[1], picture.shape[0])
        shades = np.interp(colours[..., 0], _LOG_VALUES[[0, -1]], (0, levels - 0.01)).astype(int)
        hues = ((np.tanh(1.3 * colours[..., 1:]) + 1) * (_HUES - 0.01) / 2).astype(int)
        cells = (hues[..., 0] * _HUES + hues[..., 1]) * levels + shades
        blur = np.exp(-((np.arange(levels)[:, None] - np.arange(levels)) ** 2) / 2.5).astype(np.float32)
        outline = outline_px * cells.shape[1] / size_px[0]

        def inside(share: float) -> np.ndarray:
            scaled = outline.mean(0) + share * (outline - outline.mean(0))
            return cv2.fillConvexPoly(np.zeros(cells.shape, np.uint8), scaled.astype(np.int32), (1,)) > 0

        def density(where: np.ndarray) -> Floats:
            counts = np.bincount(cells[where], minlength=_HUES**2 * levels).astype(np.float32)
            smooth = cv2.GaussianBlur(counts.reshape(_HUES, _HUES, levels), (5, 5), 0.9).reshape(-1, levels)
            return (smooth @ blur).ravel()[cells] / max(np.count_nonzero(where), 1)

        middle = inside(_MIDDLE_SHARE)
        on_top, elsewhere = density(middle), density(~inside(1.1))
        usual = on_top[middle].mean() if middle.any() else 1
        return cls((on_top / (on_top + _ELSEWHERE_WEIGHT * elsewhere + _RARE * usual)).astype(np.float32), size_px)

    def at(self, pixels: Floats, origin_px: Sequence[float] | Floats = (0, 0)) -> Floats:
        """The chances at pixels (..., 2), which are counted from `origin_px`."""
        if not pixels.size:
            return np.zeros(pixels.shape[:-1], np.float32)
        scale = self.chances.shape[1] / self.size_px[0]
        to_cells = np.array([(scale, 0, origin_px[0] * scale - 0.5), (0, scale, origin_px[1] * scale - 0.5)])
        cells = cv2.transform(pixels.astype(np.float32).reshape(-1, pixels.shape[-2], 2), to_cells)
        chances = remapped(self.chances, cells, cv2.INTER_NEAREST)
        return chances.reshape(pixels.shape[:-1])
