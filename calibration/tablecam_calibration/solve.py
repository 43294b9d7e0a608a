"""Solves the camera by Gauss-Newton least squares with a soft L1 loss, and keeps how uncertain it is."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import cv2
import numpy as np

from tablecam_calibration.camera import Camera, Floats, at_height
from tablecam_calibration.evidence import STRETCHES, Evidence, Lens, Rods
from tablecam_calibration.fitting import gauss_newton
from tablecam_calibration.pale import OUTWARDS
from tablecam_calibration.rectangle import as_seen, rough_camera
from tablecam_calibration.table_size import TableSize

CROPPED_CENTRE_SPREAD = 0.15
"""In diagonals, where the edges fit no lens that is near the middle of the picture."""
MOST_STRAIN = 6
MOST_DOUBT = 0.01
"""As a share of the table's width."""
# A table is never quite its stated size or square, and a blurred edge shifts with its contrast.
EDGE_SPREAD_IN = 0.02
EDGE_SPREAD_PX = 0.4

WHOLE_SUPPORT = 0.85
_CAMERA_TERMS = 10
_SIDE_TERMS = slice(_CAMERA_TERMS, _CAMERA_TERMS + 4)
_FITTING_SPREADS = 5
_HELD_TURN_RAD = 1e-5
_HELD_TILT_RAD = 0.15
_PROPORTIONS_SPREAD = 0.5
_MOST_LOG_CHANGE = 20
"""A few stretches of edge can leave the distance and the lens so free that they would overflow."""


@dataclass(frozen=True)
class Calibration:
    """A solved camera. Each of `rivals` is one standard deviation from it, in independent directions."""

    evidence: Evidence
    camera: Camera
    rivals: list[Camera]
    misfit: float
    """Squared standard deviations by which the camera misses the evidence, for comparing calibrations."""

    @property
    def table(self) -> TableSize:
        return self.evidence.table

    @cached_property
    def corners_px(self) -> Floats:
        """Where the straight edges would meet, or the corners of the square round a round table."""
        return self.camera.project(at_height(self.table.corners_in))

    @property
    def handles_px(self) -> Floats:
        """The points (n, 2) by which a player corrects the outline, as `from_corners` takes them."""
        return self.camera.project(at_height(self.table.handles_in))

    @cached_property
    def support(self) -> float:
        """The share of the edge that was traced in a picture and that the camera fits."""
        evidence = self.evidence
        fits = np.abs(evidence.misses_px(self.camera)) < _FITTING_SPREADS * evidence.spreads_px
        return 0.0 if evidence.by_hand else min(float(fits.sum()) / STRETCHES, 1)

    @property
    def partly_traced(self) -> bool:
        """The edge was looked for in a picture, and stretches of it were hidden or do not fit."""
        return not self.evidence.by_hand and self.support <= WHOLE_SUPPORT

    @property
    def lens(self) -> Lens:
        """The lens as solved."""
        camera = self.camera
        gaps = [(np.log(each.focal_px / camera.focal_px), each.distortion - camera.distortion) for each in self.rivals]
        focal_spread, distortion_spread = np.linalg.norm(gaps, axis=0).tolist()
        return Lens(
            camera.focal_px, focal_spread, camera.distortion, distortion_spread, self.evidence.lens.centre_spread
        )

    @cached_property
    def proportions(self) -> tuple[float, float]:
        """The log of the table's width over depth as seen, less that as given, and its standard deviation.

        The edges, the expected lens and the rods all count. A round table looks round from somewhere whatever its
        proportions, so of one this says next to nothing.
        """
        table, size_px, rough = self.table, self.camera.size_px, 0.0
        evidence, start = replace(self.evidence, cropped=False), self.camera
        if evidence.fixes_corners:
            # A wrong size can send the solved camera far astray, so it is no place to start from.
            seen = as_seen(self.corners_px, size_px, table)
            rough = float(np.log(seen.width_in / seen.depth_in * table.depth_in / table.width_in))
            evidence, start = replace(evidence, table=seen), rough_camera(self.corners_px, size_px, seen)
        misses, _ = _misses(evidence, start)

        def stretched(terms: Floats) -> Floats:
            return np.append(misses(terms[:-1], terms[-1]), terms[-1] / _PROPORTIONS_SPREAD)

        best = gauss_newton(stretched, _SIDE_TERMS.stop + 1)
        return rough + float(best.terms[-1]), float(np.sqrt(_strain(best.terms) * best.covariance[-1, -1]))

    def apart_in(self, other: "Calibration") -> float:
        """The furthest apart that the two put any spot on the table's edge."""
        spots = self.table.pale.outline_in()
        return float(np.linalg.norm(other.camera.locate(self.camera.project(at_height(spots))) - spots, axis=1).max())

    @property
    def in_doubt(self) -> bool:
        """A rival line was nearly as good an edge, or the evidence is missed by more than it should be."""
        observations = len(self.evidence.sides) + 2 * len(self.evidence.rods)
        return bool(self.evidence.doubts_in.max() > MOST_DOUBT * self.table.width_in or self.misfit > observations)

    @property
    def is_firm(self) -> bool:
        """Every side was seen, and none is in doubt."""
        return not (self.in_doubt or self.evidence.edge_missing)

    def with_rods(self, rods: Rods) -> "Calibration":
        """Solve again with these rods, in place of any that it had."""
        return solve(replace(self.evidence, rods=rods), self.camera) if len(rods) else self

    def spread_in(self, points_in: Floats, reach_in: float) -> Floats:
        """The standard deviation that the camera adds to distances of `reach_in` from points (n, 3), at worst."""
        ring = points_in[:, None] + at_height(np.vstack([[0, 0], OUTWARDS]) * reach_in)
        pixels = self.camera.project(ring)
        moved = np.array([rival.locate(pixels, ring[..., 2]) for rival in self.rivals]) - ring[..., :2]
        stretches = ((moved[:, :, 1:] - moved[:, :, :1]) * OUTWARDS).sum(-1)
        return np.linalg.norm(stretches, axis=0).max(-1)

    def parallax_spread_in(self, points_in: Floats) -> Floats:
        """The standard deviation of where points (n, 3) are placed, against the table just below them."""
        pair = np.stack([points_in, points_in * [1, 1, 0]])
        pixels = self.camera.project(pair)
        moved = np.array([rival.locate(pixels, pair[..., 2]) for rival in self.rivals])
        return np.sqrt(((moved[:, 0] - moved[:, 1]) ** 2).sum((0, 2)))


