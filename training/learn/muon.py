"""The Muon optimiser: momentum whose step is made orthogonal. PyTorch's own takes no convolution weights."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor


def _orthogonal(matrix: Tensor) -> Tensor:
    """A matrix with its singular values brought near 1, by Newton-Schulz steps on its small square."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-12)
    square = matrix @ matrix.T
    whole = same = torch.eye(len(matrix), device=matrix.device)
    for _ in range(5):
        step = torch.addmm(square, square, square, beta=-4.775, alpha=2.0315) + 3.4445 * same
        whole, square = step @ whole, step @ square @ step
    return whole @ matrix


class Muon(torch.optim.Optimizer):
    """Steps are scaled to the size of Adam's, so that the same learning rates apply."""

    def __init__(self, weights: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(weights, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        group = self.param_groups[0]
        for weight in group["params"]:
            if not self.state[weight]:
                self.state[weight]["momentum"] = torch.zeros_like(weight)
            momentum = self.state[weight]["momentum"].lerp_(weight.grad, 0.05)
            step = _orthogonal(weight.grad.lerp(momentum, 0.95).reshape(len(weight), -1))
            size = 0.2 * max(step.shape) ** 0.5
            change = step.reshape(weight.shape).add(weight, alpha=group["weight_decay"] / size)
            weight.add_(change, alpha=-size * group["lr"])
