"""Finds what is larger than a piece and lies over the table: an arm, or a thing such as a mug."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.camera import Floats, at_height
from tablecam.watching.plan import PX_PER_IN, Mask, Plan, area_in, grown, shrunk, strength
from tablecam.watching.stillness import noise_of

LEAST_AREA_IN = 3.0
LEAST_ARM_IN = 1.0
"""How much of the table's edge an arm hides."""
_UNLIKE = 0.11
_FAINT_EDGE = 0.08
_ACROSS_EDGE_IN = 0.22


def _lighting(change: Floats, top: Mask) -> Floats:
    """The smooth part of a change, which is the light's: a quadratic surface through most of it."""
    rows, columns = (np.linspace(-1, 1, side)[::8] for side in top.shape)
    x, y = np.meshgrid(columns, rows)
    terms = np.stack([x**0, x, y, x * x, x * y, y * y], axis=-1)
    known, values = terms[top[::8, ::8]], change[::8, ::8][top[::8, ::8]]
    misses = values - np.median(values, axis=0)
    for _ in range(3):
        sizes = np.abs(misses).max(1)
        plain = sizes <= 1.5 * np.median(sizes) + 0.01
        weights = np.linalg.lstsq(known[plain], values[plain])[0]
        misses = values - known @ weights
    return cv2.resize((terms @ weights).astype(np.float32), top.shape[::-1])


def _steps_at_edge(plan: Plan) -> tuple[Floats, np.ndarray]:
    """The step in colour (n, 3) across the pale all the way round, and the plan's pixels (n, 2) just inside it."""
    corners = np.array(plan.planner.table.corners_in)
    sides = []
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        along = (end - start) / (length := np.linalg.norm(end - start))
        inwards = np.array([-along[1], along[0]]) * _ACROSS_EDGE_IN
        points = start + np.arange(0, length, 1 / PX_PER_IN)[:, None] * along
        sides.append(np.stack([points + inwards, points - inwards]))
    pixels = plan.planner.pixels(at_height(np.concatenate(sides, axis=1))).astype(np.float32)
    both = cv2.remap(plan.logs, pixels, np.empty(0), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return cv2.blur(both[:1] - both[1:], (5, 1))[0], pixels[0].round().astype(int)


@dataclass(frozen=True, eq=False)
class Covers:
    """A plan against the table as it last looked with nothing over it."""

    now: Plan
    bare: Plan

    @cached_property
    def _edge(self) -> tuple[Mask, Mask, tuple[np.ndarray, np.ndarray]]:
        """Round the pale: where the edge used to show, where it no longer does, and those rows and columns."""
        (before, _), (after, pixels) = _steps_at_edge(self.bare), _steps_at_edge(self.now)
        at = (pixels[:, 1], pixels[:, 0])
        showed = (np.linalg.norm(before, axis=1) > _FAINT_EDGE) & self.now.planner.in_view[at]
        return showed, showed & ((after * before).sum(1) < 0.35 * (before**2).sum(1)), at

    @property
    def edge_lost(self) -> float:
        """The share of the table's edge that is not where it was."""
        showed, lost, _ = self._edge
        return int(lost.sum()) / max(int(showed.sum()), 1)

    @cached_property
    def _patches(self) -> list[Mask]:
        """Each large area that looks different, unless something has left it."""
        top = self.now.planner.top
        change = self.now.logs - self.bare.logs
        unlike = strength(change - _lighting(change, top))
        different = (unlike > _UNLIKE + 2 * min(noise_of(unlike, top), _UNLIKE)) & top
        if area_in(different) < LEAST_AREA_IN:
            return []
        return [patch for patch in _large(different, top) if not self._vacated(patch)]

    def _vacated(self, patch: Mask) -> bool:
        """The outline of a thing that has gone shows only in the earlier picture."""
        rim = grown(patch, 0.25) & ~shrunk(patch, 0.25) & shrunk(self.now.planner.top, 0.25)
        before, after = (
            strength(cv2.morphologyEx(plan.logs, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))[rim].sum()
            for plan in (self.bare, self.now)
        )
        return bool(before > 1.5 * after)

    def _reaches_in(self, patch: Mask) -> bool:
        """An arm comes over the edge and hides it, or comes in where no edge shows. A shadow leaves the edge be."""
        showed, lost, at = self._edge
        planner, near = self.now.planner, grown(patch, 0.5)
        if (near[at] & lost).sum() >= LEAST_ARM_IN * PX_PER_IN:
            return True
        unseen = (near[at] & ~showed).sum() >= 2 * LEAST_ARM_IN * PX_PER_IN or (near & ~planner.in_view).any()
        return bool(unseen) and not self._see_through(patch)

    def _see_through(self, patch: Mask) -> bool:
        """Whether the pieces and grain still show, as they do in a shadow."""
        before, after = self.bare.detail[patch], self.now.detail[patch]
        marked = np.abs(before).max(1) > 0.05
        if marked.sum() < 10:
            return False
        kept = (before * after)[marked].sum(1) > 0.35 * (before**2)[marked].sum(1)
        return bool(kept.mean() > 0.8)

    def arms(self, known: Mask) -> Mask:
        """What reaches in from outside, apart from what is `known` to be lying there."""
        arms, fresh = np.zeros_like(known), ~grown(known, 1) if known.any() else ~known
        for patch in self._patches:
            if area_in(patch & fresh) >= LEAST_AREA_IN / 2 and self._reaches_in(patch):
                arms |= patch
        return arms

    def things(self, pieces: Mask) -> Mask:
        """All that hides the table. A clump that was poured or swept away is explained by its `pieces`."""
        things = np.zeros_like(pieces)
        for patch in self._patches:
            unexplained = area_in(shrunk(patch & ~grown(pieces, 0.3), 0.25))
            if unexplained > max(0.75, 0.08 * area_in(patch)) and not self._see_through(patch):
                things |= patch
        return things


def _large(different: Mask, top: Mask) -> Iterator[Mask]:
    """The patches that are somewhere thicker than a piece, with their holes filled."""
    solid = shrunk(grown(different, 0.25), 0.25)
    cores = shrunk(solid, 0.6) | (shrunk(solid | ~top, 0.6) & solid)
    for outline in cv2.findContours(solid.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if cv2.contourArea(outline) >= LEAST_AREA_IN * PX_PER_IN**2:
            patch = np.asarray(cv2.fillPoly(np.zeros(top.shape, np.uint8), [outline], (1,))).view(bool)
            if (patch & cores).any():
                yield patch
