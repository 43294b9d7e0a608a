"""Trains one network, resumably, and writes it as ONNX."""

import logging
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from tablecam.vision.networks import Network
from training.learn import models
from training.learn.lessons import Lessons, Teacher
from training.learn.muon import Muon
from training.render.patches import HELD_OUT_EVERY, Patch

log = logging.getLogger(__name__)

REPORT_STEPS = 500


@dataclass(frozen=True)
class Course:
    """What one network is, and how it is taught."""

    build: Callable[[], nn.Module]
    losses: Callable[[Tensor, Tensor], models.Losses]
    batch: int
    steps: int


COURSES = {
    "finder": Course(models.Finder, models.finder_losses, batch=8, steps=21_000),
    "bead": Course(models.bead_network, models.bead_losses, batch=96, steps=25_000),
    "pyramid": Course(models.pyramid_network, models.pyramid_losses, batch=56, steps=23_000),
}


def _batches(rng: Generator, teachers: list[Teacher], name: str, out: Path) -> Iterator[tuple[Tensor, Tensor]]:
    """Endless batches, each mixed from many patches."""
    size = COURSES[name].batch
    finder = None if name == "finder" else Network((out / "finder.onnx").read_bytes())

    def lessons(teacher: Teacher) -> Lessons:
        if finder is None:
            return teacher.for_finder(rng)
        return teacher.for_bead(rng, finder) if name == "bead" else teacher.for_pyramid(rng, finder)

    while True:
        pool = [lessons(teachers[index]) for index in rng.integers(len(teachers), size=96)]
        shown, wanted = (torch.from_numpy(np.concatenate(part)).float() for part in zip(*pool, strict=True))
        for picks in torch.from_numpy(rng.permutation(len(shown))[: len(shown) // size * size]).view(-1, size):
            yield shown[picks].contiguous(memory_format=torch.channels_last), wanted[picks]


def _optimisers(network: nn.Module) -> list[torch.optim.Optimizer]:
    """Muon for the inner weights; AdamW for the rest."""
    *inner, last = [weight for weight in network.parameters() if weight.ndim > 1]
    rest = [weight for weight in network.parameters() if weight.ndim == 1]
    return [Muon(inner, lr=4e-3, weight_decay=0.05), torch.optim.AdamW([last, *rest], lr=3e-3, weight_decay=0)]


def _validate(network: nn.Module, course: Course, exam: list[tuple[Tensor, Tensor]]) -> str:
    totals: dict[str, float] = defaultdict(float)
    with torch.no_grad():
        for shown, wanted in exam:
            for name, loss in course.losses(network(shown), wanted).items():
                totals[name] += float(loss) / len(exam)
    return " ".join(f"{name} {loss:.4f}" for name, loss in totals.items())


def _export(network: nn.Module, example: Tensor, path: Path) -> None:
    free = {2: "rows", 3: "columns"} if isinstance(network, models.Finder) else {0: "views"}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (example[:1],),
            path,
            input_names=["view"],
            dynamic_axes={"view": free},
            opset_version=13,
            dynamo=False,
        )


def teach(name: str, work: Path, out: Path, steps: int) -> None:
    """Train network `name` on the patches under `work`, going on from its checkpoint there, and write it to `out`."""
    course, checkpoint = COURSES[name], work / f"{name}.pt"
    patches = {int(path.stem): Teacher(Patch.load(path)) for path in sorted((work / "patches").glob("*.json"))}
    taught = [teacher for number, teacher in patches.items() if number % HELD_OUT_EVERY]
    held_out = [teacher for number, teacher in patches.items() if not number % HELD_OUT_EVERY]
    exam = list(islice(_batches(np.random.default_rng(0), held_out, name, out), 30))

    torch.manual_seed(0)
    network = course.build().to(memory_format=torch.channels_last)
    optimisers = _optimisers(network)
    rates = [optimiser.defaults["lr"] for optimiser in optimisers]
    stateful, done = [network, *optimisers], 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip(stateful, states, strict=True):
            part.load_state_dict(state)

    batches = _batches(np.random.default_rng([1, done]), taught, name, out)
    for step, (shown, wanted) in zip(range(done + 1, steps + 1), batches, strict=False):
        network.zero_grad()
        torch.stack(list(course.losses(network(shown), wanted).values())).sum().backward()
        for optimiser, rate in zip(optimisers, rates, strict=True):
            optimiser.param_groups[0]["lr"] = rate * min(step / 100, 1, 1.6 * (1 - step / steps) + 0.005)
            optimiser.step()
        if step % REPORT_STEPS == 0 or step == steps:
            log.info("%s %d/%d: %s", name, step, steps, _validate(network.eval(), course, exam))
            torch.save((step, [part.state_dict() for part in stateful]), work / f"{name}.part")
            (work / f"{name}.part").replace(checkpoint)
            _export(network, exam[0][0], out / f"{name}.onnx")
            network.train()
