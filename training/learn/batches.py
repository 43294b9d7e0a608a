"""Batches that depend only on the seed and the step, however many workers make them and wherever a run was stopped.

Examples are made in blocks. A GPU learns from them faster than they can be made, so it keeps them in a replay buffer
and learns from each block several times.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import DataLoader, default_collate

from training.learn.covering import COVERED_SHARE, covered
from training.learn.finder_examples import photographed
from training.learn.recipes import Draw, Example, FromPatches
from training.render.patches import HELD_OUT_EVERY, Patch

BLOCK_STEPS = 10
"""A block of new examples comes once in this many steps."""
REPLAY_GAP_BLOCKS = 25
"""A block is used again after this many others."""

_VALIDATION_STEPS = 5
_CUTS = 2
"""Photographing a patch costs more than cutting it, so each picture is cut in this many ways."""

Batch = list[Tensor]


@dataclass(frozen=True)
class PatchDraw:
    """Examples from one of the first `patches` of a series."""

    source: FromPatches
    work: Path
    patches: int
    samples: int

    def __call__(self, rng: Generator, held_out: bool) -> list[Example]:
        number = HELD_OUT_EVERY * rng.integers(math.ceil(self.patches / HELD_OUT_EVERY))
        while not held_out and number % HELD_OUT_EVERY == 0:
            number = rng.integers(self.patches)
        series = self.source.series[rng.integers(len(self.source.series))]
        patch = Patch.load(series.folder(self.work, self.samples) / f"{number:06}.json")
        patch = covered(rng, patch) if rng.random() < COVERED_SHARE else patch
        picture = photographed(rng, patch)
        return [example for _ in range(1 if held_out else _CUTS) for example in self.source.cut(rng, patch, picture)]


@dataclass(frozen=True)
class Batches:
    draw: Draw
    size: int
    reuse: int
    """How many batches an example is in."""
    seed: int
    steps: int

    @property
    def _block_size(self) -> int:
        return math.ceil(min(BLOCK_STEPS, self.steps) * self.size / self.reuse)

    @property
    def _buffer_blocks(self) -> int:
        return (self.reuse - 1) * REPLAY_GAP_BLOCKS + 1

    def _made(self, rng: Generator, count: int, held_out: bool) -> Batch:
        examples: list[Example] = []
        while len(examples) < count:
            examples += self.draw(rng, held_out)
        return default_collate(examples[:count])

    def __getitem__(self, block: int) -> tuple[Batch, Tensor]:
        """A block's examples, and for each of its steps the places in the buffer that make a batch."""
        rng, steps = np.random.default_rng([self.seed, block]), min(BLOCK_STEPS, self.steps - block * BLOCK_STEPS)
        used = block - REPLAY_GAP_BLOCKS * np.arange(self.reuse)
        # Early on, any block stands in for those from before the first.
        slots = np.where(used < 0, rng.integers(block + 1, size=self.reuse), used) % self._buffer_blocks
        places = (slots[:, None] * self._block_size + np.arange(self._block_size)).ravel()
        picks = rng.choice(places, (steps, self.size), replace=False)
        return self._made(rng, self._block_size, held_out=False), torch.from_numpy(picks)

    def after(self, steps_done: int, workers: int, device: str) -> Iterator[Batch]:
        """The rest, from the start of a block. Each comes in the same tensors, as a CUDA graph needs."""
        first, end = (math.ceil(steps / BLOCK_STEPS) for steps in (steps_done, self.steps))
        blocks = range(max(first - self._buffer_blocks + 1, 0), end) if first < end else range(0)
        loader = DataLoader(self, batch_size=None, sampler=blocks, num_workers=workers, pin_memory=device == "cuda")
        buffer: Batch = []
        for block, (examples, picks) in zip(blocks, loader, strict=True):
            if not buffer:
                buffer = [
                    part.new_empty(min(end, self._buffer_blocks), *part.shape, device=device).flatten(0, 1)
                    for part in examples
                ]
                batch = [part.new_empty(self.size, *part.shape[1:]) for part in buffer]
            for kept, part in zip(buffer, examples, strict=True):
                kept.narrow(0, block % self._buffer_blocks * len(part), len(part)).copy_(part, non_blocking=True)
            for places in picks.to(device, non_blocking=True) if block >= first else ():
                yield [torch.index_select(kept, 0, places, out=part) for kept, part in zip(buffer, batch, strict=True)]

    def validation(self, device: str) -> list[Batch]:
        examples = self._made(np.random.default_rng(0), min(_VALIDATION_STEPS, self.steps) * self.size, held_out=True)
        return [*map(list, zip(*(part.to(device).split(self.size) for part in examples), strict=True))]
