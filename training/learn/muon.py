"""The Muon optimiser: momentum whose step is made orthogonal. PyTorch's own takes no convolution weights."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor


def _orthogonal(matrix: Tensor) -> Tensor:
    """A wide matrix with all but its faintest singular values brought to 1."""
    squares, directions = torch.linalg.eigh(matrix @ matrix.T)
    return (directions * (squares.abs() + 1e-5 * squares.sum() + 1e-20).rsqrt()) @ directions.T @ matrix


class Muon(torch.optim.Optimizer):
    """Steps are scaled to the size of Adam's, so that the same learning rates apply."""

    def __init__(self, weights: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(weights, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        group = self.param_groups[0]
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight)).lerp_(weight.grad, 0.05)
            step = _orthogonal(weight.grad.lerp(momentum, 0.95).reshape(len(weight), -1))
            weight.mul_(1 - group["lr"] * group["weight_decay"])
            weight.sub_(step.view(weight.shape), alpha=group["lr"] * 0.2 * step.shape[1] ** 0.5)
