"""How much each sign counts towards an outline being the table's. A merit is a logarithm of odds.

The weights are rounded from a conditional logit fitted to the rectangular scenes of `benchmarks.edges`, seated and not.
"""

import numpy as np

from tablecam_calibration.camera import Floats

SHOWING_WEIGHT = 11
LENGTH_WEIGHT = 2
"""For the log of its length in view."""
PURITY_WEIGHT = 8
"""For the share of its inside that has the top's colours."""
COMPLETENESS_WEIGHT = 12
"""For the share of those colours that it holds."""
LEAK_WEIGHT = 15
"""Against the share of it that has those colours on both sides."""
RUN_ON_WEIGHT = 5
"""Against the share of its lines that carry on past its corners."""
SHAPE_WEIGHT = 3
"""Against `rectangle.shape_costs`."""
OPEN_COST = 3
"""In place of that, for an outline with a side that is not seen."""
_WHOLE_MERIT = 3
_USUAL_MISFIT = 0.4
_MOST_MISFIT_COST = 1.5
_LEAST_BACKING = 0.2
_LEAK_DISCOUNT = 0.6


def showing_merits(shares: Floats) -> Floats:
    """The merit of having these shares (..., 4) of the sides show as boundaries. It is 0 if all of each does."""
    return SHOWING_WEIGHT * np.log((shares + 0.06) / 1.06).mean(-1)


def whole_merits(least_shares: Floats) -> Floats:
    """The merit of an outline that shows all the way round, given how much of its poorest side does.

    It outweighs a mistyped size, so that a floorboard is not taken for an edge to make the proportions right.
    """
    return _WHOLE_MERIT * np.clip((least_shares - 0.75) / 0.2, 0, 1)


def misfit_cost(misfit: float, points: int, closed: bool) -> float:
    """What counts against a camera that misses its points.

    For a `closed` outline it is bounded, as the fault may be in the size given. Three sides fit any size.
    """
    cost = 3 * float(np.log1p(max(misfit - _USUAL_MISFIT * points, 0) / 10))
    return min(cost, _MOST_MISFIT_COST) if closed else cost


def backing(top_inside: Floats, top_outside: Floats | float) -> Floats:
    """How far a boundary could be the table's, 0 to 1, given the chances of the top's colours on each side of it.

    It is never 0, for the top may be in shadow there, or the floor may be of its colour.
    """
    return (_LEAST_BACKING + (1 - _LEAST_BACKING) * top_inside) * (1 - _LEAK_DISCOUNT * top_outside)
