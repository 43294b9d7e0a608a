"""Trains the three networks side by side for a set time, resumably, and writes them as ONNX."""

import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from queue import Queue
from threading import Thread

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset

from training.learn.lessons import Teacher
from training.learn.pupil import COURSES, Pupil
from training.render.patches import HELD_OUT_EVERY, Patch

log = logging.getLogger(__name__)

REPORTS = 16
_WARM_UP_STEPS = 200
_HEAD_START_STEPS = 100
_BUNDLE_PATCHES = 24
_EXAM_PATCHES = 300

Bundle = dict[str, list[Tensor]]


def _bundle(rng: Generator, paths: list[Path]) -> Bundle:
    """Each network's lessons from some patches."""
    teachers = [Teacher(rng, Patch.load(path)) for path in paths]
    return {
        name: [torch.from_numpy(np.concatenate(part)) for part in zip(*map(course.lessons, teachers), strict=True)]
        for name, course in COURSES.items()
    }


@dataclass
class _Bundles(IterableDataset):
    paths: list[Path]

    def __iter__(self) -> Iterator[Bundle]:
        rng = np.random.default_rng(torch.initial_seed())
        while True:
            yield _bundle(rng, [self.paths[n] for n in rng.integers(len(self.paths), size=_BUNDLE_PATCHES)])


def _supply(paths: list[Path], workers: int, pinned: bool) -> Queue[Bundle]:
    """Endless bundles, made by other processes."""
    queue: Queue[Bundle] = Queue(4)
    bundles = iter(DataLoader(_Bundles(paths), batch_size=None, num_workers=workers, pin_memory=pinned))

    def fill() -> None:
        for bundle in bundles:
            queue.put(bundle)

    Thread(target=fill, daemon=True).start()
    return queue


def teach(work: Path, out: Path, minutes: float, batch: int, workers: int, device: torch.device) -> None:
    """Train on the patches under `work`, going on from the checkpoint there, and write the networks to `out`."""
    paths, checkpoint, on_gpu = sorted(work.glob("patches/*.json")), work / "checkpoint.pt", device.type == "cuda"
    done, states = torch.load(checkpoint, device) if checkpoint.exists() else (0.0, None)
    torch.manual_seed(round(done * 1e6))
    held_out = [path for path in paths if not int(path.stem) % HELD_OUT_EVERY]
    queue = _supply(sorted({*paths} - {*held_out}), workers, on_gpu)
    exam = _bundle(np.random.default_rng(0), held_out[:_EXAM_PATCHES])
    pupils = {name: Pupil(course, exam[name], batch, device) for name, course in COURSES.items()}
    for name, pupil in pupils.items():
        if on_gpu:
            pupil.record()
        pupil.network.load_state_dict(states[name] if states else pupil.course.build().state_dict())

    started, steps = time.monotonic() - done * minutes * 60, 0
    while done < 1:
        # Where lessons take longer to make than to learn, each stays in the store to be drawn several times.
        while pupils["bead"].is_short_of(steps + _HEAD_START_STEPS) and not (steps and queue.empty()):
            for name, lessons in queue.get().items():
                pupils[name].receive(lessons)
        steps += 1
        for pupil in pupils.values():
            pupil.step(min(steps / _WARM_UP_STEPS, 1, 1.25 * (1 - done) + 0.002))
        torch.get_device_module(device).synchronize()
        before, done = done, (time.monotonic() - started) / 60 / minutes
        if int(done * REPORTS) > int(before * REPORTS):
            log.info("%.0f%%: %d steps on lessons from %d pictures", 100 * done, steps, pupils["finder"].received)
            for name, pupil in pupils.items():
                log.info("  %s: %s", name, pupil.examine())
            torch.save((done, {name: pupil.network.state_dict() for name, pupil in pupils.items()}), work / "new.pt")
            (work / "new.pt").replace(checkpoint)
    for name, pupil in pupils.items():
        pupil.export(out / f"{name}.onnx")
