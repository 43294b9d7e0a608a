"""`python -m training`: renders the patches and trains the networks. Run it again to go on where it stopped."""

import logging
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import click
import cv2
from tqdm import tqdm

from training.learn.course import COURSES, teach
from training.render.patches import GENERAL, TRAYS, render

HERE = Path(__file__).parent
PATCHES_AT_ONCE = 10


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--patches", default=10_000, help="How many patches of each series to render.")
@click.option("--samples", default=8, help="Sight lines for each pixel of a patch.")
@click.option("--steps", default=13_000, help="How many batches each network learns from.")
@click.option("--device", default="cpu", type=click.Choice(["cpu", "cuda"]), help="Where the networks learn.")
@click.option("--workers", default=os.cpu_count(), help="Processes that render, and then make lessons.")
@click.option("--work", type=Path, default=HERE / "work", help="Holds the patches and the checkpoints.")
@click.option("--out", type=Path, default=HERE.parent / "tablecam/vision/models", help="Receives the ONNX files.")
def main(patches: int, samples: int, steps: int, device: str, workers: int, work: Path, out: Path) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")
    out.mkdir(parents=True, exist_ok=True)
    # Each worker has one core.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    cv2.setNumThreads(0)
    groups = [range(first, first + PATCHES_AT_ONCE) for first in range(0, patches, PATCHES_AT_ONCE)]
    with ProcessPoolExecutor(workers, get_context("spawn"), cv2.setNumThreads, (0,)) as pool:
        for series in (GENERAL, TRAYS):
            rendered = pool.map(partial(render, series, folder=work / series.name, samples=samples), groups)
            list(tqdm(rendered, f"rendering {series.name}", len(groups), mininterval=10))
    for name in COURSES:
        teach(name, work, out, steps, workers, device)


main()
