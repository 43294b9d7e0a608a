"""Improves a calibration with each new picture: more of the edge is seen as people shift, and knocks are followed."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from cv2.typing import MatLike

from tablecam_calibration.calibrate import CALIBRATORS
from tablecam_calibration.camera import Camera, Floats
from tablecam_calibration.evidence import STRETCHES, Evidence, Lens
from tablecam_calibration.solve import WHOLE_SUPPORT, Calibration, solve
from tablecam_calibration.strips import coarseness
from tablecam_calibration.tracing import Search

SAME_OUTLINE_IN = 0.1
_MOST_DRIFT_IN = 0.4
_LOYALTY = 1.0
_MOST_REACHES = 2
_NEAR_IN = 1
_STILL_PX = 0.5
_FEWEST_COMPARED = 2
_LEAST_LENS_SPREAD = 0.015
"""A camera that has been moved may have refocused, and that changes its lens a little."""
_CLEARLY_MORE_SUPPORT = 0.05
_MOST_USUAL_MISFIT = 0.7


def _pooled(old: Evidence, new: Evidence, camera: Camera, still_px: float) -> Evidence | None:
    """Both lots of evidence as one, or None if the stretches that both show have moved.

    One side alone may differ, through a wrong line in either. The one that has more of that side is kept.
    """
    gaps_in = np.linalg.norm(camera.locate(new.points_px)[:, None] - camera.locate(old.points_px), axis=-1)
    gaps_in[new.sides[:, None] != old.sides] = np.inf
    stretch_in = old.table.pale.region().length / STRETCHES
    moves_px = np.abs(new.misses_px(camera) - old.misses_px(camera)[gaps_in.argmin(1)])
    compared = [(new.sides == side) & (gaps_in.min(1) < 2 * stretch_in) for side in range(4)]
    still = {
        n: np.median(moves_px[each]) < still_px for n, each in enumerate(compared) if each.sum() >= _FEWEST_COMPARED
    }
    differing = [side for side, agrees in still.items() if not agrees]
    if len(still) - len(differing) < 2 + len(differing):
        return None
    from_old, from_new = gaps_in.min(0) > 0.6 * stretch_in, np.ones(len(new.sides), bool)
    old_counts, new_counts = (np.bincount(each.sides, minlength=4) for each in (old, new))
    for side in differing:
        from_old[old.sides == side] = old_counts[side] > new_counts[side]
        from_new[new.sides == side] = old_counts[side] <= new_counts[side]
    sides = np.r_[old.sides[from_old], new.sides[from_new]]
    # A side that has been seen from end to end is no sleeve, whatever was once feared.
    whole = np.bincount(sides, minlength=4) > WHOLE_SUPPORT * STRETCHES / 4
    doubts_in = np.where(old_counts > new_counts, old.doubts_in, new.doubts_in)
    return replace(
        old,
        points_px=np.vstack([old.points_px[from_old], new.points_px[from_new]]),
        sides=sides,
        spreads_px=np.r_[old.spreads_px[from_old], new.spreads_px[from_new]],
        doubts_in=np.where(whole, np.minimum(doubts_in, new.doubts_in), doubts_in),
        cropped=False,
    )


def _kept_lens(calibration: Calibration) -> Lens:
    """What a calibration leads one to expect of its lens from another place."""
    if not calibration.is_firm or calibration.evidence.by_hand:
        return calibration.evidence.lens
    lens = calibration.lens
    focal_spread, distortion_spread = np.maximum([lens.focal_spread, lens.distortion_spread], _LEAST_LENS_SPREAD)
    return replace(lens, focal_spread=focal_spread, distortion_spread=distortion_spread)


def refined(
    calibration: Calibration,
    picture: MatLike,
    covered: Callable[[Floats], np.ndarray] | None = None,
    reach_in: float = 2,
) -> Calibration | None:
    """The calibration fitted to the edge in a new RGB picture, in the same axes, or None if too little of it shows.

    The edge is looked for within `reach_in` of where it was. `covered` may say which places (n, 2) on it to skip.
    If the camera has not moved, the stretches and rods that were seen before still count; if it has, only its lens.
    """
    table, camera, old = calibration.table, calibration.camera, calibration.evidence
    covered_px = None if covered is None else lambda pixels: covered(camera.locate(pixels))
    search = Search(
        reach_in / table.mean_side_in, strict=True, loyalty=_LOYALTY * calibration.support, covered=covered_px
    )
    edges = CALIBRATORS[table.shape].trace(picture, camera, table, search)
    if edges is None:
        return None
    new = edges.evidence(picture, table, _kept_lens(calibration))
    pooled = None if old.by_hand else _pooled(old, new, camera, _STILL_PX * coarseness(picture))
    solved = solve(pooled or new, camera)
    # A few short stretches can swing the outline far from all that is known of it.
    return solved if solved.apart_in(calibration) < _MOST_REACHES * reach_in else None


def _support_in(picture: MatLike, calibration: Calibration) -> float:
    """The share of the edge that this picture shows where the calibration has it."""
    table, search = calibration.table, Search(_NEAR_IN / calibration.table.mean_side_in, strict=True, loyalty=_LOYALTY)
    edges = CALIBRATORS[table.shape].trace(picture, calibration.camera, table, search)
    shown = replace(calibration, evidence=edges.evidence(picture, table, calibration.lens)) if edges else calibration
    return min(shown.support, calibration.support)


def _misfit_per_point(calibration: Calibration) -> float:
    return calibration.misfit / len(calibration.evidence.sides)


def improves_on(new: Calibration, old: Calibration, picture: MatLike) -> bool:
    """Whether one calibration of a view is plainly better than another.

    An old one may rest on a sleeve that has since gone, or lack a side, or have drifted with the camera. Then only what
    `picture` shows of it counts. A row of sleeves can outdo a half-hidden edge, so to overturn a firm one takes the
    whole edge.
    """
    fits_more, apart_in = new.support > old.support + _CLEARLY_MORE_SUPPORT, new.apart_in(old)
    if not new.is_firm:
        return not old.is_firm and fits_more
    # Adding good stretches to a wrong side can bring its misfit just within bounds.
    strained = _misfit_per_point(old) > max(2 * _misfit_per_point(new), _MOST_USUAL_MISFIT)
    if strained or not old.is_firm:
        return new.support > _support_in(picture, old) - _CLEARLY_MORE_SUPPORT
    if apart_in < SAME_OUTLINE_IN:
        return fits_more
    if apart_in < _MOST_DRIFT_IN:
        return new.support > _support_in(picture, old) + _CLEARLY_MORE_SUPPORT
    return fits_more and not new.partly_traced
