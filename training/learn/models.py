"""The three networks and their losses. Their outputs are laid out in `tablecam.vision.networks`."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tablecam.pieces import Size
from tablecam.vision.networks import BeadOutput, PyramidOutput

Losses = dict[str, Tensor]


def _layer(inputs: int, outputs: int, stride: int = 1, side: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, side, stride, padding=1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.change = nn.Sequential(_layer(width, width), _layer(width, width)[:2])
        nn.init.constant_(self.change[1][1].weight, 0.3)

    def forward(self, maps: Tensor) -> Tensor:
        return functional.relu(maps + self.change(maps), inplace=True)


class Finder(nn.Module):
    """An overhead view to maps, at a quarter of its size, of where beads and pyramids are."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(3, 16, 2, 4), _layer(16, 32, 2))
        self.coarse = nn.Sequential(_layer(32, 48, 2), _Residual(48), _layer(48, 32), nn.Upsample(scale_factor=2))
        self.head = nn.Sequential(_layer(32, 24), nn.Conv2d(24, 2, 1))
        nn.init.constant_(self.head[1].bias, -4)

    def forward(self, view: Tensor) -> Tensor:
        fine = self.fine(view)
        return self.head(fine + self.coarse(fine)).float()


class CloseUp(nn.Module):
    """A close-up to one row. Each of `stages` halves the maps, and gives their width and how many blocks follow."""

    def __init__(self, stem: int, stages: list[tuple[int, int]], hidden: int, outputs: int) -> None:
        super().__init__()
        layers, inputs = [_layer(4, stem, 2, 4)], stem
        for width, blocks in stages:
            layers, inputs = [*layers, _layer(inputs, width, 2), *(_Residual(width) for _ in range(blocks))], width
        self.body = nn.Sequential(*layers, nn.Flatten())
        self.head = nn.Sequential(
            nn.Linear(9 * inputs, hidden, bias=False), nn.BatchNorm1d(hidden), nn.ReLU(), nn.Linear(hidden, outputs)
        )
        nn.init.normal_(self.head[3].weight, std=0.005)

    def forward(self, view: Tensor) -> Tensor:
        features = self.body(view).float()
        # Half precision is too coarse for places.
        with torch.autocast(view.device.type, enabled=False):
            return self.head(features)


def bead_network() -> nn.Module:
    return CloseUp(24, [(32, 1), (64, 1), (88, 1)], 160, BeadOutput.COLUMNS)


def pyramid_network() -> nn.Module:
    return CloseUp(16, [(32, 1), (56, 2), (96, 1), (112, 0)], 192, PyramidOutput.COLUMNS)


def finder_losses(said: Tensor, wanted: Tensor) -> Losses:
    miss = functional.binary_cross_entropy_with_logits(said, wanted, reduction="none")
    focus = (said.sigmoid() - wanted).square() * (1 + 2 * wanted)
    return {"maps": 100 * (miss * focus).mean()}


def _mean(values: Tensor, where: Tensor) -> Tensor:
    return (values * where).sum() / where.sum().clamp(min=1)


def _class(said: Tensor, wanted: Tensor, present: Tensor) -> Tensor:
    return _mean(functional.cross_entropy(said, wanted.long(), reduction="none"), present)


def _shared(said: Tensor, wanted: Tensor, output: type[BeadOutput] | type[PyramidOutput], points: Tensor) -> Losses:
    """Presence, colour, the miss, and how well its size was foreseen. A few hopeless pieces must not swamp the rest."""
    present, log_error = wanted[:, 0] > 0, said[:, output.LOG_ERRORS]
    miss = ((said[:, output.POINTS] - points).unflatten(1, (-1, 2)).square().sum(-1) + 4e-6).sqrt()
    presence = functional.binary_cross_entropy_with_logits(said[:, output.PRESENT], present.float(), reduction="none")
    return {
        "present": 2 * _mean(presence, wanted[:, 0] >= 0),
        "colour": _class(said[:, output.COLOUR], wanted[:, 1], present),
        "place": _mean(torch.log1p(miss / 0.05).mean(1), present),
        "error": 0.1 * _mean((miss.detach() * (-log_error.clamp(min=-8)).exp() + log_error).mean(1), present),
    }


def bead_losses(said: Tensor, wanted: Tensor) -> Losses:
    misses = (said[:, BeadOutput.DIAMETER] - wanted[:, 4]).abs() + (said[:, BeadOutput.HEIGHT] - wanted[:, 5]).abs()
    return _shared(said, wanted, BeadOutput, wanted[:, 2:4]) | {"size": 2 * _mean(misses, wanted[:, 0] > 0)}


def pyramid_losses(said: Tensor, wanted: Tensor) -> Losses:
    present, standing = wanted[:, 0] > 0, wanted[:, 2] < len(Size)
    return _shared(said, wanted, PyramidOutput, wanted[:, 3:7]) | {
        "shape": 0.7 * _class(said[:, PyramidOutput.SHAPE], wanted[:, 2], present),
        "face": 0.15 * _mean((said[:, PyramidOutput.FACE] - wanted[:, 7:9]).square().sum(1), present & standing),
    }
