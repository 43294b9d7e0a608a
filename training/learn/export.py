"""Writes a network as ONNX that works in bytes, which is three times as fast as in floats."""

import tempfile
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from onnxruntime import quantization
from torch import Tensor, nn

_LARGEST_WEIGHT = 64
"""With all eight bits, sums overflow on x86 processors that lack VNNI."""
_HEADS = ("/mix", "/votes", "/head")
"""What follows the last convolution stays in floats: bytes are too coarse for places."""


class _Examples(quantization.CalibrationDataReader):
    def __init__(self, tones: Tensor, hints: Tensor) -> None:
        self._left = zip(tones.numpy(), hints.numpy(), strict=True)

    def get_next(self) -> dict[str, object] | None:
        return next(({"tones": tones[None], "hints": hints[None]} for tones, hints in self._left), None)


def _offset_weights(path: Path) -> None:
    """Store each convolution's weights one higher, with a zero point to match.

    On Arm, ONNX Runtime then multiplies matrices instead of using its slower kernel for symmetric weights.
    """
    model = onnx.load(path)
    stored = {tensor.name: tensor for tensor in model.graph.initializer}
    makers = {node.output[0]: node for node in model.graph.node}
    for conv in (node for node in model.graph.node if node.op_type == "Conv"):
        weights, _, zero_points = makers[conv.input[1]].input
        for name in (weights, zero_points):
            raised = np.minimum(numpy_helper.to_array(stored[name]) + 1, _LARGEST_WEIGHT)
            stored[name].CopyFrom(numpy_helper.from_array(raised, name))
    onnx.save(model, path)


def export(network: nn.Module, tones: Tensor, hints: Tensor, path: Path) -> None:
    """Some views' `tones` and `hints` show what range each layer's bytes must cover."""
    free = {name: {0: "views"} for name in ("tones", "hints")}
    if hints.ndim == tones.ndim:
        free = {"tones": {1: "height", 2: "width"}, "hints": {1: "rows", 2: "columns"}}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        floats, example = Path(folder, "floats.onnx"), (tones[:1], hints[:1])
        torch.onnx.export(network.cpu().eval(), example, floats, input_names=[*free], dynamic_axes=free, dynamo=False)
        quantization.quant_pre_process(floats, floats, skip_symbolic_shape=True)
        nodes = onnx.load(floats).graph.node
        body = [node.name for node in nodes if node.name.count("/") > 1 and not node.name.startswith(_HEADS)]
        quantization.quantize_static(
            floats,
            path,
            _Examples(tones, hints),
            op_types_to_quantize=["Conv", "Relu", "Add", "Resize"],
            nodes_to_quantize=body,
            per_channel=True,
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
            calibrate_method=quantization.CalibrationMethod.Percentile,
            extra_options={"CalibPercentile": 99.999},
        )
    _offset_weights(path)
