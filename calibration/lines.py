"""The long straight boundaries in a small copy of a picture."""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike

from calibration.camera import Floats

MOST_LINES = 36
_ANGLES = 360
_NEAR_PX = 2


@dataclass(frozen=True)
class Lines:
    """Lines `point @ normal == offset`. Position t along one is the point `offset * normal + t * along`."""

    normals: Floats
    offsets: Floats
    reach_px: int
    support: Floats
    """For each line and each t from -reach to reach: how clearly there is a boundary, 0 to 1; NaN off the picture."""

    @property
    def alongs(self) -> Floats:
        return self.normals[:, ::-1] * [-1, 1]


def _looks(picture: MatLike) -> MatLike:
    """Lightness, colour and roughness, with thin lines and specks removed: what tells one surface from another."""
    lab = cv2.cvtColor(picture, cv2.COLOR_RGB2Lab)
    flat = cv2.medianBlur(lab, 5).astype(np.float32)
    lightness = lab[..., 0].astype(np.float32)
    detail = np.abs(lightness - cv2.medianBlur(lightness, 3))
    roughness = cv2.medianBlur(np.minimum(cv2.blur(detail, (3, 3)) * 16, 255).astype(np.uint8), 7)
    channels = [90 * np.log(flat[..., 0] + 30), 1.6 * flat[..., 1], 1.6 * flat[..., 2], 9 * np.log(roughness + 8.0)]
    return cv2.GaussianBlur(cv2.merge([channel.astype(np.float32) for channel in channels]), (5, 5), 1)


def _slopes(looks: MatLike) -> tuple[Floats, Floats]:
    """The steepest change of any mix of channels at each pixel: its size, and its direction from 0 to pi."""
    across, down = (cv2.Sobel(looks, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    xx, xy, yy = (cv2.transform(a * b, np.ones((1, 4))) for a, b in ((across, across), (across, down), (down, down)))
    size, twice = cv2.cartToPolar(xx - yy, 2 * xy)
    return np.sqrt(size), twice / 2


def _vote(points: Floats, angles: Floats, weights: Floats, reach: int) -> tuple[Floats, Floats]:
    """Hough transform in which each boundary point votes only near its own direction."""
    bins = (np.round(angles / np.pi * _ANGLES).astype(int)[:, None] + np.arange(-10, 11)) % _ANGLES
    every = np.arange(_ANGLES) * np.pi / _ANGLES
    offsets = points[:, :1] * np.cos(every)[bins] + points[:, 1:] * np.sin(every)[bins]
    cells = bins * (2 * reach + 1) + np.round(offsets).astype(int) + reach
    votes = np.bincount(cells.ravel(), np.repeat(weights, bins.shape[1]), _ANGLES * (2 * reach + 1))
    votes = votes.reshape(_ANGLES, -1).astype(np.float32)
    # A line at angle pi is the one at 0 with its offset negated.
    wrapped = cv2.GaussianBlur(np.vstack([votes[-8:, ::-1], votes, votes[:8, ::-1]]), (5, 3), 1)
    peaks = np.where(wrapped >= cv2.dilate(wrapped, np.ones((7, 7))), wrapped, 0)[8:-8]
    rows, columns = np.nonzero(peaks > 4)
    best = np.argsort(-peaks[rows, columns])[: 3 * MOST_LINES]
    return every[rows[best]], (columns[best] - reach).astype(float)


def find_lines(picture: MatLike) -> Lines:
    """The strongest lines in an RGB picture a few hundred pixels wide, with its middle as the origin."""
    size, angle = _slopes(_looks(picture))
    clarity = size**2 / (size**2 + 1.5**2)
    across, down = ((size * turn(angle) * 16).astype(np.int16) for turn in (np.cos, np.sin))
    ridges = cv2.Canny(across, down, 12, 20, L2gradient=True)
    rows, columns = np.nonzero(ridges)
    middle, reach = (np.array(size.shape[::-1]) - 1) / 2, int(np.hypot(*size.shape) / 2) + 2
    points, angles, weights = np.stack([columns, rows], 1) - middle, angle[rows, columns], clarity[rows, columns]
    found, offsets = _vote(points, angles, weights, reach)
    normals = np.stack([np.cos(found), np.sin(found)], 1)

    # Each point backs only the first line that passes it, so that one long boundary does not fill the list.
    kept: list[int] = []
    free, support = np.ones(len(points), bool), []
    facing, steps = np.stack([np.cos(angles), np.sin(angles)], 1), np.arange(-reach, reach + 1)
    for index, (normal, offset) in enumerate(zip(normals, offsets, strict=True)):
        near = np.flatnonzero(np.abs(points @ normal - offset) < _NEAR_PX + 0.5)
        near = near[np.abs(facing[near] @ normal) > 0.96]
        if len(kept) == MOST_LINES or free[near].sum() <= 0.3 * len(near):
            continue
        free[near], along = False, normal[::-1] * [-1, 1]
        backing = np.zeros((1, len(steps)), np.float32)
        np.maximum.at(backing[0], np.round(points[near] @ along).astype(int) + reach, weights[near])
        seen = (np.abs(offset * normal + steps[:, None] * along) < middle - 1).all(1)
        kept.append(index)
        support.append(np.where(seen, cv2.dilate(backing, np.ones((1, 3)))[0], np.nan))
    return Lines(normals[kept], offsets[kept], reach, np.reshape(support, (len(kept), len(steps))))
