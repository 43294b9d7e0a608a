"""Fits a `Perceptron` to sightings from many games."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from tablecam.vision.presence import Perceptron
from tablecam_calibration.camera import Floats

_USUAL_GAME_LOSS = 5
_UNIT_DECAY = 0.35
_LEAST_SPREAD = 1e-3
_ITERATIONS = 200
_FITS = 5


class Cases(NamedTuple):
    """For each sighting (n): its features, whether it is a piece, what it counts for, and the number of its game."""

    features: dict[str, Floats]
    true: np.ndarray
    counts: Floats
    games: np.ndarray


def _fitted(cases: Cases, units: int, random: torch.Generator) -> tuple[Floats, Floats]:
    """The rows of weights for the features and the bias, and the units' weights, by L-BFGS with Gaussian priors.

    Each game's loss counts by its logarithm, or a few hopeless ones, such as polka dots, would decide the weights.
    """
    columns = np.column_stack([*cases.features.values()])
    means, spreads = columns.mean(0), columns.std(0) + _LEAST_SPREAD
    features = torch.tensor((columns - means) / spreads).double()
    true, counts, games = torch.tensor(cases.true).double(), torch.tensor(cases.counts), torch.tensor(cases.games)
    inputs, biases, outputs = parameters = [
        (0.3 * torch.randn(shape, generator=random).double()).requires_grad_()
        for shape in ((len(means), 1 + units), (1 + units,), (units,))
    ]
    optimiser = torch.optim.LBFGS(parameters, max_iter=_ITERATIONS, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        sums = features @ inputs + biases
        each = binary_cross_entropy_with_logits(sums[:, 0] + sums[:, 1:].tanh() @ outputs, true, reduction="none")
        of_games = each.new_zeros(int(games.max()) + 1).index_add(0, games, counts * each)
        of_units = sum(weights.square().sum() for weights in (inputs[:, 1:], biases[1:], outputs))
        prior = (inputs[:, 0] / torch.tensor(spreads)).square().sum() / 2 + _UNIT_DECAY * of_units
        total = _USUAL_GAME_LOSS * (of_games / _USUAL_GAME_LOSS).log1p().sum() + prior
        optimiser.zero_grad()
        total.backward()
        return total

    optimiser.step(loss)
    rows = inputs.detach().numpy() / spreads[:, None]
    return np.vstack([rows, biases.detach().numpy() - means @ rows]), outputs.detach().numpy()


def fit_perceptron(cases: Cases, units: int, seed: int) -> Perceptron:
    """The mean of several fits with so many hidden `units`, for each ends in a minimum of its own."""
    random = torch.Generator().manual_seed(seed)
    inputs, outputs = zip(*(_fitted(cases, units, random) for _ in range(_FITS if units else 1)), strict=True)
    *rows, biases = np.c_[np.mean(inputs, 0)[:, 0], *(each[:, 1:] for each in inputs)].round(4).tolist()
    last = (np.concatenate(outputs) / len(outputs)).round(4).tolist()
    return Perceptron(dict(zip(cases.features, rows, strict=True)), biases, last)
