"""A convolution that learns in bfloat16 by matrix products.

On Arm processors PyTorch has a quick forward pass in bfloat16 but no quick backward pass, which this supplies.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class _Convolve(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, maps: Tensor, weight: Tensor, stride: int) -> Tensor:
        maps, weight = maps.bfloat16(), weight.bfloat16()
        context.save_for_backward(maps, weight)
        context.stride = stride
        return functional.conv2d(maps, weight, stride=stride, padding=1).float()

    @staticmethod
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor | None, Tensor, None]:
        (maps, weight), stride = context.saved_tensors, context.stride
        slope = slopes[0].to(torch.bfloat16, memory_format=torch.channels_last)
        outputs, inputs, side, _ = weight.shape
        padded = functional.pad(maps.permute(0, 2, 3, 1), (0, 0, 1, 1, 1, 1))
        windows = padded.unfold(1, side, stride).unfold(2, side, stride).permute(0, 1, 2, 4, 5, 3)
        rows = slope.permute(0, 2, 3, 1).reshape(-1, outputs)
        by_weight = (
            (rows.T.contiguous() @ windows.reshape(len(rows), -1)).view(outputs, side, side, inputs).permute(0, 3, 1, 2)
        )
        if not context.needs_input_grad[0]:
            return None, by_weight.float(), None
        if stride == 1:
            flipped = weight.flip(2, 3).transpose(0, 1).contiguous(memory_format=torch.channels_last)
            return functional.conv2d(slope, flipped, padding=1).float(), by_weight.float(), None
        by_window = (rows @ weight.permute(0, 2, 3, 1).reshape(outputs, -1)).view(windows.shape).float()
        by_maps = torch.zeros(padded.shape)
        height, width = (stride * n for n in windows.shape[1:3])
        for row in range(side):
            for column in range(side):
                by_maps[:, row : row + height : stride, column : column + width : stride] += by_window[
                    ..., row, column, :
                ]
        by_maps = by_maps[:, 1:-1, 1:-1].permute(0, 3, 1, 2).contiguous(memory_format=torch.channels_last)
        return by_maps, by_weight.float(), None


class QuickConv(nn.Conv2d):
    """`Conv2d` with one pixel of padding and no bias. It takes the quick way only while learning with `quick` set."""

    quick = False

    def __init__(self, inputs: int, outputs: int, side: int, stride: int) -> None:
        super().__init__(inputs, outputs, side, stride, padding=1, bias=False)

    def forward(self, input: Tensor) -> Tensor:
        if self.quick and self.training:
            return _Convolve.apply(input, self.weight, self.stride[0])
        return super().forward(input)
