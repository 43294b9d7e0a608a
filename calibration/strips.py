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
"""How far the strip reaches to each side of the outline, as a share of the table's side."""
_SAMPLES_IN_BIN = 20
_STEP_PX = 0.6
_FAINT_SLOPE = 0.006
_ALONG = np.linspace(-0.84, 0.84, BINS * _SAMPLES_IN_BIN)
"""From -1 at one corner to 1 at the other. The ends are left out, for corners are often round."""
_BIN_ALONG = _ALONG.reshape(BINS, -1).mean(1)


@dataclass(frozen=True)
class Strip:
    """The side runs from the first of `corners_px` to the second. Rows go outwards, a `step` of the table apart."""

    picture: MatLike
    corners_px: Floats
    curve: tuple[float, float, float] = (0, 0, 0)
    """The middle row's shift outwards, in rows, as a polynomial in the position along the side."""

    @cached_property
    def _from_square(self) -> MatLike:
        square = np.array([[-1, 0], [1, 0], [1, -1], [-1, -1]], np.float32)
        return cv2.getPerspectiveTransform(square, self.corners_px.astype(np.float32))

    @cached_property
    def step(self) -> float:
        start, along, out = cv2.perspectiveTransform(np.array([[[0, 0], [1e-3, 0], [0, 1e-3]]]), self._from_square)[0]
        across = abs(np.linalg.det([along - start, out - start])) / np.linalg.norm(along - start)
        return min(float(_STEP_PX * 1e-3 / across), REACH / 24)

    @cached_property
    def rows(self) -> Floats:
        reach = round(REACH / self.step)
        return np.arange(-reach, reach + 1.0)

    def pixels(self, along: Floats, rows: Floats) -> Floats:
        outwards = (rows + np.polyval(self.curve, along)) * self.step
        square = np.stack(np.broadcast_arrays(along, outwards), axis=-1).astype(np.float32)
        return cv2.perspectiveTransform(square.reshape(1, -1, 2), self._from_square).reshape(square.shape)

    @cached_property
    def colours(self) -> Floats:
        """Log RGB (rows, BINS, 3), averaged along each bin."""
        source = self.pixels(_ALONG, self.rows[:, None])
        strip = cv2.remap(self.picture, source, np.empty(0), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return np.log(cv2.resize(strip.astype(np.float32), (BINS, len(self.rows)), interpolation=cv2.INTER_AREA) + 25)

    @cached_property
    def in_view(self) -> np.ndarray:
        """Which bins have the side itself inside the picture."""
        middles = self.pixels(_BIN_ALONG, np.zeros(BINS))
        return ((middles > 3) & (middles < np.array(self.picture.shape[1::-1]) - 4)).all(1)

    @cached_property
    def slopes(self) -> Floats:
        """Change of colour (rows, BINS, 3) for each row outwards."""
        return np.asarray(gaussian_filter1d(self.colours, 1.3, axis=0, order=1, mode="nearest"))

    def straightened(self) -> "Strip":
        """The strip along the clearest boundary near the outline, which the lens may bend."""
        size = np.linalg.norm(self.slopes, axis=-1)
        clarity = np.sqrt(size / (np.median(size, axis=0) + 0.002)) * self.in_view
        most = len(self.rows) // 10
        tilts, bends = (grid.ravel() for grid in np.meshgrid(*[np.linspace(-most, most, min(2 * most + 1, 25))] * 2))
        bends, bow = bends * 1.5, _BIN_ALONG**2 - 0.25
        shifts = np.round(tilts[:, None] * _BIN_ALONG + bends[:, None] * bow).astype(int)
        windows = np.lib.stride_tricks.sliding_window_view(clarity.T, 4 * most + 1, axis=1)
        totals = windows[np.arange(BINS), shifts + len(self.rows) // 2 - 2 * most].sum(1)
        best, row = np.unravel_index(totals.argmax(), totals.shape)
        rows, weights = self.trace(row - 2 * most + tilts[best] * _BIN_ALONG + bends[best] * bow)
        if np.count_nonzero(weights) < 5:
            return self
        bend, tilt, shift = np.polyfit(_BIN_ALONG, rows, 2, w=np.sqrt(weights)).tolist()
        return replace(self, curve=(bend, tilt, shift))

    def trace(self, rows: Floats) -> tuple[Floats, Floats]:
        """Where exactly the step near `rows` is in each bin, and how far to trust it, 0 to 1."""
        window = np.clip(np.round(rows - self.rows[0]).astype(int), 3, len(self.rows) - 4) + np.arange(-3, 4)[:, None]
        slopes = self.slopes[window, np.arange(BINS)]
        change = slopes[2:5].mean(0)
        size = np.maximum((slopes * change).sum(-1) / (np.linalg.norm(change, axis=-1) + 1e-9), 0)
        peak = size[1:-1].argmax(0) + 1
        before, top, after = (size[peak + offset, np.arange(BINS)] for offset in (-1, 0, 1))
        exact = window[0] + peak + _summit(before, top, after)
        noise = 2 * np.median(np.linalg.norm(self.slopes, axis=-1), axis=0) + 0.001
        return exact + self.rows[0], top**2 / (top**2 + noise**2) * (top >= np.maximum(before, after)) * self.in_view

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
        return np.asarray((self._summed_profile[high] - self._summed_profile[low]) / (high - low)[..., None])

    @cached_property
    def _sharpness(self) -> Floats:
        """How fast the colour changes at each row, along nearly all of the side."""
        slopes = self.slopes[:, self.in_view]
        shared = np.linalg.norm(np.median(slopes, axis=1), axis=-1)
        return np.asarray(shared + 2 * np.quantile(np.linalg.norm(slopes, axis=-1), 0.25, axis=1)) / 3

    @cached_property
    def _merits(self) -> Floats:
        grain = percentile_filter(self._sharpness, 35, len(self.rows) // 3, mode="reflect")
        floor = np.hypot(3.5 * grain, np.hypot(_FAINT_SLOPE, 0.04 * self._sharpness.max()))
        peaks = self._sharpness * (self._sharpness == maximum_filter1d(self._sharpness, 5))
        return np.log(np.maximum(peaks / floor, np.exp(-1)))

    def merit(self, rows: Floats) -> Floats:
        """How far a step at `rows` stands out from the grain: a logarithm, positive if it is more than chance."""
        return np.asarray(np.interp(rows, self.rows, maximum_filter1d(self._merits, 5)))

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


def _summit(before: Floats, top: Floats, after: Floats) -> Floats:
    """Where a parabola through three evenly spaced values peaks, from the middle one."""
    return np.clip((after - before) / (2 * (2 * top - before - after) + 1e-9), -0.5, 0.5)
