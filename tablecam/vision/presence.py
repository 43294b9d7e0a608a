"""Weighs all that was seen of each spot into the odds of there being a piece, by logistic regression.

The weights are in `models/presence.json`. `python -m training presence` fits them to the networks beside them.
"""

import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from tablecam.pieces import Colour
from tablecam.vision.networks import model_file
from tablecam.vision.sightings import Sightings
from tablecam.vision.similarity import FEWEST_REFERENCES, Similarity, trust_in, typical
from tablecam_calibration.camera import Floats

WEIGHTS_FILE = "presence.json"
_LOGITS = ("constant", "finder_logit", "close_up_logit")
_ODDITIES = ("odd_tint", "odd_detail", "faintness")
_PYRAMID_SIGNS = ("log_expected_miss", "log_colour_chance", "log_saturation")
FEATURES = {
    "pyramid": ("constant", "mean_logit", *_PYRAMID_SIGNS),
    "bead": _LOGITS,
    "bead_among_others": (*_LOGITS, *_ODDITIES, "logit_of_make"),
}
"""What each regression weighs. The last takes over from the second as more beads can be compared.

A fit would trust the finder more on pyramids, which it bears out only on renders like those that it learned from.
"""
_PLAIN_LOGIT, _USUAL_LOGIT = 2, 6
_SHARES = (1 / 3, 2 / 3)
"""Of the finder's logit and the close-up's, in one for both."""
_MAKE_BEADS = 8
_MAKE_LOGITS = (0.5, -2)
"""What so many of a colour must reach to be a make of bead: on a table with no plain bead, and on one with many."""
_USUAL_MISS_IN = 0.03
_GREY_SATURATION = 0.05
_CONVINCING_BEADS = 10
_LOGITS_PER_ODDITY = 6
_TWIN_LOGIT = 1
"""Enough to be listed, and not to be sure."""
_STRANGE_DETAIL, _STRANGE_LOGIT = 1.3, 2


@cache
def _weights(path: Path) -> dict[str, dict[str, float]]:
    return json.loads(path.read_text())


def _logit_features(logits: Floats) -> dict[str, Floats]:
    return dict(zip(_LOGITS, (np.ones(len(logits)), *logits.T), strict=True)) | {"mean_logit": logits.mean(1)}


def _plain(logits: Floats, colours: np.ndarray, examples: int) -> np.ndarray:
    """Which are beads to compare the rest with. The networks can doubt a whole make, such as grey buttons."""
    plain, merits = logits.min(1) > _PLAIN_LOGIT, logits @ _SHARES
    least = np.interp(trust_in(plain.sum() + examples), (0, 1), _MAKE_LOGITS)
    for colour in np.flatnonzero(np.bincount(colours, merits > least) >= _MAKE_BEADS):
        plain[np.argsort(np.where(colours == colour, -merits, np.inf))[:_MAKE_BEADS]] = True
    return plain


@dataclass(frozen=True)
class Evidence:
    """Sightings with a value (n) of each feature, and how many plain beads they were compared with."""

    seen: Sightings
    features: dict[str, Floats]
    plain_beads: int = 0

    @classmethod
    def of_pyramids(cls, seen: Sightings, logits: Floats, saturations: Floats) -> "Evidence":
        """From both networks' `logits` (n, 2), and how strongly each is dyed. A vein in marble has only the shape."""
        signs = (seen.misses_in.mean(1) / _USUAL_MISS_IN, seen.colours.max(1), saturations + _GREY_SATURATION)
        return cls(seen, _logit_features(logits) | dict(zip(_PYRAMID_SIGNS, np.log(signs), strict=True)))

    @classmethod
    def of_beads(cls, seen: Sightings, logits: Floats, similarity: Similarity) -> "Evidence":
        """From both networks' `logits` (n, 2), and how like the other beads each looks."""
        alone, colours = _logit_features(logits), seen.colours.argmax(1)
        plain = _plain(logits, colours, len(similarity.palette.examples))
        seen, references = replace(seen, portraits=similarity.seen), int(similarity.references(plain).sum())
        if references < FEWEST_REFERENCES:
            return cls(seen, alone)
        among = dict(zip(_ODDITIES, similarity.oddities(plain, colours).T, strict=True))
        among["logit_of_make"] = typical(logits @ _SHARES - _USUAL_LOGIT, plain, colours, 0)
        return cls(seen, alone | among, references)

    def _logits(self, regression: str) -> Floats:
        weights = _weights(model_file(WEIGHTS_FILE))[regression]
        return np.sum([weights[name] * self.features[name] for name in FEATURES[regression]], axis=0)

    def _least_logits(self) -> Floats:
        """Whatever the networks say, a thing that is as like the plain beads as they are alike is one."""
        tint, detail, faintness = (self.features[name] for name in _ODDITIES)
        return np.minimum(-_LOGITS_PER_ODDITY * (tint + detail + faintness), _TWIN_LOGIT)

    def _most_logits(self) -> Floats:
        """A clear bead has no colour to speak for it. Of those that look like no other, one in eight is no bead."""
        clear = self.seen.colours.argmax(1) == list(Colour).index(Colour.CLEAR)
        return np.where(clear & (self.features["odd_detail"] > _STRANGE_DETAIL), _STRANGE_LOGIT, np.inf)

    def weighed(self) -> Sightings:
        logits, said = self._logits(self.seen.output.NETWORK), self.seen.said.copy()
        if self.plain_beads:
            logits += trust_in(self.plain_beads) * (self._logits("bead_among_others") - logits)
        if self.plain_beads >= _CONVINCING_BEADS:
            logits = np.maximum(logits, self._least_logits())
            logits = np.minimum(logits, self._most_logits())
        said[:, self.seen.output.PRESENT] = logits
        return replace(self.seen, said=said)
