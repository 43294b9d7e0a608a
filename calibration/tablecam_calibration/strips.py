"""A straightened strip of picture along part of a rough outline, in which an edge can be traced."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from cv2.typing import MatLike

from tablecam_calibration.camera import Floats
from tablecam_calibration.profiles import lengths, slopes_of, summit
from tablecam_calibration.resampling import remapped

REACH = 0.065
"""How far a strip reaches to each side of the outline, as a share of the table's mean side."""
RIM_WIDTHS = np.linspace(0.004, 0.04, 25)
THICKEST_TOP = 0.09
"""These too are shares of the table's mean side."""
APART_ROWS = 4
"""Steps that are nearer than this cannot be told from one."""
_STEP_PX = 0.6
_LIGHT_POWER = 1.6
"""Between 2.2 for the lens's blur, which mixes light, and 1 for resizing, which mixes stored values."""
_FAINT_SLOPE = 0.01
_WINDOW = np.arange(-4, 5)[:, None]


def coarseness(picture: MatLike) -> float:
    """How many pixels count as one: past about 1080p, more pixels do not place an edge any better."""
    return max(1.0, float(np.hypot(*picture.shape[:2])) / 2400)


def finest_step(picture: MatLike, side_px: float) -> float:
    """The step between rows that gets the most from a picture, where the table's mean side would span `side_px`."""
    return min(_STEP_PX * coarseness(picture) / side_px, REACH / 24)


