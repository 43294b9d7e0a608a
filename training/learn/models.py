"""The networks. Their outputs are laid out in `tablecam.vision.networks`."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tablecam.vision.networks import BeadOutput, Output, PyramidOutput
from training.learn.bfloat16 import Conv


class Layer(nn.Module):
    """A convolution, normalised, with anything else added before it is rectified."""

    def __init__(self, inputs: int, outputs: int, side: int = 3, stride: int = 1, gain: float = 1) -> None:
        super().__init__()
        self.conv = Conv(inputs, outputs, side, stride, padding=int(side > 1))
        self.norm = nn.BatchNorm2d(outputs)
        nn.init.constant_(self.norm.weight, gain)

    def forward(self, maps: Tensor, added: Tensor | None = None) -> Tensor:
        maps = self.norm(self.conv(maps))
        return functional.relu(maps if added is None else maps + added)


class _Contrast(nn.Module):
    """Turns weights away from level brightness and towards edges and hues, which are far fainter."""

    def forward(self, weight: Tensor) -> Tensor:
        weight = weight - 0.85 * weight.mean((2, 3), keepdim=True)
        return weight - 0.5 * weight.mean(1, keepdim=True)


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = Layer(width, width), Layer(width, width, gain=0.3)

    def forward(self, maps: Tensor) -> Tensor:
        return self.second(self.first(maps), maps)


def _stem(outputs: int, side: int, stride: int) -> Layer:
    layer = Layer(3, outputs, side, stride)
    nn.utils.parametrize.register_parametrization(layer.conv, "weight", _Contrast())
    return layer


def _usual(output: Output, width: int) -> tuple[Tensor, Tensor]:
    """A typical row, and how much each column varies."""
    usual, scales = torch.zeros(width), torch.ones(width)
    usual[output.PRESENT], usual[output.LOG_ERRORS], scales[output.POINTS] = -3, -2, output.REACH_IN / 2
    if output is BeadOutput:
        usual[[BeadOutput.DIAMETER, BeadOutput.HEIGHT]] = torch.tensor([0.68, 0.32])
    scales[[BeadOutput.DIAMETER, BeadOutput.HEIGHT] if output is BeadOutput else PyramidOutput.LOG_HEIGHT] = 0.1
    return usual, scales


class Finder(nn.Module):
    """A view's tones and leans (n, rows, columns, channels) to a row for each cell."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(_stem(32, 6, 4), Layer(32, 32))
        self.lean, self.down = nn.Linear(2, 64, bias=False), Layer(32, 64, stride=2)
        self.fine = nn.Sequential(_Residual(64), _Residual(64))
        self.coarse = nn.Sequential(Layer(64, 128, stride=2), _Residual(128), _Residual(128), Layer(128, 256, 1))
        self.up, self.both = Layer(64, 64, 1, gain=0.5), nn.Sequential(_Residual(64), Layer(64, 128, 1))
        self.head = nn.Linear(128, PyramidOutput.COLUMNS.stop)
        nn.init.normal_(self.head.weight, std=0.01)
        usual, scales = map(
            torch.cat, zip(*(_usual(kind, kind.WIDTH) for kind in (BeadOutput, PyramidOutput)), strict=True)
        )
        self.register_buffer("usual", usual)
        self.register_buffer("scales", scales)

    def forward(self, tones: Tensor, leans: Tensor) -> Tensor:
        fine = self.fine(self.down(self.stem(tones.permute(0, 3, 1, 2)), self.lean(leans).permute(0, 3, 1, 2)))
        # Each coarse cell has a quarter of its channels for each fine cell under it.
        coarse = self.coarse(fine).permute(0, 2, 3, 1)
        count, rows, columns, _ = coarse.shape
        spread = coarse.reshape(count, rows, columns, 2, 128).transpose(2, 3).reshape(count, 2 * rows, 2 * columns, 64)
        maps = self.both(self.up(spread.permute(0, 3, 1, 2), fine))
        # Half precision is too coarse for places.
        with torch.autocast(tones.device.type, enabled=False):
            weight, bias = self.head.weight * self.scales[:, None], self.head.bias * self.scales + self.usual
            return functional.linear(maps.permute(0, 2, 3, 1).float(), weight, bias)


