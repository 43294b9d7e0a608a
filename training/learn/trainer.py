"""Trains a network for a set number of steps, resumably, and writes it as ONNX."""

import logging
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from torch import nn

from training.learn.batches import BLOCK_STEPS, Batch, Batches, PatchDraw, toned
from training.learn.export import export
from training.learn.losses import Losses
from training.learn.muon import Muon
from training.learn.recipes import RECIPES, Draw, FromPatches, Recipe

log = logging.getLogger(__name__)

PEAK_RATE = 2.5e-3
CHECKPOINT_STEPS = 20 * BLOCK_STEPS
_WARM_UP_STEPS = 150
_CALIBRATION_BATCHES = 4


@dataclass(frozen=True)
class Settings:
    """All that decides a network's weights, besides the code."""

    seed: int
    steps: int
    device: str
    bfloat16: bool
    patches: int = 0
    samples: int = 0


class ChangedSettingsError(ValueError):
    """A checkpoint belongs to another run."""


def _draw(recipe: Recipe, settings: Settings, work: Path) -> Draw:
    if isinstance(source := recipe.source, FromPatches):
        return PatchDraw(source, work, settings.patches, settings.samples)
    return source


def _losses(recipe: Recipe, network: nn.Module, batch: Batch, settings: Settings) -> Losses:
    tones, hints, *targets = (part.to(settings.device) for part in toned(batch))
    with torch.autocast(settings.device, torch.bfloat16, enabled=settings.bfloat16):
        said = network(tones, hints)
    return recipe.losses(said, *targets)


@torch.no_grad()
def _validated(recipe: Recipe, network: nn.Module, batches: list[Batch], settings: Settings) -> dict[str, float]:
    each = [_losses(recipe, network.eval(), batch, settings) for batch in batches]
    return {name: round(float(sum(losses[name] for losses in each)) / len(each), 4) for name in each[0]}


def _optimisers(network: nn.Module) -> list[torch.optim.Optimizer]:
    """Muon for the weights that mix features into features, and Adam for the rest."""
    inner = {name: weight for name, weight in network.named_parameters() if weight.ndim == 4 or name == "mix.0.weight"}
    rest = [weight for name, weight in network.named_parameters() if name not in inner]
    return [
        Muon(inner.values(), PEAK_RATE, weight_decay=0.08),
        torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0),
    ]


def _rate(step: int, steps: int) -> float:
    """A warm-up, a short plateau, and then a straight fall to almost nothing."""
    return PEAK_RATE * min(step / _WARM_UP_STEPS, 1, 1.15 * (1 - step / steps) + 0.003)


def train(name: str, settings: Settings, commit: str, work: Path, out: Path, workers: int) -> dict[str, object]:
    """Train one of `RECIPES`, going on from its checkpoint in `work`, and write it to `out`.

    Returns its entry for the manifest, which lists every commit under which some of its steps were taken.
    """
    recipe, checkpoint = RECIPES[name], work / f"{name}.checkpoint"
    batches = Batches(_draw(recipe, settings, work), recipe.batch, settings.seed, settings.steps)
    torch.manual_seed(settings.seed)
    network = recipe.build().to(settings.device, memory_format=torch.channels_last)
    optimisers, done, commits = _optimisers(network), 0, []
    if checkpoint.exists():
        begun_with, done, commits, *states = torch.load(checkpoint, settings.device)
        if begun_with != asdict(settings):
            raise ChangedSettingsError(f"{checkpoint} was begun with {begun_with}: give those, or delete it")
        for part, state in zip((network, *optimisers), states, strict=True):
            part.load_state_dict(state)

    validation = batches.validation()
    for step, batch in enumerate(batches.after(done, workers), done + 1):
        network.train().zero_grad()
        torch.stack(list(_losses(recipe, network, batch, settings).values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        for optimiser, factor in zip(optimisers, (1, 2), strict=True):
            optimiser.param_groups[0]["lr"] = factor * _rate(step, settings.steps)
            optimiser.step()
        if step % CHECKPOINT_STEPS == 0 or step == settings.steps:
            log.info("%s %d: %s", name, step, _validated(recipe, network, validation, settings))
            commits = list(dict.fromkeys([*commits, commit]))
            states = [part.state_dict() for part in (network, *optimisers)]
            torch.save([asdict(settings), step, commits, *states], checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
    losses = _validated(recipe, network, validation, settings)
    tones, hints, *_ = toned([*map(torch.cat, zip(*batches[0][:_CALIBRATION_BATCHES], strict=True))])
    export(network, tones, hints, out)
    return {"commits": commits, **asdict(settings), "batch": recipe.batch, "validation_losses": losses}
