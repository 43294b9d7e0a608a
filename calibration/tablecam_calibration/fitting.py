"""Gauss-Newton least squares with a soft L1 loss. SciPy has it, but takes longer to load than a scan."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tablecam_calibration.camera import Floats

_FINITE_DIFFERENCE = 1e-6
_MOST_ROUNDS = 30
_SETTLED = 0.05


@dataclass(frozen=True)
class Fit:
    terms: Floats
    covariance: Floats
    misfit: float
    """The soft L1 loss: the sum of squared misses, where those past one standard deviation grow linearly."""


def _soft_l1(misses: Floats) -> float:
    return float(2 * (np.hypot(1, misses) - 1).sum())


def gauss_newton(misses_at: Callable[[Floats], Floats], count: int) -> Fit:
    """The `count` terms, starting from zero, at which the misses are least. Misses are in standard deviations."""
    terms = np.zeros(count)
    misses = misses_at(terms)
    for _ in range(_MOST_ROUNDS):
        jacobian = (
            np.array([misses_at(terms + nudge) - misses for nudge in np.eye(count) * _FINITE_DIFFERENCE])
            / _FINITE_DIFFERENCE
        )
        predicted = misses
        # Iteratively reweighted least squares on the linear model, then a backtracking line search on the true one.
        for _ in range(5):
            weighted = jacobian / np.hypot(1, predicted)
            information = weighted @ jacobian.T + 1e-9 * np.eye(count)
            step = -np.linalg.solve(information, weighted @ misses)
            predicted = misses + step @ jacobian
        before = _soft_l1(misses)
        for share in 0.5 ** np.arange(10):
            with np.errstate(all="ignore"):  # A step that is so wild as to overflow is no better, and is halved.
                tried = misses_at(terms + share * step)
            if _soft_l1(tried) < before:
                terms, misses = terms + share * step, tried
                break
        # Once the Jacobian predicts the misses, a further round would find the same step.
        if before - _soft_l1(misses) < _SETTLED or np.square(misses - predicted).sum() < _SETTLED:
            break
    return Fit(terms, np.linalg.inv(information), _soft_l1(misses))