class CloseUp(nn.Module):
    """Close-ups' tones (n, rows, columns, 3) and hints to a row for each.

    Every cell of its maps votes on the points, and on the classes that come before them in a row.
    """

    def __init__(self, output: Output, size_px: tuple[int, int], channels: int, summarised: int) -> None:
        super().__init__()
        (width, height), self._points = size_px, output.POINTS
        fine, coarse = 2 * channels, 4 * channels
        self.stem, self.hint = _stem(channels, 4, 2), nn.Linear(4, fine, bias=False)
        self.down = Layer(channels, fine, stride=2)
        self.body = nn.Sequential(_Residual(fine), Layer(fine, coarse, stride=2), _Residual(coarse))
        self.summary, cells = Layer(coarse, summarised, 1), (width // 8) * (height // 8)
        self.mix = nn.Sequential(nn.Linear(summarised * cells, 192, bias=False), nn.BatchNorm1d(192), nn.ReLU())
        coordinates = self._points.stop - self._points.start
        self._vote_widths = (self._points.start, 1, coordinates, coordinates)
        self.head, self.votes = nn.Linear(192, output.CLOSE_UP_WIDTH), nn.Linear(coarse, sum(self._vote_widths))
        for layer in (self.head, self.votes):
            nn.init.normal_(layer.weight, std=0.005)
        usual, scales = _usual(output, output.CLOSE_UP_WIDTH)
        usual[output.PRESENT], scales[output.POINTS] = 1, 0.03
        if output is BeadOutput:
            usual[BeadOutput.SAG], scales[BeadOutput.SAG] = 0.05, 0.03
        steps = ((torch.arange(0, side, 8) + 1 - side / 2) / width for side in size_px)
        places = torch.stack(torch.meshgrid(*steps, indexing="xy"), -1).flatten(0, 1)
        self.register_buffer("places", places.repeat(1, coordinates // 2))
        self.register_buffer("usual", usual)
        self.register_buffer("scales", scales)

    def forward(self, tones: Tensor, hints: Tensor) -> Tensor:
        maps = self.stem(tones.permute(0, 3, 1, 2))
        told = self.hint(hints)[:, :, None, None].expand(-1, -1, tones.shape[1] // 4, tones.shape[2] // 4)
        maps = self.body(self.down(maps, told))
        summary = self.summary(maps).permute(0, 2, 3, 1).flatten(1)
        with torch.autocast(tones.device.type, enabled=False):
            row = self.head(self.mix(summary.float())) * self.scales + self.usual
            votes = self.votes(maps.permute(0, 2, 3, 1).flatten(1, 2).float())
            logits, attention, offsets, voices = votes.split(self._vote_widths, -1)
            classes = row[:, : self._points.start] + (logits * attention.softmax(1)).sum(1)
            voted = ((0.15 * offsets + self.places) * voices.softmax(1)).sum(1)
            points = (row[:, self._points] + voted) * hints[:, 3:]
        return torch.cat([classes, points, row[:, self._points.stop :]], 1)


class _Level(nn.Module):
    """One scale of a U-Net, with all the coarser ones inside it."""

    def __init__(self, inputs: int, width: int, *coarser: int) -> None:
        super().__init__()
        self.down = nn.Sequential(Layer(inputs, width, stride=2), Layer(width, width))
        self.inner = nn.Sequential(_Level(width, *coarser), Layer(coarser[0], width, 1)) if coarser else None
        self.grow, self.up = nn.Upsample(scale_factor=2), Layer(width, width)

    def forward(self, maps: Tensor) -> Tensor:
        maps = self.down(maps)
        return self.up(maps if self.inner is None else maps + self.grow(self.inner(maps)), maps)


class Segmenter(nn.Module):
    """A coarse view's tones and hints (n, rows, columns, channels) to logits of an object and of lettering."""

    def __init__(self) -> None:
        super().__init__()
        # Lightness and two axes of hue. Hue is the fainter, and is what tells a sleeve from a shadow.
        self.register_buffer("opponents", torch.tensor([(0.33, 0.34, 0.33), (1.5, 0, -1.5), (-1.2, 2.4, -1.2)]).T)
        self.body = nn.Sequential(Layer(5, 16, 4, 2), _Level(16, 32, 64, 96, 96))
        self.head = nn.Linear(32, 4 * 4 * 2)
        nn.init.normal_(self.head.weight, std=0.02)
        nn.init.constant_(self.head.bias, -3)

    def forward(self, tones: Tensor, hints: Tensor) -> Tensor:
        with torch.autocast(tones.device.type, enabled=False):
            inputs = torch.cat([tones @ self.opponents, hints], -1)
        maps = self.body(inputs.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        count, rows, columns, _ = maps.shape
        # Each cell answers for the 4 x 4 pixels under it.
        with torch.autocast(tones.device.type, enabled=False):
            logits = self.head(maps.float()).reshape(count, rows, columns, 4, 4 * 2)
        return logits.transpose(2, 3).reshape(count, 4 * rows, 4 * columns, 2)
