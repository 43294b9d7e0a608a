"""Tells a hand that is making a move from an arm that is resting, so that a move is reported whole."""

import math

import cv2
import numpy as np

from tablecam.watching.motion import SETTLING_S
from tablecam.watching.straightening import Mask
from tablecam.watching.top_view import TopView, grown, magnitude

RESTING_S = 3.5
"""What has covered a spot for this long is resting there, like an elbow or a mug."""
_AFTERMATH_S = 1.5
"""For this long after a hand withdraws, its move is over whatever other hands do."""
_LEAVING_S = 0.45
_LEAST_LEFT_SHARE = 0.15
"""A hand that reaches further uncovers less than this, beside its wrist."""
_LEAST_JUMP = 0.15
_HALF_A_PALM_IN = 1


def _holds_a_hand(cells: Mask) -> bool:
    """Someone who only fidgets covers and uncovers slivers."""
    return bool(cv2.erode(cells.view(np.uint8), np.ones((3, 3), np.uint8), borderValue=(0,)).any())


def _is_withdrawing(were: Mask, are: Mask, jumped: Mask, stopped: Mask) -> bool:
    """From the cells that `were` and `are` intruding: a hand leaves where it had stopped, or goes without stopping."""
    left, came = jumped & were & ~are, jumped & are & ~were
    if _holds_a_hand(left & stopped) and left.sum() > _LEAST_LEFT_SHARE * were.sum():
        return True
    return _holds_a_hand(left) and bool(left.sum() > 2 * came.sum())


def _joined_to(seeds: Mask, cells: Mask) -> Mask:
    parts = np.asarray(cv2.connectedComponents((seeds | cells).view(np.uint8))[1])
    return np.isin(parts, parts[seeds])


def _cells(mask: Mask, view: TopView) -> Mask:
    return cv2.resize(mask.view(np.uint8), view.coarse.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT) > 0


class Hands:
    """Compares the table with how it looked at rest, in the cells of `TopView.coarse`. At first all is at rest.

    The network misses some hands, above all beyond the pale, so for a while whatever has changed may be one.
    """

    def __init__(self, view: TopView, covered: Mask) -> None:
        self._top = _cells(view.grid.inside_in > 0, view)
        self._time_s, self._work_s = 0.0, math.inf
        self.uncovered_s = self._calm_s = -math.inf
        self.reaching = False
        """A hand has come over the table lately, and is still there."""
        self._last, self._covered, self._withdrew_s = view.coarse, _cells(covered, view) & self._top, -math.inf
        self._rest, self._covered_at_rest = self._last.copy(), self._covered.copy()
        self._intruding = np.zeros_like(self._covered)
        self._jumped_s = np.full(self._covered.shape, -np.inf)
        """When each cell last came to look quite different."""

    def rebase(self, view: TopView, top_too: bool) -> None:
        """What lies beyond the top looks different after any knock, and the top too after a swing or in a new light.

        Only a hand that the network sees is then still one.
        """
        cells = (top_too | ~self._top) & ~(self._intruding & self._covered)
        self._last = np.where(cells[..., None], view.coarse, self._last)
        np.copyto(self._rest, view.coarse, where=cells[..., None])
        self._intruding[cells], self._jumped_s[cells] = False, -np.inf

    def see(self, view: TopView, covered: Mask, moving: Mask, time_s: float) -> None:
        if not self.uncovering:
            self._calm_s = time_s
        covered, stopped = _cells(covered, view) & self._top, self._time_s - self._jumped_s >= SETTLING_S
        jumped = (covered != self._covered) | (magnitude(view.coarse - self._last) > _LEAST_JUMP)
        # A hand of the table's own colour moves only at its outline, and its soft shadow not at all. Nor does flicker.
        jumped = _joined_to(jumped & _cells(grown(moving, _HALF_A_PALM_IN), view), jumped)
        self._jumped_s[jumped] = time_s
        changed, uncovered = magnitude(view.coarse - self._rest) > _LEAST_JUMP, jumped & self._covered & ~covered
        resting = time_s - self._jumped_s >= np.where(self._top, RESTING_S, _AFTERMATH_S)
        if _holds_a_hand(lifted := uncovered & self._covered_at_rest):
            # Where a resting arm was, with its shadow, is no hand. Nor is this the end of a move: it may be the start.
            resting |= _joined_to(lifted, changed & ~covered)
        np.copyto(self._rest, view.coarse, where=resting[..., None])
        np.copyto(self._covered_at_rest, covered, where=resting)
        intruding = np.where(covered == self._covered_at_rest, changed & ~resting, covered)
        if _holds_a_hand(uncovered):
            self.uncovered_s = time_s
        # A shadow that is passing can dwarf a hand, so what the network sees is also judged by itself.
        parts = self._covered | covered, np.ones_like(covered)
        if any(_is_withdrawing(self._intruding & part, intruding & part, jumped, stopped) for part in parts):
            self._withdrew_s = self.uncovered_s = time_s
        self._last, self._covered, self._intruding, self._time_s = view.coarse, covered, intruding, time_s
        self.reaching = _holds_a_hand(intruding & covered)
        idle = time_s - self._withdrew_s <= _AFTERMATH_S or not _holds_a_hand(intruding)
        self._work_s = math.inf if idle else min(self._work_s, time_s)

    def intruding_in(self, view: TopView) -> Mask:
        """What may be under a hand, in the pixels of a view."""
        return cv2.resize(self._intruding.view(np.uint8), view.grid.shape[::-1], interpolation=cv2.INTER_NEAREST) > 0

    @property
    def at_work(self) -> bool:
        """A hand is about, and none has just left. No move is waited on for ever."""
        return 0 <= self._time_s - self._work_s < 2 * RESTING_S

    @property
    def uncovering(self) -> bool:
        """Some spots have been uncovered too lately to be read."""
        return self._time_s - self.uncovered_s < SETTLING_S

    @property
    def in_the_way(self) -> bool:
        """A hand is at work or on its way out, so the table is not yet worth reading."""
        return self.at_work or (self.uncovering and self._time_s - self._calm_s < _LEAVING_S)