def _adjusted(start: Camera, middle_in: Floats, change: Floats) -> Camera:
    """`start` changed about the table's middle, so that zooming backs away and the table stays where it looks."""
    seen = start.camera_from_table @ (middle_in - start.position_in)
    further, zoom = (math.exp(min(log, _MOST_LOG_CHANGE)) for log in (change[5] + change[6], change[6]))
    seen = (seen + at_height(change[3:5])) * [1, 1, further]
    rotation = cv2.Rodrigues(change[:3])[0] @ start.camera_from_table
    focal = start.focal_px * zoom
    right, down = start.off_centre_px + change[8:10] * np.hypot(*start.size_px)
    distortion = start.distortion + float(change[7])
    return Camera(start.size_px, focal, rotation, middle_in - seen @ rotation, distortion, (right, down))


def _misses(evidence: Evidence, start: Camera) -> tuple[Callable[..., Floats], Floats]:
    """The function whose values are to be made small, and the standard deviation (4) of each side's place in inches.

    It takes changes to `start` followed by each side's shift, and may be told that the table is wider for its depth.
    """
    middle, counts = evidence.table.pale.middle_in, np.bincount(evidence.sides, minlength=4)
    coarseness = np.bincount(evidence.sides, evidence.past_edge(start)[1], 4) / np.maximum(counts, 1)
    side_spreads_in = np.hypot(EDGE_SPREAD_IN, EDGE_SPREAD_PX * coarseness)
    centre_spread = CROPPED_CENTRE_SPREAD if evidence.cropped else evidence.lens.centre_spread
    centre_spread_px = centre_spread * np.hypot(*start.size_px)
    # Nothing in a round edge fixes the turn about its middle, so that stays as it starts. From straight above, the
    # edge hardly fixes the tilt either.
    turn_spreads = np.inf if evidence.table.pale.straight_sides else (_HELD_TILT_RAD, _HELD_TILT_RAD, _HELD_TURN_RAD)
    held_turns = start.camera_from_table / turn_spreads

    @cache
    def by_camera(terms: tuple[float, ...], log_stretch: float) -> tuple[Floats, ...]:
        """The slow part, which a side's shift does not change."""
        camera = _adjusted(start, at_height(middle), np.array(terms))
        expected = [*evidence.lens.misses(camera), *np.divide(camera.off_centre_px, centre_spread_px)]
        # The scale is this camera's own, or one that shrank the table across an edge would seem to fit it better.
        return *evidence.past_edge(camera, log_stretch), np.append(evidence.rods.misses(camera), expected)

    def misses(terms: Floats, log_stretch: float = 0) -> Floats:
        past_in, in_per_px, others = by_camera(tuple(terms[:_CAMERA_TERMS].tolist()), log_stretch)
        shifts, held = terms[_SIDE_TERMS], terms[:3] @ held_turns
        edges_px = (past_in - (shifts * side_spreads_in)[evidence.sides]) / in_per_px
        return np.concatenate([edges_px / evidence.spreads_px, others, shifts, held])

    return misses, side_spreads_in


def _strain(terms: Floats) -> float:
    """By what factor the sides are further out of place than expected, in variance."""
    return max(1.0, float(np.mean(terms[_SIDE_TERMS] ** 2)))


def solve(evidence: Evidence, start: Camera) -> Calibration:
    """The camera near `start` that best explains the evidence. Stray evidence counts for little."""
    misses, side_spreads_in = _misses(evidence, start)
    best = gauss_newton(misses, _SIDE_TERMS.stop)
    # Edges that are no rectangle of this size must widen the error, not hide in it.
    strain = _strain(best.terms)
    if strain > MOST_STRAIN and not evidence.cropped:
        # The picture is cropped or the table is out of shape. Either way, the pale should follow the edges.
        doubts = np.hypot(evidence.doubts_in, best.terms[_SIDE_TERMS] * side_spreads_in)
        return solve(replace(evidence, cropped=True, doubts_in=doubts), start)
    covariance = best.covariance[:_CAMERA_TERMS]
    if_misled = covariance[:, _SIDE_TERMS] * evidence.doubts_in / side_spreads_in
    variances, directions = np.linalg.eigh(strain * covariance[:, :_CAMERA_TERMS] + if_misled @ if_misled.T)
    steps, middle = (directions * np.sqrt(np.abs(variances))).T, at_height(evidence.table.pale.middle_in)
    camera, *rivals = (_adjusted(start, middle, best.terms[:_CAMERA_TERMS] + step) for step in [0, *steps])
    return Calibration(evidence, camera, rivals, best.misfit)
