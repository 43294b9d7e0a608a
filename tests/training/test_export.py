import pytest

from tablecam.vision.networks import SHIPPED_MODELS

onnx = pytest.importorskip("onnx")
torch = pytest.importorskip("torch")
from training.learn.export import export  # noqa: E402
from training.learn.recipes import RECIPES  # noqa: E402


@pytest.mark.parametrize(
    ("name", "tones", "hints"),
    [
        ("pyramid", (48, 64, 3), (4,)),
        ("finder", (32, 32, 3), (4, 4, 2)),
        ("occlusion", (32, 32, 3), (32, 32, 2)),
    ],
)
def test_nothing_after_the_last_convolution_is_rounded_to_bytes(name, tones, hints, tmp_path):
    export(RECIPES[name].build(), torch.rand(2, *tones), torch.rand(2, *hints), tmp_path / "network.onnx")
    nodes = onnx.load(tmp_path / "network.onnx").graph.node
    makers, before = {output: node for node in nodes for output in node.output}, set()
    wanted = [node.output[0] for node in nodes if node.op_type == "Conv"]
    while wanted:
        before.add(maps := wanted.pop())
        wanted += set(makers[maps].input) - before if maps in makers else []
    rounded = {node.input[0] for node in nodes if node.op_type == "QuantizeLinear"}
    # The last convolution's own result is rounded, with any maps that are added to it.
    assert [makers[maps].op_type for maps in rounded - before] in ([], ["Add"])


@pytest.mark.parametrize("name", ["finder", "bead", "pyramid", "occlusion"])
def test_weights_fit_in_seven_bits_so_that_x86_sums_as_arm_does(name):
    """Without VNNI, x86 adds two products of a byte and a weight in 16 signed bits: 2 x 255 x 64 just fits."""
    graph = onnx.load(SHIPPED_MODELS / f"{name}.onnx").graph
    stored = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    makers = {node.output[0]: node for node in graph.node}
    convolutions = [stored[makers[node.input[1]].input[0]] for node in graph.node if node.op_type == "Conv"]
    signed_bytes = [values for values in stored.values() if values.dtype == "int8"]
    assert convolutions
    assert all(weights.dtype == "int8" for weights in convolutions)
    assert max(abs(values.astype(int)).max() for values in signed_bytes) <= 64
