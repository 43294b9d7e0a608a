"""Batches that depend only on the seed and the step, however many workers make them and wherever a run was stopped."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import DataLoader, default_collate

from tablecam.vision.views import tones
from training.learn.covering import COVERED_SHARE, covered
from training.learn.finder_examples import photographed
from training.learn.recipes import Draw, Example, FromPatches
from training.render.patches import HELD_OUT_EVERY, Patch

BLOCK_STEPS = 50
"""The examples of this many steps are made and shuffled together."""

_VALIDATION_STEPS = 20
_USES = 2
"""Photographing a patch costs more than cutting it, so each picture is cut in this many ways."""

Batch = list[Tensor]


def toned(batch: Batch) -> Batch:
    """As a network takes it. Until then, views are kept as bytes, which are quicker to copy."""
    views, *rest = batch
    return [torch.from_numpy(tones(views.numpy())) if views.dtype == torch.uint8 else views, *rest]


@dataclass(frozen=True)
class PatchDraw:
    """Examples from one of the first `patches` of a series."""

    source: FromPatches
    work: Path
    patches: int
    samples: int

    def __call__(self, rng: Generator, held_out: bool) -> list[Example]:
        numbers = np.flatnonzero((np.arange(self.patches) % HELD_OUT_EVERY == 0) == held_out)
        series = self.source.series[rng.integers(len(self.source.series))]
        patch = Patch.load(series.folder(self.work, self.samples) / f"{rng.choice(numbers):06}.json")
        patch = covered(rng, patch) if rng.random() < COVERED_SHARE else patch
        picture = photographed(rng, patch)
        return [example for _ in range(1 if held_out else _USES) for example in self.source.cut(rng, patch, picture)]


@dataclass(frozen=True)
class Batches:
    draw: Draw
    size: int
    seed: int
    steps: int

    def _made(self, rng: Generator, count: int, held_out: bool) -> list[Batch]:
        examples: list[Example] = []
        while len(examples) < count * self.size:
            examples += self.draw(rng, held_out)
        order = rng.permutation(len(examples))[: count * self.size].reshape(count, self.size)
        return [default_collate([examples[n] for n in batch]) for batch in order]

    def __getitem__(self, block: int) -> list[Batch]:
        count = min(BLOCK_STEPS, self.steps - block * BLOCK_STEPS)
        return self._made(np.random.default_rng([self.seed, block]), count, held_out=False)

    def after(self, steps_done: int, workers: int) -> Iterator[Batch]:
        """The rest, from the start of a block."""
        blocks = [first // BLOCK_STEPS for first in range(steps_done, self.steps, BLOCK_STEPS)]
        for block in DataLoader(self, batch_size=None, sampler=blocks, num_workers=workers):
            yield from block

    def validation(self) -> list[Batch]:
        return self._made(np.random.default_rng(0), min(_VALIDATION_STEPS, self.steps), held_out=True)
