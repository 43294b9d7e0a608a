"""The beads on one table are of one size, so a flat disc is a button among buttons and a coin among glass beads."""

from dataclasses import dataclass

import numpy as np

from tablecam.landscape import Landscape
from tablecam.pieces import USUAL_BEAD_DIAMETER_IN, USUAL_BEAD_HEIGHT_IN
from tablecam.vision.networks import BeadOutput
from tablecam.vision.sightings import Sightings
from tablecam.vision.similarity import trust_in, typical
from tablecam_calibration.camera import Floats

_SIZES = [BeadOutput.HEIGHT, BeadOutput.DIAMETER]
_MOST_ODD_IN = (0.3, 0.1)
"""A bead that is further out in diameter is no less likely, for it may be the first from another bag."""


@dataclass(frozen=True)
class BeadSize:
    """A table's typical bead, and how many beads show it."""

    height_in: float
    diameter_in: float
    count: int

    @classmethod
    def of(cls, sightings: Sightings, picks: np.ndarray) -> "BeadSize":
        sizes = sightings.said[picks][:, _SIZES]
        usual = np.median(sizes, axis=0) if len(sizes) else (USUAL_BEAD_HEIGHT_IN, USUAL_BEAD_DIAMETER_IN)
        height, diameter = np.clip(usual, (0.05, 0.3), (0.6, 1.2)).tolist()
        return cls(height, diameter, len(sizes))

    @classmethod
    def seen(cls, sightings: Sightings) -> "BeadSize":
        """Of those that are likelier beads than not."""
        return cls.of(sightings, sightings.chances > 0.5)

    @classmethod
    def known(cls, landscape: Landscape) -> "BeadSize":
        return cls(landscape.bead_height, landscape.bead_diameter, len(landscape.beads))

    def oddities(self, beads: Sightings, plain: np.ndarray) -> Floats:
        """How far the height and diameter (n, 2) of each are from those of its make, in tenths of an inch.

        Each colour may come from a bag of its own, which shows in its `plain` beads, if it has any yet.
        """
        gaps, colours = beads.said[:, _SIZES] - (self.height_in, self.diameter_in), beads.colours.argmax(1)
        gaps -= np.column_stack([typical(each, plain, colours, 0) for each in gaps.T])
        return 10 * trust_in(self.count) * np.minimum(np.abs(gaps), _MOST_ODD_IN)
