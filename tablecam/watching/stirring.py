"""Where a plan differs from the one before. A piece whose own pixels are the same has not changed, whatever is read."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from calibration.camera import Floats
from tablecam.landscape import Bead, Pyramid
from tablecam.watching.plan import Mask, Plan, ground_of, strength
from tablecam.watching.stillness import noise_of

_LEAST_CHANGE = 0.04
_STIRRED = 0.3
"""The change under a piece, as a share of the piece's own contrast."""
_SWEEPING = 0.25
_FADED = 0.6


def _size(values: Floats) -> float:
    return float(np.sqrt(np.mean(values**2)))


class Stirring:
    """Compares two plans, given the pieces that the earlier one showed."""

    def __init__(self, before: Plan, now: Plan, pieces: Sequence[Bead | Pyramid], elsewhere: bool = False) -> None:
        self.before, self.now, self._pieces = before, now, pieces
        self.elsewhere = elsewhere
        """The later one was taken from another place."""
        change = now.logs - before.logs
        self._change = change - ground_of(change)

    @cached_property
    def where(self) -> Mask:
        """What is worth reading again."""
        top = self.now.planner.top
        if self.elsewhere:
            return top
        sizes = cv2.blur(strength(self._change), (3, 3))
        allowed = _LEAST_CHANGE + 2 * noise_of(sizes, top) + 0.1 * cv2.blur(strength(self.before.detail), (3, 3))
        return (sizes > allowed) & top

    @cached_property
    def sweeping(self) -> bool:
        """Most pieces look different, as after a change of light, so that looking different proves nothing."""
        sample = self._pieces[:: len(self._pieces) // 16 + 1]
        return self.elsewhere or (len(sample) > 4 and np.median([self._upset(p) for p in sample]) > _SWEEPING)

    def _contrasts(self, piece: Bead | Pyramid) -> tuple[float, float]:
        before, after = (_size(plan.detail[plan.planner.spot(piece)]) for plan in (self.before, self.now))
        return before, after

    def _upset(self, piece: Bead | Pyramid) -> float:
        return _size(self._change[self.now.planner.spot(piece)]) / max(*self._contrasts(piece), 0.02)

    def stirred(self, piece: Bead | Pyramid) -> bool:
        return bool(self.where[self.now.planner.spot(piece)].any()) and self._upset(piece) > _STIRRED

    def left(self, piece: Bead | Pyramid) -> bool:
        """Whether a piece that is no longer read can have gone."""
        before, after = self._contrasts(piece)
        return after < _FADED * before if self.sweeping else self.stirred(piece)

    def came(self, piece: Bead | Pyramid) -> bool:
        """Whether a piece that was not read before can have arrived."""
        before, after = self._contrasts(piece)
        return before < _FADED * after if self.sweeping else self.stirred(piece)
