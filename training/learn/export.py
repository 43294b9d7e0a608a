"""Writes a network as ONNX that works in bytes, which is three times as fast as in floats."""

import tempfile
import warnings
from pathlib import Path

import onnx
import torch
from onnxruntime import quantization
from torch import Tensor, nn


class _Examples(quantization.CalibrationDataReader):
    def __init__(self, tones: Tensor, hints: Tensor) -> None:
        self._left = zip(tones.numpy(), hints.numpy(), strict=True)

    def get_next(self) -> dict[str, object] | None:
        return next(({"tones": tones[None], "hints": hints[None]} for tones, hints in self._left), None)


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
        # What follows the last convolution stays in floats: bytes are too coarse for places.
        body = [node.name for node in nodes if node.name.count("/") > 1 and not node.name.startswith("/mix")]
        quantization.quantize_static(
            floats,
            path,
            _Examples(tones, hints),
            op_types_to_quantize=["Conv", "Relu", "Add"],
            nodes_to_quantize=body,
            per_channel=True,
            # With all eight bits, sums overflow on x86 processors that lack VNNI.
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
            calibrate_method=quantization.CalibrationMethod.Percentile,
            extra_options={"CalibPercentile": 99.999},
        )
