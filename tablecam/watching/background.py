"""How each spot looked when it was last read, and whether it has really changed since.

The networks misread a piece now and then, but a piece whose own pixels are the same has not changed.
"""

from collections.abc import Sequence
from enum import IntEnum
from itertools import compress

import cv2
import numpy as np

from tablecam.landscape import Bead, Either, Pyramid, centres_in
from tablecam.pieces import Colour
from tablecam.reading import Doubt
from tablecam.watching.straightening import Grid, Mask
from tablecam.watching.top_view import PX_PER_IN, TopView, grown, magnitude, noise_level
from tablecam_calibration.camera import Floats

_REACH_PX = 12
_RADII_IN = np.hypot(*np.indices((2 * _REACH_PX + 1,) * 2) - _REACH_PX) / PX_PER_IN
_CORE, _BODY, _RING = _RADII_IN < 0.35, _RADII_IN < 0.9, (_RADII_IN > 0.6) & (_RADII_IN < 1.1)
_SURROUNDINGS = (_RADII_IN > 1) & (_RADII_IN < 1.5)
_PLANE = np.c_[np.argwhere(_SURROUNDINGS), np.ones(_SURROUNDINGS.sum())]
"""The terms of a lightness that changes evenly across the surroundings."""
_LEAST_DIFFERENCE = 0.022
_SAME, _CHANGED = 0.12, 0.3
"""The difference under a piece, as a share of its contrast."""
_SAME_TINT, _CHANGED_TINT = 0.05, 0.2
_LEAST_TINT_SHARE = 0.4
"""A swap changes this much of a bead's own tint. A glint or a shadow changes a strong one by less."""
_FADED = 0.55
_SAME_LIGHT = 0.15
_MOSTLY = 0.7
_MOST_MOVED = 10
_SPREAD_PER_MEDIAN = 1.48


class Difference(IntEnum):
    NONE = 0
    AMBIGUOUS = 1
    """Another light or another viewpoint could account for it."""
    PLAIN = 2


def _contrast(detail: Floats) -> float:
    return max(float(np.sqrt(np.mean(detail**2))), _LEAST_DIFFERENCE)


