"""The three networks and their losses. Their outputs are laid out in `tablecam.vision.networks`."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tablecam.pieces import Size
from tablecam.vision.networks import BeadOutput, PyramidOutput
from tablecam.vision.sightings import Output
from tablecam.vision.views import CLOSE_UP_PX_PER_IN
from training.learn.quick_conv import QuickConv

Losses = dict[str, Tensor]


def _layer(inputs: int, outputs: int, stride: int = 1, side: int = 3) -> nn.Sequential:
    return nn.Sequential(QuickConv(inputs, outputs, side, stride), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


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


def _pooled(maps: Tensor) -> Tensor:
    return functional.adaptive_avg_pool2d(maps, 1).flatten(1)


def _stages(inputs: int, stages: list[tuple[int, int]]) -> list[nn.Module]:
    """Each stage halves the maps, and gives their width and how many blocks follow."""
    layers: list[nn.Module] = []
    for width, blocks in stages:
        layers, inputs = [*layers, _layer(inputs, width, 2), *(_Residual(width) for _ in range(blocks))], width
    return layers


class CloseUp(nn.Module):
    """A close-up to one row. Every cell of its maps votes on where the key points are, which learns far sooner."""

    def __init__(self, output: Output, stages: list[tuple[int, int]], last: list[tuple[int, int]], hidden: int) -> None:
        super().__init__()
        width, cells, self._points = stages[-1][0], output.SIDE_PX // 2 ** (1 + len(stages)), output.POINTS
        count = self._points.stop - self._points.start
        self.body = nn.Sequential(_layer(4, 24, 2, 4), *_stages(24, stages))
        self.votes, self.weights = (nn.Conv2d(width, count, 1) for _ in range(2))
        self.summary = nn.Sequential(*_stages(width, last), nn.Flatten())
        features = (stages + last)[-1][0] * (cells >> len(last)) ** 2
        mixing = [nn.Linear(features, hidden, bias=False), nn.BatchNorm1d(hidden), nn.ReLU()]
        self.head = nn.Sequential(*mixing, nn.Linear(hidden, output.COLUMNS - count))
        for layer in (self.votes, self.weights, self.head[-1]):
            nn.init.normal_(layer.weight, std=0.005)
            nn.init.zeros_(layer.bias)
        steps = (torch.arange(cells) * output.SIDE_PX / cells + 1 - output.SIDE_PX / 2) / CLOSE_UP_PX_PER_IN
        places = torch.stack(torch.meshgrid(steps, steps, indexing="xy")).repeat(count // 2, 1, 1)
        self.register_buffer("places_in", places[None])

    def forward(self, view: Tensor) -> Tensor:
        maps = self.body(view)
        summary = self.summary(maps).float()
        # Half precision is too coarse for places.
        with torch.autocast(view.device.type, enabled=False):
            maps, rest = maps.float(), self.head(summary)
            weights = self.weights(maps).sigmoid() + 1e-3
            points = _pooled((self.votes(maps) + self.places_in) * weights) / _pooled(weights)
        return torch.cat([rest[:, : self._points.start], points, rest[:, self._points.start :]], dim=1)


def bead_network() -> nn.Module:
    return CloseUp(BeadOutput, [(40, 1), (64, 1)], [], 128)


def pyramid_network() -> nn.Module:
    return CloseUp(PyramidOutput, [(40, 1), (64, 2), (96, 1)], [], 160)


def finder_losses(said: Tensor, wanted: Tensor) -> Losses:
    miss = functional.binary_cross_entropy_with_logits(said, wanted, reduction="none")
    focus = (said.sigmoid() - wanted).square() * (1 + 2 * wanted)
    return {"maps": 100 * (miss * focus).mean()}


def _mean(values: Tensor, where: Tensor) -> Tensor:
    return (values * where).sum() / where.sum().clamp(min=1)


def _class(said: Tensor, wanted: Tensor, present: Tensor) -> Tensor:
    return _mean(functional.cross_entropy(said, wanted.long(), reduction="none"), present)


def _shared(said: Tensor, wanted: Tensor, output: Output, points: Tensor) -> Losses:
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
        "height": 3 * _mean((said[:, PyramidOutput.LOG_HEIGHT] - wanted[:, 9]).abs(), present),
        "face": 0.15 * _mean((said[:, PyramidOutput.FACE] - wanted[:, 7:9]).square().sum(1), present & standing),
    }
