"""Weighs all that was seen of each spot into the odds of there being a piece, by small perceptrons.

The weights are in `models/presence.json`. `python -m training presence` fits them to the networks beside them.
"""

import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from tablecam.vision.bead_size import BeadSize
from tablecam.vision.networks import CLEAR_INDEX, model_file
from tablecam.vision.sightings import Sightings
from tablecam.vision.similarity import FEWEST_REFERENCES, Similarity, trust_in, typical
from tablecam_calibration.camera import Floats

WEIGHTS_FILE = "presence.json"
AMONG_OTHERS = "bead_among_others"
"""The name of the perceptron for a bead that can be compared with others. The rest are named after their networks."""
_PLAIN_LOGIT, _USUAL_LOGIT = 2, 6
_SHARES = (1 / 3, 2 / 3)
"""Of the finder's logit and the close-up's, in one for both."""
_MAKE_BEADS = 8
_MAKE_LOGITS = (0.5, -2)
"""What so many of a colour must reach to be a make of bead: on a table with no plain bead, and on one with many."""
_USUAL_MISS_IN = 0.03
_GREY_SATURATION = 0.05
_STRANGE_DETAIL, _STRANGE_TRUST, _STRANGE_LOGIT = 1.3, 0.7, 2
_ODDITIES = ("odd_tint", "odd_detail", "faintness", "odd_height", "odd_diameter")


@dataclass(frozen=True)
class Perceptron:
    """Logistic regression, to which some hidden units add corrections.

    Each feature has a row of `inputs`: its weight in the regression, and then its weight in each unit.
    """

    inputs: dict[str, list[float]]
    biases: list[float]
    outputs: list[float]

    def logits(self, features: dict[str, Floats]) -> Floats:
        columns = np.column_stack([features[name] for name in self.inputs])
        sums = columns @ np.array([*self.inputs.values()]) + self.biases
        return sums[:, 0] + np.tanh(sums[:, 1:]) @ np.array(self.outputs)


@cache
def _perceptrons(path: Path) -> dict[str, Perceptron]:
    return {kind: Perceptron(**weights) for kind, weights in json.loads(path.read_text()).items()}


def _plain(logits: Floats, colours: np.ndarray, examples: int) -> np.ndarray:
    """Which are beads to compare the rest with. The networks can doubt a whole make, such as grey buttons."""
    plain, merits = logits.min(1) > _PLAIN_LOGIT, logits @ _SHARES
    least = np.interp(trust_in(plain.sum() + examples), (0, 1), _MAKE_LOGITS)
    for colour in np.flatnonzero(np.bincount(colours, merits > least) >= _MAKE_BEADS):
        plain[np.argsort(np.where(colours == colour, -merits, np.inf))[:_MAKE_BEADS]] = True
    return plain


def _most_logits(features: dict[str, Floats], trust: float) -> Floats:
    """A clear bead has no colour to speak for it. Of those that look like no other, one in eight is no bead."""
    strange = (features["clear"] > 0.5) & (features["odd_detail"] > _STRANGE_DETAIL) & (trust > _STRANGE_TRUST)
    return np.where(strange, _STRANGE_LOGIT, np.inf)


@dataclass(frozen=True)
class Evidence:
    """Sightings with a value (n) of each feature. Those `among_others` take over by `trust`, which grows with them."""

    seen: Sightings
    alone: dict[str, Floats]
    among_others: dict[str, Floats] | None = None
    trust: float = 0

    @classmethod
    def of_pyramids(cls, seen: Sightings, logits: Floats, saturations: Floats) -> "Evidence":
        """From both networks' `logits` (n, 2), and how strongly each is dyed. A vein in marble has only the shape.

        Given the logits apart, a fit would trust the finder more than it deserves on any but its own kind of render.
        """
        features = {
            "mean_logit": logits.mean(1),
            "log_expected_miss": np.log(seen.misses_in.mean(1) / _USUAL_MISS_IN),
            "log_colour_chance": np.log(seen.colours.max(1)),
            "log_saturation": np.log(saturations + _GREY_SATURATION),
        }
        return cls(seen, features)

    @classmethod
    def of_beads(cls, seen: Sightings, logits: Floats, similarity: Similarity, size: BeadSize | None) -> "Evidence":
        """From both networks' `logits` (n, 2), and how like the others each is in looks and in `size`, if known."""
        alone = {"finder_logit": logits[:, 0], "close_up_logit": logits[:, 1]}
        seen, colours = replace(seen, portraits=similarity.seen), seen.colours.argmax(1)
        plain = _plain(logits, colours, len(similarity.palette.examples))
        if (references := int(similarity.references(plain).sum())) < FEWEST_REFERENCES:
            return cls(seen, alone)
        size = size or BeadSize.of(seen, plain)
        oddities = np.c_[similarity.oddities(plain, colours), size.oddities(seen, plain)]
        among_others = {
            **alone,
            **dict(zip(_ODDITIES, oddities.T, strict=True)),
            "clear": seen.colours[:, CLEAR_INDEX],
            "logit_of_make": typical(logits @ _SHARES - _USUAL_LOGIT, plain, colours, 0),
        }
        return cls(seen, alone, among_others, trust_in(references))

    def weighed(self) -> Sightings:
        output, said, perceptrons = self.seen.output, self.seen.said.copy(), _perceptrons(model_file(WEIGHTS_FILE))
        logits = perceptrons[output.NETWORK].logits(self.alone)
        if self.among_others:
            logits += self.trust * (perceptrons[AMONG_OTHERS].logits(self.among_others) - logits)
            logits = np.minimum(logits, _most_logits(self.among_others, self.trust))
        said[:, output.PRESENT] = logits
        return replace(self.seen, said=said)
