"""A straightened strip of picture along one side of a rough outline, and the steps in colour that run along it."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from cv2.typing import MatLike
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, percentile_filter

from calibration.camera import Floats

BINS = 24
REACH = 0.065
"""How far the strip reaches to each side of the outline, as a share of the table's mean side."""
_SAMPLES_IN_BIN = 20
_STEP_PX = 0.6
_FAINT_SLOPE = 0.006
_LIGHT_POWER = 1.6
"""Between 2.2 for the lens's blur, which mixes light, and 1 for resizing, which mixes stored values."""
_ALONG = np.linspace(-0.84, 0.84, BINS * _SAMPLES_IN_BIN)
"""From -1 at one corner to 1 at the other. The ends are left out, for corners are often round."""
_BIN_ALONG = _ALONG.reshape(BINS, -1).mean(1)


def coarseness(picture: MatLike) -> float:
    """How many pixels count as one: past about 1080p, more pixels do not place an edge any better."""
    return max(1.0, float(np.hypot(*picture.shape[:2])) / 2400)


@dataclass(frozen=True)
class Strip:
    """The side runs from the first of `corners_px` to the second. Rows go outwards, a `step` of that mean apart."""

    picture: MatLike
    corners_px: Floats
    across: float
    """The distance to the opposite side, as a share of the table's mean side."""
    curve: tuple[float, float, float] = (0, 0, 0)
    """The middle row's shift outwards, in rows, as a polynomial in the position along the side."""

    @cached_property
    def _from_square(self) -> MatLike:
        square = np.array([[-1, 0], [1, 0], [1, -self.across], [-1, -self.across]], np.float32)
        return cv2.getPerspectiveTransform(square, self.corners_px.astype(np.float32))

    @cached_property
    def step(self) -> float:
        start, along, out = cv2.perspectiveTransform(np.array([[[0, 0], [1e-3, 0], [0, 1e-3]]]), self._from_square)[0]
        across = abs(np.linalg.det([along - start, out - start])) / np.linalg.norm(along - start)
        return min(float(_STEP_PX * coarseness(self.picture) * 1e-3 / across), REACH / 24)

    @cached_property
    def rows(self) -> Floats:
        reach = round(REACH / self.step)
        return np.arange(-reach, reach + 1.0)

    def pixels(self, along: Floats, rows: Floats) -> Floats:
        outwards = (rows + np.polyval(self.curve, along)) * self.step
        square = np.stack(np.broadcast_arrays(along, outwards), axis=-1).astype(np.float32)
        return cv2.perspectiveTransform(square.reshape(1, -1, 2), self._from_square).reshape(square.shape)

    @cached_property
    def _colours(self) -> Floats:
        """RGB (rows, BINS, 3), averaged along each bin."""
        source = self.pixels(_ALONG, self.rows[:, None])
        strip = cv2.remap(self.picture, source, np.empty(0), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return cv2.resize(strip.astype(np.float32), (BINS, len(self.rows)), interpolation=cv2.INTER_AREA)

    @cached_property
    def in_view(self) -> np.ndarray:
        """Which bins have the side itself inside the picture."""
        middles = self.pixels(_BIN_ALONG, np.zeros(BINS))
        return ((middles > 3) & (middles < np.array(self.picture.shape[1::-1]) - 4)).all(1)

    @cached_property
    def slopes(self) -> Floats:
        """Change of log RGB (rows, BINS, 3) for each row outwards."""
        return _slopes(np.log(self._colours + 25))

    def straightened(self) -> "Strip":
        """The strip along the boundaries near the outline, which the lens may bend.

        All the parallel lines are matched at once, for a curve could hop from one of them to the next.
        """
        size = np.linalg.norm(self.slopes, axis=-1, keepdims=True)
        scale = self.in_view[:, None] / np.sqrt((size + 1e-6) * (np.median(size, axis=0) + 0.002))
        marks = (np.concatenate([self.slopes, size], axis=-1) * scale).astype(np.float32)
        most = len(self.rows) // 10
        tilts, bends = (grid.ravel() for grid in np.meshgrid(*[np.linspace(-most, most, min(2 * most + 1, 17))] * 2))
        curves = tilts[:, None] * _BIN_ALONG + 1.5 * bends[:, None] * (_BIN_ALONG**2 - 0.25)
        windows = np.lib.stride_tricks.sliding_window_view(marks.swapaxes(0, 1).copy(), (4 * most + 1, 4), (1, 2))
        starts = np.round(curves).astype(int) + len(self.rows) // 2 - 2 * most
        lined_up = np.linalg.norm(sum(windows[bin, starts[:, bin], 0] for bin in range(BINS)), axis=-1)
        best = int((lined_up**4).sum(1).argmax())
        rows, weights = self.trace(lined_up[best].argmax() - 2 * most + curves[best])
        if np.count_nonzero(weights) < 5:
            return self
        bend, tilt, shift = np.polyfit(_BIN_ALONG, rows, 2, w=np.sqrt(weights)).tolist()
        return replace(self, curve=(bend, tilt, shift))

    def trace(self, rows: Floats) -> tuple[Floats, Floats]:
        """Where exactly the step near `rows` is in each bin, and how far to trust it, 0 to 1."""
        window = np.clip(np.round(rows - self.rows[0]).astype(int), 4, len(self.rows) - 5) + np.arange(-4, 5)[:, None]
        near = window, np.arange(BINS)
        change = self.slopes[near][3:6].mean(0)
        by_log, peaked = _steepest(self.slopes[near], change)
        # Blur mixes light, not its logarithm, which is steepest too far to the dark side. But in light a dark step
        # can be lost beside a bright one.
        by_light, lit = _steepest(_slopes((self._colours / 255) ** _LIGHT_POWER)[near], change)
        at, peaked = (by_light, lit) if lit.sum() >= 0.8 * peaked.sum() else (by_log, peaked)
        sharpness = np.linalg.norm(change, axis=-1)
        noise = 2 * np.median(np.linalg.norm(self.slopes, axis=-1), axis=0) + 0.001
        return self.rows[window[0]] + at, sharpness**2 / (sharpness**2 + noise**2) * peaked * self.in_view

    def points(self, row: float, guide_row: float) -> tuple[Floats, Floats]:
        """Pixels along `row`, parallel to the step at `guide_row`, and their weights."""
        rows, weights = self.trace(np.full(BINS, guide_row))
        return self.pixels(_BIN_ALONG, rows + row - guide_row)[weights > 0.2], weights[weights > 0.2]

    @cached_property
    def _summed_profile(self) -> Floats:
        """The running sum of the typical log RGB (rows, 3), built from slopes so that uneven light drops out."""
        return np.cumsum(np.cumsum(np.median(self.slopes[:, self.in_view], axis=1), axis=0), axis=0)

    def band(self, inner: Floats, outer: Floats) -> Floats:
        """The typical log RGB (..., 3) between two rows, apart from a constant."""
        low = np.clip(np.round(inner - self.rows[0]).astype(int), 0, len(self.rows) - 2)
        high = np.clip(np.round(outer - self.rows[0]).astype(int) - 1, low + 1, len(self.rows) - 1)
        return (self._summed_profile[high] - self._summed_profile[low]) / (high - low)[..., None]

    @cached_property
    def _sharpness(self) -> Floats:
        """How fast the colour changes at each row, along nearly all of the side."""
        slopes = self.slopes[:, self.in_view]
        shared = np.linalg.norm(np.median(slopes, axis=1), axis=-1)
        return (shared + 2 * np.quantile(np.linalg.norm(slopes, axis=-1), 0.25, axis=1)) / 3

    @cached_property
    def _merits(self) -> Floats:
        grain = percentile_filter(self._sharpness, 35, len(self.rows) // 3, mode="reflect")
        floor = np.hypot(3.5 * grain, np.hypot(_FAINT_SLOPE, 0.04 * self._sharpness.max()))
        peaks = self._sharpness * (self._sharpness == maximum_filter1d(self._sharpness, 5))
        return np.log(np.maximum(peaks / floor, np.exp(-1)))

    def merit(self, rows: Floats) -> Floats:
        """How far a step at `rows` stands out from the grain: a logarithm, positive if it is more than chance."""
        return np.interp(rows, self.rows, maximum_filter1d(self._merits, 5))

    def step_near(self, row: float) -> float:
        """The row of the step that `merit` credits to `row`."""
        rows, weights = self.trace(np.full(BINS, row))
        return float(np.average(rows, weights=weights + 1e-9))

    def steps(self, most: int) -> Floats:
        """The rows of the clearest steps."""
        size = self._sharpness
        peaks = np.flatnonzero((size == maximum_filter1d(size, 5)) & (np.abs(self.rows) < 0.8 * self.rows[-1]))
        peaks = peaks[np.argsort(-self._merits[peaks], kind="stable")[:most]]
        return self.rows[peaks] + _summit(size[peaks - 1], size[peaks], size[peaks + 1])


def _slopes(colours: Floats) -> Floats:
    return gaussian_filter1d(colours, 1.3, axis=0, order=1, mode="nearest")


def _steepest(slopes: Floats, change: Floats) -> tuple[Floats, np.ndarray]:
    """For each bin, the row at which `slopes` go fastest the way of `change`, and whether that is a true peak."""
    size = np.maximum((slopes * change).sum(-1) / (np.linalg.norm(change, axis=-1) + 1e-9), 0)
    peak = size[1:-1].argmax(0) + 1
    before, top, after = (size[peak + offset, np.arange(BINS)] for offset in (-1, 0, 1))
    return peak + _summit(before, top, after), top > np.maximum(before, after)


def _summit(before: Floats, top: Floats, after: Floats) -> Floats:
    """Where a parabola through three evenly spaced values peaks, from the middle one."""
    return np.clip((after - before) / (2 * (2 * top - before - after) + 1e-9), -0.5, 0.5)
