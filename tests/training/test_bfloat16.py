import pytest

torch = pytest.importorskip("torch")

from training.learn.bfloat16 import Conv, has_kernels  # noqa: E402


@pytest.mark.skipif(not has_kernels(), reason="needs an Arm CPU with bfloat16")
@pytest.mark.parametrize(("images", "inputs", "outputs"), [(2, 5, 6), (16, 16, 24)])
@pytest.mark.parametrize(("side", "stride", "padding"), [(3, 1, 1), (3, 2, 1), (4, 2, 1), (6, 4, 1), (1, 1, 0)])
def test_the_fast_convolution_has_the_gradients_of_the_usual_one(images, inputs, outputs, side, stride, padding):
    torch.manual_seed(0)
    conv, maps = Conv(inputs, outputs, side, stride, padding), torch.randn(images, inputs, 16, 12, requires_grad=True)
    usual = conv(maps)
    with torch.autocast("cpu", torch.bfloat16):
        fast = conv(maps)
    onward = torch.randn_like(usual)
    results = [(out, *torch.autograd.grad(out, (maps, conv.weight), onward)) for out in (fast, usual)]
    for got, right in zip(*results, strict=True):
        assert 0 < (got - right).norm() < 0.01 * right.norm()
