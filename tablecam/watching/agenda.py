"""Which spots of the table one camera has yet to read."""

import math
from collections.abc import Sequence

import numpy as np

from tablecam.landscape import Either, centres_in
from tablecam.pieces import Point
from tablecam.watching.straightening import Grid, Mask
from tablecam.watching.top_view import TopView

_LOOKS = 2
"""One look can miss a piece, so what has changed is read this many times."""
_FIDGETING_S = 2
"""What is restless, beside someone who fidgets or in a trembling hand, is read only this often."""


class Agenda:
    """Counts the looks at each pixel of a top view since it last moved. At first all is to be read."""

    def __init__(self, grid: Grid) -> None:
        self._grid, self._top, self._swept_s = grid, grid.inside_in > -0.25, -math.inf
        self.start_over()
        self._wanted, self._unsettled = self.unread.copy(), np.zeros(grid.shape, bool)
        self._disturbed = np.zeros(grid.shape, bool)
        """Where something has moved since the spot was last read."""
        self._crowded = np.zeros(grid.shape, bool)
        """What was last read beside something that covers the table, where a fingertip may have hidden a piece."""

    def start_over(self) -> None:
        self._looks = np.zeros(self._grid.shape, np.uint8)
        self.unread = self._top.copy()
        """What has not been read from where the camera now is."""

    def disturb_all(self) -> None:
        self._disturbed[:] = True

    def see(self, moving: Mask, restless: Mask, uncovered: bool, time_s: float) -> None:
        """Take in a frame, in which a hand may have `uncovered` some spots."""
        self._unsettled &= ~moving
        self._disturbed |= moving
        if uncovered or time_s - self._swept_s >= _FIDGETING_S:
            self._looks[self._looks == _LOOKS], self._swept_s = 0, time_s
        self._looks[moving & ~(restless & (self._looks == _LOOKS))] = 0

    def due(
        self, view: TopView, free: Mask, differs: Mask, known: Sequence[Either], undecided: Sequence[Point]
    ) -> Mask:
        """What should be read now, of all that is `free` to be."""
        grid, wanted = self._grid, self.unread
        if (suspect := differs | self._disturbed).any():
            # A small pyramid that is laid down away from the camera looks much as it did, so all that a hand has
            # passed over is read. Where there was no piece and nothing shows now, there is nothing to read.
            arrived = differs & (view.bold | self._crowded) & (grid.inside_in > 0.15)
            wanted = wanted | arrived | (suspect & grid.discs(centres_in(known), 0.5))
        self._wanted = free & self._top & (wanted & (self._looks < _LOOKS) | grid.discs(undecided, 0.15))
        return self._wanted

    def count(self, read: Mask, restless: Mask, found: Sequence[Either]) -> None:
        """Note a look. Where it `found` a piece, it missed nothing."""
        self._looks = np.minimum(self._looks + read, _LOOKS)
        self._looks[read & ~self.unread & (restless | self._grid.discs(centres_in(found), 1))] = _LOOKS
        self._unsettled |= read & (self._looks == _LOOKS)

    def settle(self, plain: Mask, restless: Mask, crowded: Mask, pieces: Sequence[Either]) -> Mask:
        """Strike off all that is `plain` and has been read enough, and give that part."""
        settled = self._unsettled & plain
        self._looks[settled & ~restless] = 0
        np.copyto(self._crowded, crowded, where=settled)
        self._disturbed &= self._grid.discs(centres_in(pieces), 0.5)
        for mask in (self._unsettled, self._disturbed, self.unread):
            mask &= ~settled
        return settled

    @property
    def owes_a_look(self) -> bool:
        return bool((self._looks[self._wanted] == 1).any())