class _Spot:
    """The pixels round a piece."""

    def __init__(self, logs: Floats, grid: Grid, piece: Either | Doubt) -> None:
        self.logs = cv2.getRectSubPix(logs, _RADII_IN.shape, grid.pixels(piece.centre).round().tolist())
        self.ground = np.sort(self.logs[_RING], axis=0)[_RING.sum() // 2]
        self.detail = self.logs - self.ground
        self.contrast, self.tint = _contrast(self.detail[_CORE]), self.detail[_CORE].mean(0)

    @property
    def is_like_grain(self) -> bool:
        """Its middle stands out little more than the table round it."""
        return self.contrast < 1.5 * _contrast(self.detail[_RING])

    def share_as(self, other: "_Spot", within: float, shaded: bool = False) -> float:
        """How much of the surroundings look the same, allowing for a soft shadow over either if it may be `shaded`."""
        changes = (self.logs - other.logs)[_SURROUNDINGS]
        if shaded:
            lighter = changes.mean(1, keepdims=True)
            table = np.abs(lighter[:, 0] - (self.ground - other.ground).mean()) < _SAME_LIGHT
            changes -= _PLANE @ np.linalg.lstsq(_PLANE[table], lighter[table])[0]
        return float((np.abs(changes).max(1) < within).mean())


class Background:
    """One camera's memory of the table, mended spot by spot. It outlasts a move of the camera."""

    def __init__(self, first: TopView) -> None:
        self._logs, self._detail = first.logs.copy(), first.detail.copy()
        self._seen, self._from_here = np.zeros(first.grid.shape, bool), np.zeros(first.grid.shape, bool)

    def view_changed(self) -> None:
        """The camera or a lamp has moved, so glints, shadows and tall things will fall differently."""
        self._from_here[:] = False

    def is_relit(self, view: TopView, differs: Mask, pieces: Sequence[Either]) -> bool:
        """No move changes the look of most pieces at once and leaves them there."""
        if not differs.any():
            return False
        changed = list(compress(pieces, view.grid.at(grown(differs, 0.4) & self._from_here, centres_in(pieces))))
        most = max(len(pieces) / 2, _MOST_MOVED)
        return len(changed) > most and sum(not self.vacated(view, piece) for piece in changed) > most

    def keep(self, view: TopView, read: Mask) -> None:
        """Note how the spots that were `read` look."""
        for kept, now in ((self._detail, view.detail), (self._logs, view.logs)):
            cv2.copyTo(now, read.view(np.uint8), kept)
        self._seen |= read
        self._from_here |= read

    def differs(self, view: TopView) -> Mask:
        """What looks at all unlike it did when it was last read."""
        # A lens that hunts for focus changes the picture most where it curves, and a slide where it slopes.
        defocus = cv2.absdiff(self._detail, cv2.blur(self._detail, (3, 3)))
        sizes = cv2.blur(magnitude(np.maximum(cv2.absdiff(view.detail, self._detail) - defocus, 0)), (3, 3))
        return sizes > _LEAST_DIFFERENCE + 2.2 * noise_level(sizes) + 0.1 * view.contrast

    def difference(self, view: TopView, piece: Either | Doubt) -> Difference:
        """How far the spot of a piece, present or past, has changed."""
        return self._compared(view, piece) if view.grid.at(self._seen, piece.centre) else Difference.PLAIN

    def _compared(self, view: TopView, piece: Either | Doubt) -> Difference:
        before, now = _Spot(self._logs, view.grid, piece), _Spot(view.logs, view.grid, piece)
        body = _BODY if isinstance(piece, Pyramid) else _CORE
        change, contrast = now.detail - before.detail, max(_contrast(spot.detail[body]) for spot in (before, now))
        share = np.sqrt(np.mean(change[body] ** 2)) / contrast
        # Noise, and grain that is a little out of register, change the table round it too.
        noise_share = _SPREAD_PER_MEDIAN * np.median(np.abs(change[_SURROUNDINGS])) / contrast
        from_here = view.grid.at(self._from_here, piece.centre)
        alone = now.share_as(before, _SAME_LIGHT) > _MOSTLY
        retinted = np.ptp(now.tint - before.tint)
        fading = min(before.contrast, now.contrast) / max(before.contrast, now.contrast)
        if from_here and share < _SAME:
            return Difference.NONE
        transformed = retinted > _CHANGED_TINT or fading < _FADED**2
        if (alone and share > np.hypot(_CHANGED, 1.5 * noise_share)) if from_here else transformed:
            return Difference.PLAIN
        if isinstance(piece, Bead) and retinted < _SAME_TINT and fading > _FADED:
            return Difference.NONE
        return Difference.AMBIGUOUS

    def is_swapped(self, view: TopView, was: Bead, read: Either) -> bool:
        """Whether a bead has gained or lost a tint, and nothing round it has. It is now where it was `read`."""
        before, now = _Spot(self._logs, view.grid, was), _Spot(view.logs, view.grid, read)
        # A fingertip, a pyramid or a coloured shadow that tints a bead reaches it from one side.
        confined = np.quantile(np.ptp((now.logs - before.logs)[_RING], axis=1), 0.95) < _CHANGED_TINT
        retinted = np.ptp(now.tint - before.tint) > max(_CHANGED_TINT, _LEAST_TINT_SHARE * np.ptp(before.tint))
        as_a_swap_would = (np.ptp(now.tint) > np.ptp(before.tint)) == (was.colour is Colour.CLEAR)
        return bool(confined and retinted and as_a_swap_would and view.grid.at(self._from_here, was.centre))

    def vacated(self, view: TopView, piece: Either) -> bool:
        """Whether the table shows where a piece was, rather than a sleeve, a die or a pen."""
        before, now = _Spot(self._logs, view.grid, piece), _Spot(view.logs, view.grid, piece)
        shading = now.ground - before.ground
        # A shadow takes some colour from what casts it.
        same_ground = np.ptp(shading) < _SAME_LIGHT + abs(shading.mean()) / 3
        # Unless all round it is as it was, a hand may be over it. A voter seldom leaves, so not even shade is allowed.
        if view.grid.at(self._from_here, piece.centre):
            same_ground = now.share_as(before, _SAME_LIGHT / 2, shaded=isinstance(piece, Pyramid)) > _MOSTLY
        elif isinstance(piece, Pyramid) and not view.grid.at(self._seen, piece.centre):
            # It was under something in the first view, which shows nothing of its ground. The table's median must do.
            bare = np.abs(now.ground).max() < 2 * _SAME_LIGHT and now.is_like_grain
            return bool(bare and now.share_as(before, _SAME_LIGHT) < _MOSTLY)
        like_grain = now.is_like_grain and self._compared(view, piece) is Difference.PLAIN
        return bool(same_ground and (now.contrast < _FADED * before.contrast or like_grain))