@dataclass(frozen=True)
class Strip:
    """Rows run along the outline and are counted outwards from it. Columns are averaged in bins."""

    picture: MatLike
    middles_px: Floats
    """Row 0, as (bins, an odd number of samples in each, 2)."""
    outwards_px: Floats
    """At each of those, the way out, as long as the table's mean side would look there."""
    step: float
    """From one row to the next, as a share of the table's mean side."""

    @property
    def bins(self) -> int:
        return len(self.middles_px)

    @cached_property
    def rows(self) -> Floats:
        reach = round(REACH / self.step)
        return np.arange(-reach, reach + 1.0)

    def pixels(self, rows: Floats) -> Floats:
        """The pixels (..., bins, 2) of rows (..., bins) in the middle of each bin."""
        middle = self.middles_px.shape[1] // 2
        return self.middles_px[:, middle] + (rows * self.step)[..., None] * self.outwards_px[:, middle]

    @cached_property
    def _sources_px(self) -> Floats:
        """The pixel (rows, samples, 2) of each sample."""
        mix = np.stack([np.ones(len(self.rows)), self.rows * self.step], 1).astype(np.float32)
        sources = mix @ np.stack([self.middles_px.ravel(), self.outwards_px.ravel()]).astype(np.float32)
        return sources.reshape(len(mix), -1, 2)

    @property
    def grid_px(self) -> Floats:
        """The pixels (rows, bins, 2) of every row."""
        in_bin = self.middles_px.shape[1]
        return self._sources_px[:, in_bin // 2 :: in_bin]

    @cached_property
    def samples(self) -> MatLike:
        """RGB (rows, samples, 3)."""
        return remapped(self.picture, self._sources_px)

    def binned(self, samples: MatLike) -> Floats:
        return cv2.resize(samples.astype(np.float32), (self.bins, len(self.rows)), interpolation=cv2.INTER_AREA)

    @cached_property
    def colours(self) -> Floats:
        """RGB (rows, bins, 3), averaged along each bin."""
        return self.binned(self.samples)

    @cached_property
    def in_picture(self) -> np.ndarray:
        """Which rows of which bins (rows, bins) are inside the picture."""
        x, y = self.grid_px[..., 0], self.grid_px[..., 1]
        return (x > 3) & (y > 3) & (x < self.picture.shape[1] - 4) & (y < self.picture.shape[0] - 4)

    def index(self, rows: Floats, margin: int = 0) -> np.ndarray:
        """Where rows are in the arrays, kept `margin` from either end."""
        return np.minimum(np.maximum(rows - self.rows[0] + 0.5, margin), len(self.rows) - 1 - margin).astype(int)

    @cached_property
    def slopes(self) -> Floats:
        """Change of log RGB (rows, bins, 3) for each row outwards."""
        return slopes_of(np.log(self.colours + 25))

    @cached_property
    def steepness(self) -> Floats:
        return lengths(self.slopes)

    @cached_property
    def grain(self) -> Floats:
        """The median steepness in each bin, over its rows that are in the picture."""
        shown = self.in_picture | ~self.in_picture.any(0)
        return np.sort(np.where(shown, self.steepness, np.inf), axis=0)[shown.sum(0) // 2, np.arange(self.bins)]

    @cached_property
    def clarity(self) -> Floats:
        """How plainly (rows, bins) there is a step, 0 to 1. Grain does not count, nor does the shading of a sleeve."""
        above_shading = self.steepness - cv2.morphologyEx(self.steepness, cv2.MORPH_OPEN, np.ones((9, 1)))
        return above_shading / (above_shading + 2 * self.grain + _FAINT_SLOPE)

    @cached_property
    def nearest_steps(self) -> tuple[Floats, np.ndarray]:
        """For each row and bin (rows, bins), the exact row of the nearest peak of steepness, and that peak's index."""
        size, order = self.steepness, np.arange(len(self.rows))[:, None]
        is_peak = np.zeros(size.shape, bool)
        is_peak[1:-1] = (size[1:-1] > size[:-2]) & (size[1:-1] >= size[2:])
        before = np.maximum.accumulate(np.where(is_peak, order, 1))
        after = np.minimum.accumulate(np.where(is_peak, order, len(order) - 2)[::-1])[::-1]
        exact = self.rows[1:-1, None] + summit(size[:-2], size[1:-1], size[2:])
        nearest = np.where(order - before < after - order, before, after)
        return exact[nearest - 1, np.arange(self.bins)], nearest

    def snapped(self, rows: Floats) -> tuple[Floats, tuple[np.ndarray, np.ndarray]]:
        """The peaks of steepness nearest to rows (..., bins), and where those are in the arrays."""
        bins = np.arange(self.bins)
        exact, nearest = (each[self.index(rows), bins] for each in self.nearest_steps)
        return exact, (nearest, bins)

    @cached_property
    def _light_slopes(self) -> Floats:
        return slopes_of(cv2.pow(self.colours / 255, _LIGHT_POWER))

    def trace(self, rows: Floats) -> tuple[Floats, Floats]:
        """Where exactly the step near `rows` (bins) is in each bin, and how far to trust it, 0 to 1."""
        window = self.index(rows, margin=4) + _WINDOW
        near = window, np.arange(self.bins)
        change = self.slopes[near][3:6].mean(0)
        by_log, peaked = _steepest(self.slopes[near], change)
        # Blur mixes light, not its logarithm, which is steepest too far to the dark side. But in light a dark step
        # can be lost beside a bright one.
        by_light, lit = _steepest(self._light_slopes[near], change)
        at, peaked = (by_light, lit) if lit.sum() >= 0.8 * peaked.sum() else (by_log, peaked)
        sharpness, noise = lengths(change), 2 * self.grain + 0.001
        return self.rows[window[0]] + at, sharpness**2 / (sharpness**2 + noise**2) * peaked * self.in_picture[near][4]


def _steepest(slopes: Floats, change: Floats) -> tuple[Floats, np.ndarray]:
    """For each bin, the row at which `slopes` go fastest the way of `change`, and whether that is a true peak."""
    size = np.maximum((slopes * change).sum(-1) / (lengths(change) + 1e-9), 0)
    peak = size[1:-1].argmax(0) + 1
    before, top, after = size[peak + _WINDOW[3:6], np.arange(len(peak))]
    return peak + summit(before, top, after), top > np.maximum(before, after)
