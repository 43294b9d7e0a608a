"""What the networks say of each possible piece, held in the picture's own pixels."""

from dataclasses import dataclass, replace

import numpy as np

from tablecam.vision.networks import Output, chance, shares
from tablecam.vision.portraits import Portraits
from tablecam_calibration.camera import Camera, Floats

_SAME_SPOT_IN = 0.2


@dataclass(frozen=True)
class Sightings:
    """Rows of network output, with key points (n, k, 2) as pixels. A standing piece's face is in the table's axes."""

    output: Output
    said: Floats
    points_px: Floats
    portraits: Portraits | None = None
    """Only beads that have had their close-ups have them."""

    @property
    def presence(self) -> Floats:
        """The logit of there being a piece."""
        return self.said[:, self.output.PRESENT]

    @property
    def chances(self) -> Floats:
        return chance(self.presence)

    @property
    def colours(self) -> Floats:
        """The chance of each colour (n, colours), in the order of `Colour`."""
        return shares(self.said[:, self.output.COLOUR])

    @property
    def misses_in(self) -> Floats:
        """How far off the network expects each key point (n, k) to be on the table, on average."""
        return np.exp(self.said[:, self.output.LOG_ERRORS])

    @property
    def middles_px(self) -> Floats:
        return self.points_px.mean(1)

    def only(self, picks: np.ndarray) -> "Sightings":
        portraits = None if self.portraits is None else self.portraits.only(picks)
        return Sightings(self.output, self.said[picks], self.points_px[picks], portraits)

    def plus(self, columns: int | slice, amounts: Floats | float) -> "Sightings":
        """With something added to some columns of what was said."""
        said = self.said.copy()
        said[:, columns] += amounts
        return replace(self, said=said)

    def distinct(self, camera: Camera) -> "Sightings":
        """Those that are in the picture, and not on the same spot as a likelier one."""
        places = camera.locate(self.middles_px) @ np.array([1, 1j])
        in_view = ((self.middles_px >= 0) & (self.middles_px < camera.size_px)).all(1)
        return self.only(survivors(np.abs(places[:, None] - places) < _SAME_SPOT_IN, self.presence) & in_view)


def survivors(clash: np.ndarray, merits: Floats) -> np.ndarray:
    """Which are kept (n) when each gives way to any better, kept one that it clashes (n, n) with."""
    kept = clash.sum(1) <= 1
    for index in np.flatnonzero(~kept)[np.argsort(-merits[~kept])].tolist():
        kept[index] = not (clash[index] & kept).any()
    return kept
