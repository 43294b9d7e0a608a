"""The three networks and their losses. Their outputs are laid out in `tablecam.vision.networks`."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tablecam.pieces import Size
from tablecam.vision.networks import BeadOutput, PyramidOutput
from training.learn.quick_conv import QuickConv

Losses = dict[str, Tensor]


def _layer(inputs: int, outputs: int, stride: int = 1, side: int = 3) -> nn.Sequential:
    return nn.Sequential(QuickConv(inputs, outputs, side, stride), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        last = nn.BatchNorm2d(width)
        nn.init.constant_(last.weight, 0.3)
        self.change = nn.Sequential(_layer(width, width), QuickConv(width, width, 3, 1), last)

    def forward(self, maps: Tensor) -> Tensor:
        return functional.relu(maps + self.change(maps), inplace=True)


def _head(inputs: int, width: int, outputs: int) -> list[nn.Module]:
    last = nn.Linear(width, outputs)
    nn.init.normal_(last.weight, std=0.005)
    return [nn.Flatten(), nn.Linear(inputs, width, bias=False), nn.BatchNorm1d(width), nn.ReLU(), last]


class Finder(nn.Module):
    """An overhead view to maps, at a quarter of its size, of where beads and pyramids are."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(3, 16, 2, 4), _layer(16, 32, 2))
        self.coarse = nn.Sequential(_layer(32, 48, 2), _Residual(48), _layer(48, 32), nn.Upsample(scale_factor=2))
        last = nn.Conv2d(24, 2, 1)
        assert last.bias is not None
        nn.init.constant_(last.bias, -4)
        self.head = nn.Sequential(_layer(32, 24), last)

    def forward(self, view: Tensor) -> Tensor:
        fine = self.fine(view)
        return self.head(fine + self.coarse(fine))


def bead_network() -> nn.Module:
    body = [_layer(4, 24, 2, 4), _layer(24, 40, 2), _Residual(40), _layer(40, 64, 2), _Residual(64)]
    return nn.Sequential(*body, *_head(64 * 25, 128, BeadOutput.COLUMNS))


def pyramid_network() -> nn.Module:
    body = [_layer(4, 24, 2, 4), _layer(24, 40, 2), _Residual(40), _layer(40, 64, 2), _Residual(64), _Residual(64)]
    return nn.Sequential(*body, _layer(64, 96, 2), _Residual(96), *_head(96 * 16, 160, PyramidOutput.COLUMNS))


def finder_losses(said: Tensor, wanted: Tensor) -> Losses:
    miss = functional.binary_cross_entropy_with_logits(said, wanted, reduction="none")
    focus = (said.sigmoid() - wanted).square() * (1 + 2 * wanted)
    return {"maps": 100 * (miss * focus).mean()}


def _presence(said: Tensor, wanted: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(said[wanted >= 0], wanted[wanted >= 0])


def _placing(said: Tensor, log_error: Tensor, wanted: Tensor) -> Losses:
    """The miss itself, and how well its size was foreseen. A few hopeless pieces must not swamp the rest."""
    miss = ((said - wanted).square().sum(-1) + 1e-5).sqrt()
    return {
        "place": 1.2 * torch.log1p(miss / 0.1).mean(),
        "error": 0.1 * (miss.detach() * (-log_error).exp() + log_error).mean(),
    }


def bead_losses(said: Tensor, wanted: Tensor) -> Losses:
    bead, true = said[wanted[:, 0] > 0], wanted[wanted[:, 0] > 0]
    return _placing(bead[:, None, BeadOutput.POINTS], bead[:, BeadOutput.LOG_ERRORS], true[:, None, 2:4]) | {
        "present": 2 * _presence(said[:, BeadOutput.PRESENT], wanted[:, 0]),
        "colour": functional.cross_entropy(bead[:, BeadOutput.COLOUR], true[:, 1].long()),
        "size": 3 * functional.l1_loss(bead[:, [BeadOutput.DIAMETER, BeadOutput.HEIGHT]], true[:, 4:6]),
    }


def pyramid_losses(said: Tensor, wanted: Tensor) -> Losses:
    pyramid, true = said[wanted[:, 0] > 0], wanted[wanted[:, 0] > 0]
    ends, standing = pyramid[:, PyramidOutput.POINTS].view(-1, 2, 2), true[:, 2] < len(Size)
    return _placing(ends, pyramid[:, PyramidOutput.LOG_ERRORS], true[:, 3:7].view(-1, 2, 2)) | {
        "present": _presence(said[:, PyramidOutput.PRESENT], wanted[:, 0]),
        "colour": 0.7 * functional.cross_entropy(pyramid[:, PyramidOutput.COLOUR], true[:, 1].long()),
        "shape": 0.7 * functional.cross_entropy(pyramid[:, PyramidOutput.SHAPE], true[:, 2].long()),
        "face": 0.2 * ((pyramid[:, PyramidOutput.FACE] - true[:, 7:9]).square().sum(1) * standing).mean(),
    }
