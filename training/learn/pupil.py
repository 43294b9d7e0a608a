"""One network being taught, from a store of its latest lessons on the device that it learns on."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from tablecam.vision.views import close_up_input, overhead_input
from training.learn import models
from training.learn.lessons import Lessons, Teacher
from training.learn.muon import Muon

BEST_RATE = 1.5e-3
_STORED_BATCHES = 400


@dataclass(frozen=True)
class Course:
    """What one network is, and how it is taught."""

    build: Callable[[], nn.Module]
    lessons: Callable[[Teacher], Lessons]
    prepare: Callable[[Tensor], Tensor]
    losses: Callable[[Tensor, Tensor], models.Losses]
    share: int
    """Its batch, in units of the finder's."""
    free_axes: dict[int, str]


COURSES = {
    "finder": Course(models.Finder, Teacher.for_finder, overhead_input, models.finder_losses, 1, {2: "y", 3: "x"}),
    "bead": Course(models.bead_network, Teacher.for_bead, close_up_input, models.bead_losses, 16, {0: "n"}),
    "pyramid": Course(models.pyramid_network, Teacher.for_pyramid, close_up_input, models.pyramid_losses, 6, {0: "n"}),
}


def _is_inner(weight: Tensor) -> bool:
    """Whether it mixes features into features, rather than into outputs."""
    return weight.ndim > 1 and (weight.shape[-1] in (3, 4) or len(weight) > 32)


class Pupil:
    def __init__(self, course: Course, exam: list[Tensor], batch: int, device: torch.device) -> None:
        self.course, self._exam = course, [part.to(device) for part in exam]
        self.network = course.build().to(device, memory_format=torch.channels_last)
        self._picks = torch.zeros(batch * course.share, dtype=torch.long, device=device)
        self._store = [part.new_zeros((_STORED_BATCHES * len(self._picks), *part.shape[1:])) for part in self._exam]
        self.received = 0
        self._rate, self._on_gpu = torch.zeros((), device=device), device.type == "cuda"
        inner = [weight for weight in self.network.parameters() if _is_inner(weight)]
        rest = [weight for weight in self.network.parameters() if not _is_inner(weight)]
        self._optimisers = [
            Muon(inner, self._rate, weight_decay=0.03),
            torch.optim.AdamW(rest, self._rate, weight_decay=0, fused=True, capturable=self._on_gpu),
        ]
        self._graph: torch.cuda.CUDAGraph | None = None

    def receive(self, lessons: list[Tensor]) -> None:
        """Store lessons in place of the oldest."""
        slots = torch.arange(self.received, self.received + len(lessons[0]), device=self._picks.device)
        for store, new in zip(self._store, lessons, strict=True):
            store[slots % len(store)] = new.to(store.device, non_blocking=True)
        self.received += len(slots)

    def is_short_of(self, steps: int) -> bool:
        """Whether it has received fewer lessons than this many steps draw."""
        return self.received < steps * len(self._picks)

    def _shown(self, planes: Tensor) -> Tensor:
        return self.course.prepare(planes.float()).contiguous(memory_format=torch.channels_last)

    def _learn(self) -> None:
        planes, wanted = (store[self._picks] for store in self._store)
        self.network.zero_grad()
        with torch.autocast(planes.device.type, torch.bfloat16, enabled=self._on_gpu, cache_enabled=False):
            said = self.network(self._shown(planes))
        torch.stack(list(self.course.losses(said, wanted).values())).sum().backward()
        for optimiser in self._optimisers:
            optimiser.step()

    def record(self) -> None:
        """Record a step as a CUDA graph, for launching its many small kernels takes longer than running them."""
        self._stream, self._graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
        torch.cuda.synchronize()
        with torch.cuda.stream(self._stream):
            for _ in range(3):
                self._learn()
        self.network.zero_grad()
        with torch.cuda.graph(self._graph, stream=self._stream, capture_error_mode="thread_local"):
            self._learn()

    def step(self, pace: float) -> None:
        """Learn from a random batch at `pace` times the best rate. On a GPU this returns before it is done."""
        self._picks.random_(min(self.received, len(self._store[0])))
        self._rate.fill_(BEST_RATE * pace)
        if self._graph is None:
            self._learn()
            return
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            self._graph.replay()

    @torch.no_grad()
    def examine(self) -> str:
        """Its losses on the held-out patches."""
        planes, wanted = self._exam
        losses = self.course.losses(self.network.eval()(self._shown(planes)), wanted)
        self.network.train()
        return " ".join(f"{name} {float(loss):.4f}" for name, loss in losses.items())

    def export(self, path: Path) -> None:
        network = self.course.build().eval()
        network.load_state_dict(self.network.state_dict())
        example, free = self._shown(self._exam[0][:1]).cpu().contiguous(), {"view": self.course.free_axes}
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                network, (example,), path, input_names=["view"], dynamic_axes=free, opset_version=13, dynamo=False
            )
