"""The steps in colour and grain that run the length of a strip, and the bands between them."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tablecam_calibration.camera import Floats
from tablecam_calibration.profiles import highest_near, lengths, low_near, slopes_of, summit
from tablecam_calibration.strips import APART_ROWS, Strip

BINS = 32
SIDE_SHARE = 0.88
"""How much of a side is looked at. The ends are left out, for corners are often round."""
BIN_PLACES = ((np.arange(BINS) + 0.5) / BINS * 2 - 1) * SIDE_SHARE
"""From -1 at one corner to 1 at the other."""
_POWERS = np.vander(BIN_PLACES, 3)
_STIFFNESS = np.diag([0.1, 1e-4, 1e-6])
_FAINT_SLOPE = 0.006
_ROUGHNESS_WEIGHT = 0.3
_FEWEST_BINS = 4
_BESIDE = (0.003, 0.012)
_SLACK = 0.0015
"""These are shares of the table's mean side."""
_STRAY_ROWS = 1.8
_NEIGHBOURS = (1, 1, 0, 1, 1)


def fitted_curve(rows: Floats, weights: Floats, bend: float, tolerance: float) -> tuple[Floats, np.ndarray]:
    """The parabola (3) through weighted rows (BINS), by Cauchy-weighted least squares, and which rows it fits.

    It keeps near `bend`, because a free curve would swing about where little of the side is traced.
    """
    trust = weights
    for _ in range(4):
        terms = _POWERS.T * trust
        curve = np.linalg.solve(terms @ _POWERS + _STIFFNESS, terms @ rows + _STIFFNESS[0] * bend)
        misses = (rows - _POWERS @ curve) / tolerance
        trust = weights / (1 + 4 * misses**2)
    return curve, (np.abs(misses) < 1) & (weights > 0)


@dataclass(frozen=True)
class SteppedStrip(Strip):
    """A strip along one side taken as a whole, with one typical look for each row."""

    visible: np.ndarray
    """The bins in which the side shows. No others count."""
    shift: float
    """How many rows outside the rough outline its middle row is."""
    share: float
    """How much of what is in the picture shows, each bin counted by its `merits.backing`."""

    def _usual(self, values: Floats, share: float = 0.5) -> Floats:
        """In each row, the value that `share` of the bins are below, of those that show and are in the picture."""
        counted = self.in_picture[:, self.visible]
        counted = counted | (counted.sum(1, keepdims=True) < _FEWEST_BINS)
        ordered = np.sort(np.where(counted, values[:, self.visible].T.swapaxes(-1, -2), np.inf), axis=-1)
        place, each = share * (counted.sum(1) - 1), np.arange(len(counted))
        return (ordered[..., each, place.astype(int)] + ordered[..., each, np.ceil(place).astype(int)]).T / 2

    @cached_property
    def _roughness(self) -> Floats:
        """The typical log roughness (rows), which tells a grained top from a plain rim or side of the same colour."""
        grey = cv2.cvtColor(self.samples, cv2.COLOR_RGB2GRAY)
        changes = self.binned(cv2.absdiff(grey, np.roll(grey, 2, axis=1))) + 0.8
        typical = self._usual(np.log(changes / (self.colours[..., 1] + 25)))
        # A sharp step is rough itself, where it is not quite level.
        return _ROUGHNESS_WEIGHT * cv2.morphologyEx(typical[:, None], cv2.MORPH_OPEN, np.ones((7, 1)))[:, 0]

    @cached_property
    def _typical_slopes(self) -> Floats:
        """Change of log RGB and roughness (rows, 4) for each row outwards, along most of the side."""
        return np.c_[self._usual(self.slopes), slopes_of(self._roughness)]

    @cached_property
    def _summed_profile(self) -> Floats:
        """The running sum of the typical look (rows, 4), built from slopes so that uneven light drops out."""
        return np.cumsum(np.cumsum(self._typical_slopes, axis=0, dtype=float), axis=0)

    def band(self, inner: Floats, outer: Floats) -> Floats:
        """The typical log RGB and roughness (..., 4) between two rows, apart from a constant."""
        low = np.clip(np.round(inner - self.rows[0]).astype(int), 0, len(self.rows) - 2)
        high = np.clip(np.round(outer - self.rows[0]).astype(int) - 1, low + 1, len(self.rows) - 1)
        return (self._summed_profile[high] - self._summed_profile[low]) / (high - low)[..., None]

    @cached_property
    def _sharpness(self) -> Floats:
        """How fast the colour changes at each row, along nearly all of the side."""
        return (lengths(self._typical_slopes) + 2 * self._usual(self.steepness, 0.25)) / 3

    @cached_property
    def _merits(self) -> Floats:
        grain = low_near(self._sharpness, len(self.rows) // 6)
        floor = np.hypot(3.5 * grain, np.hypot(_FAINT_SLOPE, 0.04 * self._sharpness.max()))
        peaks = self._sharpness * (self._sharpness == highest_near(self._sharpness))
        return np.log(np.maximum(peaks / floor, np.exp(-1)))

    @property
    def _slack(self) -> int:
        """How many rows from where it is expected a step may be."""
        return max(2, round(_SLACK / self.step))

    def merit(self, rows: Floats) -> Floats:
        """How far a step at `rows` stands out from the grain: a logarithm, positive if it is more than chance."""
        return np.interp(rows, self.rows, highest_near(self._merits, self._slack))

    def parting(self, rows: Floats) -> Floats:
        """How far each step parts two surfaces: 1, or down to a half for a thin line such as a joint in the floor."""
        near, far = (APART_ROWS + each / self.step for each in _BESIDE)
        change = lengths(self.band(rows + near, rows + far) - self.band(rows - far, rows - near))
        return np.clip(change / (2 * np.interp(rows, self.rows, highest_near(self._sharpness)) + 1e-9), 0.5, 1)

    def peak_near(self, row: float) -> float:
        """The row of the step that `merit` credits to `row`."""
        near = np.abs(self.rows - row) < self._slack + 0.5
        return float(self.rows[(self._sharpness * near).argmax()])

    def traced_row(self, row: float) -> float:
        """Where exactly the step near `row` is, on average."""
        rows, weights = self.trace(np.full(BINS, row))
        return float(np.average(rows, weights=weights * self.visible + 1e-9))

    def steps(self, most: int) -> Floats:
        """The rows of the clearest steps."""
        size = self._sharpness
        peaks = np.flatnonzero((size == highest_near(size)) & (np.abs(self.rows) < 0.9 * self.rows[-1]))
        peaks = peaks[np.argsort(-self._merits[peaks], kind="stable")[:most]]
        return self.rows[peaks] + summit(size[peaks - 1], size[peaks], size[peaks + 1])

    def points(self, row: float, gap: float = 0) -> tuple[Floats, Floats]:
        """Pixels along the step at `row`, or `gap` rows outside it, and their weights."""
        rows, weights = self.trace(np.full(BINS, row))
        _, fits = fitted_curve(rows, weights * self.visible * (weights > 0.2), 0, _STRAY_ROWS)
        # A curve can bend to take in one far point of some other line, which would then swing the whole side.
        fits &= np.convolve(fits, _NEIGHBOURS, "same") > 0
        return self.pixels(rows + gap)[fits], weights[fits]
