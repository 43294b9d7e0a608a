import numpy as np
import pytest

torch = pytest.importorskip("torch")

from torch.utils._python_dispatch import TorchDispatchMode  # noqa: E402
from torch.utils._pytree import tree_leaves  # noqa: E402

from tablecam.vision.networks import BeadOutput, PyramidOutput  # noqa: E402
from training.learn.muon import Muon  # noqa: E402
from training.learn.recipes import RECIPES  # noqa: E402

SHAPES = {
    "occlusion": [(64, 64, 3), (64, 64, 2), (64, 64, 2), (64, 64)],
    "finder": [(32, 32, 3), (4, 4, 2), (16, BeadOutput.WIDTH), (16, 1), (16, PyramidOutput.WIDTH), (16, 2)],
    "bead": [(48, 48, 3), (4,), (BeadOutput.CLOSE_UP_WIDTH,)],
    "pyramid": [(48, 64, 3), (4,), (PyramidOutput.CLOSE_UP_WIDTH,)],
}


class HostTensors(TorchDispatchMode):
    """Lists the operations that are given a tensor in the host's memory."""

    def __init__(self):
        super().__init__()
        self.seen = []

    def __torch_dispatch__(self, operation, _, arguments=(), keywords=None):
        if any(torch.is_tensor(value) and value.is_cpu for value in tree_leaves((arguments, keywords))):
            self.seen.append(operation)
        return operation(*arguments, **keywords or {})


@pytest.mark.parametrize("name", RECIPES)
def test_a_step_neither_reads_values_back_nor_takes_any_from_the_host(name, monkeypatch):
    """A tensor on the meta device has no values, so reading one raises."""
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: torch.enable_grad())
    recipe = RECIPES[name]
    network = recipe.build().to("meta")
    views, hints, *targets = (torch.empty(2, *shape, device="meta") for shape in SHAPES[name])
    weights = [weight for weight in network.parameters() if weight.ndim == 4]
    muon = Muon(weights, torch.empty((), device="meta"), 0.1)
    with HostTensors() as host:
        sum(recipe.losses(network(views, hints), *targets).values()).backward()
        muon.step()
    assert host.seen == []


@pytest.mark.parametrize("shape", [(8, 4, 3, 3), (32, 8, 1, 1)])
def test_a_muon_step_is_nearly_orthogonal_whatever_the_size_of_the_gradient(shape):
    rng = np.random.default_rng(0)
    weights = [torch.zeros(shape, requires_grad=True) for _ in range(2)]
    for weight, size in zip(weights, (1e-4, 10), strict=True):
        weight.grad = torch.from_numpy(rng.standard_normal(shape, np.float32) * size)
    Muon(weights, torch.tensor(1.0), 0).step()
    for weight in weights:
        step = weight.detach().flatten(1)
        assert torch.linalg.svdvals(step).numpy() / (0.2 * max(step.shape) ** 0.5) == pytest.approx(0.95, abs=0.3)
        assert (weight * weight.grad).sum() < 0
