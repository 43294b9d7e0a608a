"""From what every cell of a view says to one row for each thing that may be a piece."""

import cv2
import numpy as np

from tablecam.vision.networks import Output, chance
from tablecam.vision.views import CELL_PX, PX_PER_IN
from tablecam_calibration.camera import Floats

CELL_IN = CELL_PX / PX_PER_IN
MOST_SIGHTINGS = 1000
_AGREEMENT_IN = 0.12
"""Cells whose points are farther apart than about this are speaking of different things."""
_AROUND = np.array([(column, row) for row in (-1, 0, 1) for column in (-1, 0, 1)])


def _peaks(logits: Floats, least: float) -> np.ndarray:
    """Local maxima (n, 2) as column and row, highest first. Diagonal neighbours may be touching beads."""
    highest = cv2.dilate(logits, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    rows, columns = np.nonzero((logits >= highest) & (logits > least))
    return np.c_[columns, rows][np.argsort(-logits[rows, columns])[:MOST_SIGHTINGS]]


def _asked(output: Output, maps: Floats, cells: np.ndarray) -> tuple[Floats, Floats]:
    """The rows of some cells (..., 2), and their points (..., k, 2) in inches from the first cell of the view."""
    cells = np.clip(cells, 0, np.array(maps.shape[1::-1]) - 1)
    rows = maps[cells[..., 1], cells[..., 0]]
    offsets = rows[..., output.POINTS].reshape(*rows.shape[:-1], rows[..., output.LOG_ERRORS].shape[-1], 2)
    return rows, offsets + cells[..., None, :] * CELL_IN


def _agreement(gaps_in: Floats, slack_in: Floats) -> Floats:
    return np.exp(-(gaps_in**2).sum(-1) / (_AGREEMENT_IN**2 + slack_in**2))


def _mean(values: Floats, weights: Floats) -> Floats:
    """Over the voters, which are the second axis."""
    return (values * weights).sum(1) / weights.sum(1)


def pooled(output: Output, said: Floats, least_logit: float) -> tuple[Floats, Floats]:
    """Rows (n, outputs) and points (n, k, 2), as in `_asked`, from all that a view said.

    The cells round a piece's middle vote on what it is. On each point the cells beside that point vote too, for they
    see it best.
    """
    maps = said[..., output.COLUMNS]
    peaks = _peaks(np.ascontiguousarray(maps[..., output.PRESENT]), least_logit)
    (own, own_points), (rows, points) = _asked(output, maps, peaks), _asked(output, maps, peaks[:, None] + _AROUND)
    slack = 2 * np.exp(own[:, output.LOG_ERRORS])
    agreement = _agreement(points.mean(2) - own_points.mean(1)[:, None], slack.mean(1)[:, None])
    voices = chance(rows[..., output.PRESENT]) * agreement + 1e-9
    row = _mean(rows, voices[..., None])
    row[:, output.PRESENT], voices = own[:, output.PRESENT], voices / voices.max(1, keepdims=True, initial=0)

    found = np.empty_like(own_points)
    for k, column in enumerate(range(output.LOG_ERRORS.start, output.LOG_ERRORS.stop)):
        first = _mean(points[:, :, k], (voices * np.exp(-2 * rows[..., column]))[..., None])
        cells = np.round(first / CELL_IN).astype(int)[:, None] + _AROUND
        beside, votes = _asked(output, maps, cells)
        taught = np.linalg.norm(cells * CELL_IN - first[:, None], axis=-1) < 0.9 * output.REACH_IN
        near = taught * _agreement(votes[:, :, k] - first[:, None], slack[:, k, None])
        log_errors = np.hstack([rows[..., column], beside[..., column]])
        weights = np.hstack([voices / 2, near]) * np.exp(-3 * log_errors)
        found[:, k] = _mean(np.hstack([points[:, :, k], votes[:, :, k]]), weights[..., None])
        row[:, column] = _mean(log_errors, weights)
    return row, found
