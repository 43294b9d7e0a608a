"""`python -m training [NAME]...`: makes the named networks or weights, or all. Run it again to resume."""

import logging
import os
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

import click
import cv2
import torch
from tqdm import tqdm

from tablecam.vision.networks import MODELS_VARIABLE, SHIPPED_MODELS
from tablecam.vision.presence import WEIGHTS_FILE
from training import manifest
from training.learn.bfloat16 import has_kernels
from training.learn.presence import fit_presence
from training.learn.recipes import RECIPES, FromPatches
from training.learn.trainer import ChangedSettingsError, Settings, train
from training.render.games import write_fitting_game
from training.render.patches import AT_ONCE, Stock

PRESENCE = "presence"

Job = TypeVar("Job")
Result = TypeVar("Result")


@dataclass(frozen=True)
class _Run:
    """The command's options."""

    patches: int
    games: int
    samples: int
    steps: int | None
    batch: int | None
    seed: int
    device: str
    float32: bool
    workers: int
    work: Path
    out: Path
    commit: str

    def _rendered(self, what: str, make: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
        with ProcessPoolExecutor(self.workers, get_context("spawn"), cv2.setNumThreads, (0,)) as pool:
            return list(tqdm(pool.map(make, jobs), f"rendering {what}", len(jobs), mininterval=10))

    def _hashes(self, *names: str) -> dict[str, str]:
        return {f"{name}.onnx": manifest.sha256(self.out / f"{name}.onnx") for name in names}

    def make_network(self, name: str) -> None:
        recipe, path = RECIPES[name], self.out / f"{name}.onnx"
        bfloat16 = not self.float32 and (self.device == "cuda" or has_kernels())
        settings = Settings(self.seed, self.steps or recipe.steps, self.batch or recipe.batch, self.device, bfloat16)
        if isinstance(recipe.source, FromPatches):
            settings = replace(settings, patches=self.patches, samples=self.samples)
            stock = Stock(recipe.source.series, self.work, self.patches, self.samples)
            self._rendered(stock.series.name, stock.rendered, range(0, self.patches, AT_ONCE))
        mined = {"mistakes_of": self._hashes("finder")} if recipe.mined else {}
        manifest.record(path, train(name, settings, self.commit, self.work, path, self.workers - 1) | mined)

    def make_presence(self) -> None:
        make = partial(write_fitting_game, folder=self.work / f"games-{self.samples}", samples=self.samples)
        sightings = fit_presence(self._rendered("games", make, range(self.games)), self.seed, self.out / WEIGHTS_FILE)
        networks = self._hashes("finder", "bead", "pyramid")
        how = {"commits": [self.commit], "seed": self.seed, "games": self.games, "samples": self.samples}
        manifest.record(self.out / WEIGHTS_FILE, how | {"sightings": sightings, "fitted_to": networks})


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("names", nargs=-1, type=click.Choice([*RECIPES, PRESENCE]))
@click.option("--patches", default=3_000, type=click.IntRange(2), help="How many patches, or trays, to start with.")
@click.option("--games", default=160, type=click.IntRange(1), help="How many games to fit the presence weights to.")
@click.option("--samples", default=4, type=click.IntRange(2), help="Sight lines for each pixel of a render.")
@click.option("--steps", type=click.IntRange(1), help="How many batches each network learns from, if not its recipe's.")
@click.option("--batch", type=click.IntRange(2), help="How many examples make a batch, if not the recipe's number.")
@click.option("--seed", default=0, help="Decides the first weights and every batch.")
@click.option(
    "--device",
    default="cuda" if torch.cuda.is_available() else "cpu",
    type=click.Choice(["cpu", "cuda"]),
    help="Where the networks learn.",
)
@click.option("--float32", is_flag=True, help="Even where bfloat16 runs: on a GPU, or on Arm with a C compiler.")
@click.option("--workers", default=os.cpu_count(), type=click.IntRange(1), help="Processes in all.")
@click.option("--work", type=Path, default=Path(__file__).parent / "work", help="Holds renders and checkpoints.")
@click.option("--out", type=Path, default=SHIPPED_MODELS, help="A new folder starts as a copy of what ships.")
@click.option("--commit", default=manifest.current_commit, help="For the manifest, in a copy that git does not know.")
def main(names: tuple[str, ...], **options: Any) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")
    run = _Run(**options)
    run.work.mkdir(parents=True, exist_ok=True)
    if not (run.out / manifest.NAME).exists():
        shutil.copytree(SHIPPED_MODELS, run.out, dirs_exist_ok=True)
    # What is made later learns from what was made earlier. Each worker has one core.
    os.environ |= {MODELS_VARIABLE: str(run.out), "OPENBLAS_NUM_THREADS": "1"}
    cv2.setNumThreads(0)
    try:
        for name in (name for name in RECIPES if name in names or not names):
            run.make_network(name)
    except ChangedSettingsError as error:
        raise click.ClickException(str(error)) from error
    if PRESENCE in names or not names:
        run.make_presence()


if __name__ == "__main__":
    main()
