"""The Muon optimiser: momentum whose step is made orthogonal. PyTorch's own takes no convolution weights."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor


def _orthogonal(matrices: list[Tensor]) -> list[Tensor]:
    """Wide matrices of one height, with singular values brought near 1 by Newton-Schulz steps on their squares."""
    squares = torch.stack([matrix @ matrix.T for matrix in matrices])
    sizes = squares.diagonal(dim1=1, dim2=2).sum(1)[:, None, None] + 1e-24
    squares, same = squares / sizes, torch.eye(squares.shape[1], device=squares.device)
    wholes = same * sizes.rsqrt()
    for _ in range(5):
        steps = torch.baddbmm(squares, squares, squares, beta=-4.775, alpha=2.0315).add_(same, alpha=3.4445)
        wholes, squares = steps @ wholes, steps @ squares @ steps
    return [whole @ matrix for whole, matrix in zip(wholes, matrices, strict=True)]


class Muon(torch.optim.Optimizer):
    """Steps are scaled to the size of Adam's, so that the same learning rates apply."""

    def __init__(self, weights: Iterable[Tensor], lr: Tensor, weight_decay: float) -> None:
        super().__init__(weights, {"lr": lr, "weight_decay": weight_decay})

    def _direction(self, weight: Tensor) -> Tensor:
        """Nesterov's, as a wide matrix."""
        if not self.state[weight]:
            self.state[weight]["momentum"] = torch.zeros_like(weight)
        matrix = weight.grad.lerp(self.state[weight]["momentum"].lerp_(weight.grad, 0.05), 0.95).flatten(1)
        return matrix.T if _is_tall(weight) else matrix

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        group, by_height = self.param_groups[0], defaultdict(list)
        for weight in group["params"]:
            by_height[min(len(weight), weight[0].numel())].append(weight)
        for weights in by_height.values():
            for weight, step in zip(weights, _orthogonal([*map(self._direction, weights)]), strict=True):
                size = 0.2 * step.shape[1] ** 0.5
                change = (step.T if _is_tall(weight) else step).reshape(weight.shape)
                weight.addcmul_(change.add(weight, alpha=group["weight_decay"] / size), group["lr"], value=-size)


def _is_tall(weight: Tensor) -> bool:
    return len(weight) > weight[0].numel()
