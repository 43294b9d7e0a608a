"""Batches that depend only on the seed and the step, however many workers make them and wherever a run was stopped."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import DataLoader, default_collate

from training.learn.covering import covered
from training.learn.finder_examples import photographed
from training.learn.glints import glinting
from training.learn.recipes import Draw, Example, FromPatches
from training.render.patches import HELD_OUT_EVERY, Patch, Stock

BLOCK_STEPS = 10
"""The examples of this many steps are made and shuffled together."""

_VALIDATION_STEPS = 20
_PLAIN_CYCLES = 2
_CUTS = 2
"""Photographing a patch costs more than cutting it, so each picture is cut in this many ways."""

Batch = list[Tensor]


@dataclass(frozen=True)
class PatchDraw:
    """Examples from any one of the patches that there are by then, each as likely as another."""

    source: FromPatches
    stock: Stock

    def __call__(self, rng: Generator, held_out: bool, progress: float) -> list[Example]:
        count = self.stock.count(min(progress, 1))
        number = HELD_OUT_EVERY * int(rng.integers(math.ceil(count / HELD_OUT_EVERY)))
        while not held_out and number % HELD_OUT_EVERY == 0:
            number = int(rng.integers(count))
        patch = Patch.load(self.stock.rendered(number))
        patch = covered(rng, patch) if rng.random() < self.source.covered_share else patch
        if progress > _PLAIN_CYCLES and rng.random() < self.source.glinting_share:
            patch = glinting(rng, patch)
        picture = photographed(rng, patch)
        return [example for _ in range(1 if held_out else _CUTS) for example in self.source.cut(rng, patch, picture)]


@dataclass(frozen=True)
class Batches:
    draw: Draw
    size: int
    seed: int
    steps: int
    cycles: float = 1

    @property
    def all_steps(self) -> range:
        return range(round(self.cycles * self.steps))

    def _made(self, rng: Generator, steps: int, held_out: bool, progress: float) -> Batch:
        examples: list[Example] = []
        while len(examples) < steps * self.size:
            examples += self.draw(rng, held_out, progress)
        return default_collate([examples[n] for n in rng.permutation(len(examples))[: steps * self.size]])

    def _split(self, block: Batch, device: str) -> list[Batch]:
        return [*map(list, zip(*(part.to(device, non_blocking=True).split(self.size) for part in block), strict=True))]

    def __getitem__(self, block: int) -> Batch:
        """All of a block's examples."""
        steps = self.all_steps[block * BLOCK_STEPS :][:BLOCK_STEPS]
        rng = np.random.default_rng([self.seed, block])
        return self._made(rng, len(steps), held_out=False, progress=steps.stop / self.steps)

    def after(self, steps_done: int, workers: int, device: str) -> Iterator[Batch]:
        """The rest, from the start of a block."""
        blocks = [first // BLOCK_STEPS for first in self.all_steps[steps_done::BLOCK_STEPS]]
        for block in DataLoader(self, None, sampler=blocks, num_workers=workers, pin_memory=device == "cuda"):
            yield from self._split(block, device)

    def validation(self, device: str) -> list[Batch]:
        steps = min(_VALIDATION_STEPS, self.steps)
        return self._split(self._made(np.random.default_rng(0), steps, held_out=True, progress=0), device)
