"""The beads on one table come from one set and lie in one light, so each should look much like some of the others.

A die, a shadow or a mark in the wood may pass for a bead of some make, but seldom for one of these. This is nearest
neighbours among portraits. The references are the picture's own plain beads and the examples of a `Palette`.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tablecam.vision.palette import NO_PALETTE, Palette
from tablecam.vision.portraits import Portraits
from tablecam.vision.views import Reduced
from tablecam_calibration.camera import Camera, Floats

FEWEST_REFERENCES = 3
_ENOUGH_BEADS = 6
"""With this many, the table counts as much as what the networks were taught."""
_NOISE = 0.02
"""How far apart even two portraits of the same bead would be."""
_TWINS = 4


def trust_in(beads: float) -> float:
    """How far, 0 to 1, this many beads speak for their set."""
    return beads**2 / (beads**2 + _ENOUGH_BEADS**2)


def log_distances(distances: Floats, references: np.ndarray) -> Floats:
    """How far each (n) is from its two nearest `references` (n)."""
    return np.log(np.sort(distances[:, references], axis=1)[:, :2].mean(1) + _NOISE)


def typical(values: Floats, references: np.ndarray, colours: np.ndarray, otherwise: float) -> Floats:
    """For each (n), the median value of the references of its colour. Of a few, that is shrunk towards `otherwise`."""
    medians = np.full(len(values), otherwise, float)
    for colour in np.unique(colours[references]):
        own = values[references & (colours == colour)]
        medians[colours == colour] += trust_in(len(own)) * (np.median(own) - otherwise)
    return medians


def _oddities(distances: Floats, references: np.ndarray, colours: np.ndarray) -> Floats:
    """Clear beads show the table through them, so they are less alike than the opaque beads of the same set."""
    logs = log_distances(distances, references)
    return logs - typical(logs, references, colours, float(np.median(logs[references])))


@dataclass(frozen=True)
class Similarity:
    """How alike some possible beads look. Its arrays run over those and then over the palette's examples."""

    seen: Portraits
    palette: Palette = NO_PALETTE

    @classmethod
    def of(cls, picture: Reduced, camera: Camera, middles_px: Floats, palette: Palette = NO_PALETTE) -> "Similarity":
        return cls(Portraits.cut(picture, camera, middles_px), palette)

    @cached_property
    def _all(self) -> Portraits:
        return self.seen + self.palette.portraits

    @cached_property
    def _detail_distances(self) -> Floats:
        return self._all.detail_distances()

    @cached_property
    def twins(self) -> np.ndarray:
        """The indices (all, k) of the few that are most like each in detail."""
        return np.argsort(self._detail_distances, axis=1)[:, :_TWINS]

    def references(self, plain: np.ndarray) -> np.ndarray:
        """Which of all are known to be beads, given which of those seen plainly are."""
        return np.r_[plain, np.ones(len(self.palette.examples), bool)]

    def oddities(self, plain: np.ndarray, colours: np.ndarray) -> Floats:
        """Three logarithms (seen, 3), which are 0 for a typical bead of its colour, by index in `Colour`.

        They are how unlike the references it is in tint, how unlike in detail, and how faint.
        """
        colours, contrasts = np.r_[colours, self.palette.colours], self._all.log_contrasts
        references = self.references(plain)
        faintness = np.zeros(len(references))
        for colour in np.flatnonzero(np.bincount(colours[references]) >= FEWEST_REFERENCES):
            own = colours == colour
            faintness[own] = np.maximum(np.median(contrasts[own & references]) - contrasts[own], 0)
        distances = (self._all.tint_distances(), self._detail_distances)
        in_tint, in_detail = (_oddities(each, references, colours) for each in distances)
        return np.c_[in_tint, in_detail, faintness][: len(plain)]
