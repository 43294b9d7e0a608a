"""The Muon optimiser: momentum whose step is made orthogonal. PyTorch's own takes no convolution weights."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor


def _orthogonal(matrix: Tensor) -> Tensor:
    """A wide matrix with its singular values brought near 1, by Newton-Schulz steps."""
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        square = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, torch.addmm(square, square, square, beta=-4.775, alpha=2.0315), matrix, beta=3.4445
        )
    return matrix


class Muon(torch.optim.Optimizer):
    """Steps are scaled to the size of Adam's, so that the same learning rates apply."""

    def __init__(self, weights: Iterable[Tensor], lr: Tensor, weight_decay: float) -> None:
        super().__init__(weights, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        group = self.param_groups[0]
        for weight in group["params"]:
            if not self.state[weight]:
                self.state[weight]["momentum"] = torch.zeros_like(weight)
            momentum = self.state[weight]["momentum"].lerp_(weight.grad, 0.05)
            step = _orthogonal(weight.grad.lerp(momentum, 0.95).reshape(len(weight), -1))
            size = 0.2 * step.shape[1] ** 0.5
            change = step.view(weight.shape).add(weight, alpha=group["weight_decay"] / size)
            weight.addcmul_(change, group["lr"], value=-size)
