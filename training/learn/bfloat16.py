"""A convolution that trains in bfloat16 on an Arm CPU, with the kernels of `bfloat16.c`.

PyTorch's own backward pass in bfloat16 is over a hundred times slower there, and its float32 is three times slower.
"""

import ctypes
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

_BLOCK = 8


def has_kernels() -> bool:
    """Whether this is Linux on an Arm CPU with bfloat16 instructions."""
    processors = Path("/proc/cpuinfo")
    return processors.exists() and "bf16" in processors.read_text().split()


@cache
def _library() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        source, built = Path(__file__).with_suffix(".c"), Path(folder, "bfloat16.so")
        subprocess.run(["cc", "-O2", "-march=armv8.2-a+bf16", "-shared", "-fPIC", source, "-o", built], check=True)
        return ctypes.CDLL(str(built))


def _call(kernel: str, *arguments: Tensor | torch.Size | int) -> None:
    def passed(value: Tensor | torch.Size | int) -> object:
        if isinstance(value, torch.Size):
            return np.array(value, np.int64).tobytes()
        return ctypes.c_long(value.data_ptr() if isinstance(value, Tensor) else value)

    getattr(_library(), kernel)(*map(passed, arguments))


def _empty(shape: torch.Size) -> Tensor:
    return torch.empty(shape, memory_format=torch.channels_last)


def _packed(maps: Tensor) -> Tensor:
    """Blocks by image, and then by channel."""
    both = torch.empty(2, maps.numel(), dtype=torch.bfloat16)
    _call("pack", maps.float().contiguous(memory_format=torch.channels_last), maps.shape, *both)
    return both


class _Convolve(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, maps: Tensor, weight: Tensor, stride: int, padding: int) -> Tensor:
        (outputs, _, side, _), (by_image, by_channel) = weight.shape, _packed(maps)
        context.save_for_backward(by_channel, weight)
        context.shape, context.steps = maps.shape, (side, stride, padding)
        lengths = ((length + 2 * padding - side) // stride + 1 for length in maps.shape[2:])
        out = _empty(torch.Size((len(maps), outputs, *lengths)))
        _call("convolve", by_image, maps.shape, _packed(weight)[0], out, out.shape, *context.steps, False)
        return out

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor, None, None]:
        (maps, weight), (by_image, by_channel) = context.saved_tensors, _packed(gradient)
        of_maps, of_weight = None, _empty(weight.shape).zero_()
        _call("weight_gradient", maps, context.shape, by_channel, of_weight, gradient.shape, *context.steps)
        if context.needs_input_grad[0]:
            of_maps, turned = _empty(context.shape), _packed(weight.transpose(0, 1))[0]
            _call("convolve", by_image, gradient.shape, turned, of_maps, context.shape, *context.steps, True)
        return of_maps, of_weight, None, None


def _whole_blocks(values: Tensor) -> Tensor:
    """With zeros after the first and last axes, up to multiples of the block."""
    padding = (0, -values.shape[-1] % _BLOCK, 0, 0, 0, 0, 0, -len(values) % _BLOCK)
    return functional.pad(values, padding) if any(padding) else values


class Conv(nn.Conv2d):
    """Square, padded by 1 or 0, and without bias. Under autocast on a CPU it multiplies in bfloat16."""

    def __init__(self, inputs: int, outputs: int, side: int, stride: int, padding: int) -> None:
        super().__init__(inputs, outputs, side, stride, padding, bias=False)

    def forward(self, maps: Tensor) -> Tensor:
        if not torch.is_autocast_enabled("cpu"):
            return super().forward(maps)
        count, side, stride, padding = len(maps), self.kernel_size[0], self.stride[0], int(self.padding[0])
        maps, weight = maps.permute(0, 2, 3, 1), self.weight.permute(0, 2, 3, 1)
        if self.in_channels % _BLOCK:
            # A picture's few channels would waste most of each block, so each window becomes one pixel.
            rows = functional.pad(maps, (0, 0, *[padding] * 4)).flatten(2).unfold(1, side, stride)
            maps = rows.unfold(2, side * self.in_channels, stride * self.in_channels).flatten(3)
            weight, stride, padding = weight.flatten(1)[:, None, None], 1, 0
        maps, weight = (_whole_blocks(values).permute(0, 3, 1, 2) for values in (maps, weight))
        out = _Convolve.apply(maps, weight, stride, padding)
        return out if out.shape[:2] == (count, self.out_channels) else out[:count, : self.out_channels]
