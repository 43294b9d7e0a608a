"""Lays a strip exactly along one side of a rough four-sided outline, and finds the stretches of it that show."""

import cv2
import numpy as np
from cv2.typing import MatLike

from tablecam_calibration.camera import Floats
from tablecam_calibration.profiles import lengths
from tablecam_calibration.steps import BIN_PLACES, BINS, SIDE_SHARE, SteppedStrip, fitted_curve
from tablecam_calibration.strips import REACH, Strip, finest_step
from tablecam_calibration.surface import Surface
from tablecam_calibration.tracing import Search

_SEARCH_ROWS = 36
"""To each side of the outline, in the coarse strip that is searched."""
_TILTS, _BENDS = (grid.ravel() for grid in np.meshgrid(np.arange(-15, 16, 1.5), np.arange(-4, 5, 2)))
_CURVES = _TILTS[:, None] * BIN_PLACES + _BENDS[:, None] * (BIN_PLACES**2 - 0.25)
_CURVE_ROWS = np.round(_CURVES.T).astype(int)
_BEND_ROWS = 6
_TELLING = (0.3 + BIN_PLACES**2) / (0.3 + BIN_PLACES**2).sum()
"""How much each bin says for a side. People and their things are mostly at the middle, so the ends say more."""
_NEAR_ROWS = 1.8
_PEAK_ROWS = 2
_FAINTEST = 0.35
"""Against the side's clearest stretches. Anything fainter is a fold of a sleeve, or the like."""
_PLAIN_CLARITY = 0.5
_PLAIN_TOP_CHANCE = 0.6
_EDGE_BLUR_ROWS = 2
_HALVING_CUTS = 2
"""A line counts for half if it cuts through the top in this many bins."""


def _unbroken_top(strip: Strip, surface: Surface) -> np.ndarray:
    """Where (rows, bins) the top's colours carry on outwards from the innermost row, with no step between."""
    on_top = (surface.at(strip.grid_px) > _PLAIN_TOP_CHANCE) & strip.in_picture
    unbroken = np.logical_and.accumulate(on_top & (strip.clarity < _PLAIN_CLARITY))
    return unbroken[strip.index(strip.rows + _EDGE_BLUR_ROWS)]


def _lined_up(strip: Strip, backing: Floats, cuts_top: np.ndarray, search: Search) -> tuple[Floats, float]:
    """The rows (bins) of the clearest boundary within reach, and its bend, by a Hough transform.

    All the parallel lines are matched at once, for a curve could hop from one of them to the next. A sleeve that
    lies along the edge makes as clear a line, but one that cuts through the top beyond the sleeve's ends.
    """
    most, size = int(min(search.reach, REACH) / strip.step), strip.steepness[..., None]
    # A plain step is as clear on its flanks as at its peak, and a line along a flank would be traced in no bin.
    on_peak = np.exp(-(((strip.nearest_steps[0] - strip.rows[:, None]) / _PEAK_ROWS) ** 2))
    scale = (backing * strip.clarity * on_peak)[..., None] / (size + 1e-6)
    marks = np.dstack([strip.slopes * scale, size * scale, cuts_top])
    padded = np.zeros((BINS, 4 * _SEARCH_ROWS + 1, marks.shape[-1]), np.float32)
    padded[:, strip.rows.astype(int) + 2 * _SEARCH_ROWS] = marks.swapaxes(0, 1)
    windows = np.lib.stride_tricks.sliding_window_view(padded, (2 * most + 1, marks.shape[-1]), (1, 2))
    totals = windows[np.arange(BINS)[:, None], _CURVE_ROWS + 2 * _SEARCH_ROWS - most, 0].sum(0)
    scores = lengths(totals[..., :-1]) / (1 + totals[..., -1] / _HALVING_CUTS)
    priors = np.exp(-((_BENDS / _BEND_ROWS) ** 2) - (_TILTS * strip.step / search.tilt) ** 2)
    best = int((np.square(np.square(scores)).sum(1) * priors).argmax())
    return scores[best].argmax() - most + _CURVES[best], float(_BENDS[best])


def side_strip(picture: MatLike, corners_px: Floats, across: float, surface: Surface, search: Search) -> SteppedStrip:
    """The strip along the boundaries near the side from the first of `corners_px` to the second, which a lens may bend.

    `across` is the distance to the opposite side, as a share of the table's mean side.
    """
    square = np.array([[-1, 0], [1, 0], [1, -across], [-1, -across]], np.float32)
    from_square = cv2.getPerspectiveTransform(square, corners_px.astype(np.float32))

    def laid(samples_in_bin: int, curve: Floats) -> tuple[Floats, Floats]:
        along = ((np.arange(BINS * samples_in_bin) + 0.5) / (BINS * samples_in_bin) * 2 - 1) * SIDE_SHARE
        places = np.stack([along, np.polyval(curve, along)], 1) + np.array([[[0, 0]], [[0, 1e-4]]])
        middles, further = cv2.perspectiveTransform(places, from_square).reshape(2, BINS, samples_in_bin, 2)
        return middles, (further - middles) / 1e-4

    middles, outwards = laid(7, np.zeros(1))
    way = middles[-1, -1] - middles[0, 0]
    step = finest_step(picture, abs(np.linalg.det([way, outwards[BINS // 2, 0]])) / np.linalg.norm(way))
    coarse = Strip(picture, middles, outwards, max(REACH / _SEARCH_ROWS, 1.5 * step))
    backing = search.backing(coarse, surface)
    guess, bend = _lined_up(coarse, backing, _unbroken_top(coarse, surface), search)
    rows, at = coarse.snapped(guess)
    clarity = coarse.clarity[at] * (np.abs(rows - guess) < _NEAR_ROWS)
    clear = clarity > _FAINTEST * np.sort(clarity * backing[at])[-BINS // 8]
    curve, fits = fitted_curve(rows, clarity * backing[at] * clear, bend, tolerance=0.8)
    visible = fits & (np.convolve(fits, [1, 0, 1], "same") > 0)
    share = float((backing[at] * visible) @ _TELLING / max(coarse.in_picture[at] @ _TELLING, 0.3))
    shift = float(curve[-1] * coarse.step / step)
    return SteppedStrip(picture, *laid(9, curve * coarse.step), step, visible, shift, share)
