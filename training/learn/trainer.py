"""Trains a network for a set number of steps, resumably, and writes it as ONNX."""

import logging
import time
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from tablecam.vision.views import tones
from training.learn.batches import BLOCK_STEPS, Batch, Batches, PatchDraw
from training.learn.cuda_graph import Graphed
from training.learn.export import export
from training.learn.losses import Losses
from training.learn.muon import Muon
from training.learn.recipes import RECIPES, Draw, FromPatches, Recipe
from training.render.patches import Stock

log = logging.getLogger(__name__)

PEAK_RATE = 2.5e-3
CHECKPOINT_S = 60
_WARM_UP_STEPS = 150
_CALIBRATION_PX = 4_000_000
"""Views of this many pixels in all show the exporter what range each layer covers."""


@dataclass(frozen=True)
class Settings:
    """All that decides a network's weights, besides the code."""

    seed: int
    steps: int
    batch: int
    device: str
    bfloat16: bool
    patches: int = 0
    samples: int = 0


class ChangedSettingsError(ValueError):
    """A checkpoint belongs to another run."""


def _draw(recipe: Recipe, settings: Settings, work: Path) -> Draw:
    if isinstance(source := recipe.source, FromPatches):
        return PatchDraw(source, Stock(source.series, work, settings.patches, settings.samples))
    return source


@cache
def _tone_table(device: torch.device) -> Tensor:
    return torch.from_numpy(tones(np.arange(256, dtype=np.uint8)[None, :, None]).ravel()).to(device)


def _toned(views: Tensor) -> Tensor:
    """As a network takes them. Until then they may be bytes, which are quicker to copy."""
    return _tone_table(views.device)[views.int()] if views.dtype == torch.uint8 else views


def _losses(recipe: Recipe, network: nn.Module, batch: Batch, settings: Settings) -> Losses:
    views, hints, *targets = batch
    with torch.autocast(settings.device, torch.bfloat16, enabled=settings.bfloat16):
        said = network(_toned(views), hints)
    return recipe.losses(said, *targets)


@torch.no_grad()
def _validated(recipe: Recipe, network: nn.Module, batches: list[Batch], settings: Settings) -> dict[str, float]:
    each = [_losses(recipe, network.eval(), batch, settings) for batch in batches]
    return {name: round(float(sum(losses[name] for losses in each)) / len(each), 4) for name in each[0]}


def _optimisers(network: nn.Module, device: str) -> list[torch.optim.Optimizer]:
    """Muon for the weights that mix features into features, and Adam for the rest."""
    inner = {name: weight for name, weight in network.named_parameters() if weight.ndim == 4 or name == "mix.0.weight"}
    rest = [weight for name, weight in network.named_parameters() if name not in inner]
    rates = [torch.tensor(PEAK_RATE, device=device) for _ in range(2)]
    return [
        Muon(inner.values(), rates[0], weight_decay=0.08),
        torch.optim.AdamW(rest, rates[1], (0.9, 0.98), weight_decay=0, fused=True, capturable=device == "cuda"),
    ]


def _rate(step: int, steps: int, last: int) -> float:
    """In each cycle a warm-up, a short plateau, and then a straight fall to almost nothing. The peaks halve."""
    cycle = (step - 1) // steps
    step, steps = step - cycle * steps, min(steps, last - cycle * steps)
    return PEAK_RATE / 2**cycle * min(step / _WARM_UP_STEPS, 1, 1.15 * (1 - step / steps) + 0.003)


def train(name: str, settings: Settings, commit: str, work: Path, out: Path, workers: int) -> dict[str, object]:
    """Train one of `RECIPES`, going on from its checkpoint in `work`, and write it to `out`.

    Returns its entry for the manifest, which lists every commit under which it was trained or written.
    """
    recipe, checkpoint = RECIPES[name], work / f"{name}.checkpoint"
    batches = Batches(_draw(recipe, settings, work), settings.batch, settings.seed, settings.steps, recipe.cycles)
    torch.manual_seed(settings.seed)
    torch.backends.cudnn.benchmark = True
    network = recipe.build().to(settings.device, memory_format=torch.channels_last)
    optimisers, done, commits = _optimisers(network, settings.device), 0, []
    if checkpoint.exists():
        begun_with, done, commits, *states = torch.load(checkpoint, settings.device)
        if begun_with != asdict(settings):
            raise ChangedSettingsError(f"{checkpoint} was begun with {begun_with}: give those, or delete it")
        for part, state in zip((network, *optimisers), states, strict=True):
            part.load_state_dict(state)
    commits = list(dict.fromkeys([*commits, commit]))

    def learn(batch: Batch) -> None:
        network.train().zero_grad()
        torch.stack(list(_losses(recipe, network, batch, settings).values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        for optimiser in optimisers:
            optimiser.step()

    learn_from = Graphed(learn) if settings.device == "cuda" else learn
    validation, saved_at = batches.validation(settings.device), time.monotonic()
    for step, batch in enumerate(batches.after(done, workers, settings.device), done + 1):
        for optimiser, factor in zip(optimisers, (1, 2), strict=True):
            optimiser.param_groups[0]["lr"].fill_(factor * _rate(step, settings.steps, len(batches.all_steps)))
        learn_from(batch)
        is_due = step % BLOCK_STEPS == 0 and time.monotonic() - saved_at >= CHECKPOINT_S
        if is_due or step == len(batches.all_steps):
            log.info("%s %d: %s", name, step, _validated(recipe, network, validation, settings))
            saved_at = time.monotonic()
            states = [part.state_dict() for part in (network, *optimisers)]
            torch.save([asdict(settings), step, commits, *states], checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
    losses = _validated(recipe, network, validation, settings)
    views, hints, *_ = batches[0]
    count = _CALIBRATION_PX // views[0, ..., 0].numel()
    export(network, _toned(views[:count]), hints[:count], out)
    return {"commits": commits, **asdict(settings), "cycles": recipe.cycles, "validation_losses": losses}
