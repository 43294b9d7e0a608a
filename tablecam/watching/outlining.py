"""Mends one camera's outline of the table, as people shift and show other stretches of its edge."""

from contextlib import suppress
from functools import partial

from tablecam.errors import TablecamError
from tablecam.vision.photo import Photo
from tablecam.vision.survey import calibrate
from tablecam.watching.registration import turned_towards
from tablecam.watching.straightening import Grid, Mask
from tablecam.watching.visibility import Visibility
from tablecam_calibration.refining import SAME_OUTLINE_IN, improves_on, refined
from tablecam_calibration.solve import Calibration

_OTHER_OUTLINE_IN = 0.25
_SHIFTED_SHARE = 0.4
"""Of all that is covered in either of two pictures, this much is covered in only one if people have shifted."""


def has_shifted(covered_before: Mask, covered: Mask) -> bool:
    return bool((covered ^ covered_before).sum() > _SHIFTED_SHARE * (covered | covered_before).sum())


class Outliner:
    """Pools the stretches of edge that each picture shows. Each new pose of the people also votes on the outline.

    Pooling alone would keep to a wrong line that runs all the way round, such as the inside of a rim.
    """

    def __init__(self, grid: Grid, first: Visibility) -> None:
        self._grid, self._voted = grid, first.covered
        self._lead = 1
        """The votes for the present outline, less those against."""
        self.rival: Calibration | None = None
        """What the last vote was for, if it was against."""

    def best(self, present: Calibration, photo: Photo, visibility: Visibility) -> Calibration:
        pooled = refined(present, photo.pixels, partial(self._grid.at, visibility.blocked))
        # Stretches that disagree are not pooled, and the few that show now are no substitute for all the others.
        adds = pooled and pooled.support >= present.support and pooled.apart_in(present) < SAME_OUTLINE_IN
        best = pooled if pooled and (adds or improves_on(pooled, present, photo.pixels)) else present
        with suppress(TablecamError):
            fresh = turned_towards(calibrate(photo, best.table, None), best.camera)
            if self._outvotes(fresh, best, visibility.covered) or improves_on(fresh, best, photo.pixels):
                best, self._lead, self.rival = fresh, 1, None
        return best

    def _outvotes(self, fresh: Calibration, present: Calibration, covered: Mask) -> bool:
        if fresh.in_doubt or (present.is_firm and not fresh.is_firm) or not has_shifted(self._voted, covered):
            return False
        against, last = fresh.apart_in(present) > _OTHER_OUTLINE_IN, self.rival
        self._voted, self.rival = covered, fresh if against else None
        self._lead += -1 if against else 1
        return self._lead < 0 and last is not None and fresh.apart_in(last) <= _OTHER_OUTLINE_IN
