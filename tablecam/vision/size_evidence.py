"""What pictures say of the size that a table was given, in a form that can be pooled over a game and stored.

A size can be wrong in two ways, both taken as natural logarithms of the true over the given: `scale` is of the square
root of its area, and `stretch` is of its width over its depth.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from pydantic import Field

from tablecam.landscape import Value
from tablecam.pieces import DIE_SIDES
from tablecam_calibration.camera import Floats
from tablecam_calibration.shape import Shape

# Of the sizes that people give, the shares that are wrong in the width, the depth, both alike, and both unalike.
_TYPED_WRONGLY = np.array([0.03, 0.03, 0.025, 0.01])
_ASSUMED_WRONGLY = 5 * _TYPED_WRONGLY
_USUAL_MISTAKE = 0.1
"""The half-width of a Cauchy distribution."""
_LEAST_MISTAKE = 0.02
"""Less than this is a tape measure's error, which every calibration allows for."""
_MOST_MISTAKE = 1.2
_DEGREES_OF_FREEDOM = 20
_LEAST_SUPPORT = -4.25
"""With its true size, 1 of 120 held-out games has less."""


class Estimate(Value):
    """A measured logarithm with its standard deviation."""

    value: float
    spread: float = Field(gt=0)

    def log_likelihood(self, truths: Floats) -> Floats:
        """By Student's t, since any one measure can be fooled."""
        squares = ((truths - self.value) / self.spread) ** 2
        return -(_DEGREES_OF_FREEDOM + 1) / 2 * np.log1p(squares / _DEGREES_OF_FREEDOM)


class SizeEvidence(Value):
    """It is about one given size, in one pair of axes."""

    stretch_by_camera: Estimate | None = None
    stretch_by_beads: Estimate | None = None
    scale_by_pyramids: Estimate | None = None
    """This is the scale across the line of sight, so it holds `stretch_in_scale` times the stretch as well."""
    stretch_in_scale: float = Field(default=0, ge=-0.5, le=0.5)

    def rebased(self, scale: float, stretch: float) -> "SizeEvidence":
        """The same evidence about another size, which the one that it is about exceeds by this scale and stretch."""
        shifts = {"stretch_by_camera": stretch, "stretch_by_beads": stretch}
        shifts["scale_by_pyramids"] = scale + self.stretch_in_scale * stretch
        known = {name: estimate for name in shifts if (estimate := getattr(self, name))}
        return self.model_copy(
            update={name: old.model_copy(update={"value": old.value + shifts[name]}) for name, old in known.items()}
        )

    def turned(self) -> "SizeEvidence":
        """The same evidence with the width and the depth changed over."""
        known = {name: each for name in ("stretch_by_camera", "stretch_by_beads") if (each := getattr(self, name))}
        changes = {name: old.model_copy(update={"value": -old.value}) for name, old in known.items()}
        return self.model_copy(update=changes | {"stretch_in_scale": -self.stretch_in_scale})

    def log_likelihood(self, scales: Floats, stretches: Floats) -> Floats:
        """Of each way in which the size could be wrong. It is 0 where all the evidence is met exactly."""
        measures = (
            (self.stretch_by_camera, stretches),
            (self.stretch_by_beads, stretches),
            (self.scale_by_pyramids, scales + self.stretch_in_scale * stretches),
        )
        return sum((each.log_likelihood(truths) for each, truths in measures if each), np.zeros(np.shape(scales)))


NO_EVIDENCE = SizeEvidence()


@dataclass(frozen=True)
class SizeVerdict:
    """What the evidence comes to. `factors` turn the given width and depth into the likeliest, if they are wrong."""

    chance_wrong: float
    factors: tuple[float, float]
    doubt: float
    """The share of a distance by which it may be out, 95 times in 100."""
    log_support: float
    """The log of how well any size, right or wrong, explains the evidence. It is near 0 at best."""

    @property
    def is_explained(self) -> bool:
        """Some size, right or wrong, fits the evidence."""
        return self.log_support > _LEAST_SUPPORT

    @property
    def error_in(self) -> float:
        """What the doubt adds to a piece's error. The two ends of the longest poll share it."""
        return self.doubt * DIE_SIDES / 2**0.5


@lru_cache(maxsize=4)
def _hypotheses(shape: Shape, assumed: bool) -> tuple[Floats, Floats]:
    """Log errors (n, 2) of width and depth, the first being none, and the chance (n) of each before any picture."""
    mistakes = np.arange(-_MOST_MISTAKE, _MOST_MISTAKE, 0.002)
    mistakes = mistakes[np.abs(mistakes) > _LEAST_MISTAKE]
    chances = 1 / (1 + (mistakes / _USUAL_MISTAKE) ** 2)
    # Two unlike mistakes make a large grid, so it is coarser and stops short of the largest.
    some = np.flatnonzero(np.abs(mistakes) < _MOST_MISTAKE / 3)[::5]
    few, few_chances = mistakes[some], chances[some]
    kinds = [
        (np.outer(mistakes, (1, 0)), chances),
        (np.outer(mistakes, (0, 1)), chances),
        (np.outer(mistakes, (1, 1)), chances),
        (np.dstack(np.meshgrid(few, few)).reshape(-1, 2), np.outer(few_chances, few_chances).ravel()),
    ]
    shares = _ASSUMED_WRONGLY if assumed else _TYPED_WRONGLY
    if shape is Shape.ROUND:
        kinds, shares = kinds[2:3], shares[:1] + shares[2:3]
    priors = [share * weights / weights.sum() for share, (_, weights) in zip(shares, kinds, strict=True)]
    return np.vstack([[0, 0], *(errors for errors, _ in kinds)]), np.r_[1 - shares.sum(), *priors]


@lru_cache(maxsize=16)
def weigh_size(evidence: SizeEvidence, shape: Shape = Shape.RECTANGLE, assumed: bool = False) -> SizeVerdict:
    """Bayes' rule over the mistakes that people make. A size that nobody gave is `assumed`, and trusted less."""
    errors, priors = _hypotheses(shape, assumed)
    logs = evidence.log_likelihood(errors.mean(1), errors[:, 0] - errors[:, 1])
    chances = priors * np.exp(logs - logs.max())
    log_support = float(logs.max() + np.log(chances.sum()))
    chances /= chances.sum()
    worst = np.abs(np.expm1(errors)).max(1)
    # The mean keeps some doubt about a size that is probably right, but has not been confirmed.
    doubt = max(np.quantile(worst, 0.95, weights=chances, method="inverted_cdf"), chances @ worst)
    width, depth = np.exp(np.quantile(errors[1:], 0.5, axis=0, weights=chances[1:], method="inverted_cdf")).tolist()
    return SizeVerdict(float(1 - chances[0]), (width, depth), float(doubt), log_support)
