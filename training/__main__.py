"""`python -m training`: renders the patches and trains the networks. Run it again to go on where it stopped."""

import logging
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import click
import cv2
import torch
from tqdm import tqdm

from training.learn.course import teach
from training.learn.quick_conv import QuickConv
from training.render.patches import render

HERE = Path(__file__).parent
PATCHES_AT_ONCE = 10


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--patches", default=30_000, help="How many patches to render.")
@click.option("--samples", default=64, help="Sight lines for each pixel of a patch.")
@click.option("--minutes", default=12.0, help="How long to train for, once the patches are rendered.")
@click.option("--batch", default=48, help="The finder's batch. The other networks' are in proportion.")
@click.option("--device", default="cuda", type=click.Choice(["cuda", "cpu"]), help="Where the networks learn.")
@click.option("--bfloat16", is_flag=True, help="Learn about twice as fast on an Arm processor that has bfloat16.")
@click.option("--workers", default=os.cpu_count(), help="Processes that render, and then make lessons.")
@click.option("--work", type=Path, default=HERE / "work", help="Holds the patches and the checkpoint.")
@click.option("--out", type=Path, default=HERE.parent / "tablecam/vision/models", help="Receives the ONNX files.")
def main(
    patches: int,
    samples: int,
    minutes: float,
    batch: int,
    device: str,
    bfloat16: bool,
    workers: int,
    work: Path,
    out: Path,
) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")
    for folder in (work / "patches", out):
        folder.mkdir(parents=True, exist_ok=True)
    # Each worker has one core.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    cv2.setNumThreads(0)
    groups = [range(first, first + PATCHES_AT_ONCE) for first in range(0, patches, PATCHES_AT_ONCE)]
    with ProcessPoolExecutor(workers, get_context("spawn"), cv2.setNumThreads, (0,)) as pool:
        rendered = pool.map(partial(render, folder=work / "patches", samples=samples), groups)
        list(tqdm(rendered, "rendering", len(groups), mininterval=10))
    QuickConv.quick = bfloat16
    torch.backends.cudnn.benchmark = True
    torch.set_float32_matmul_precision("high")
    teach(work, out, minutes, batch, workers, torch.device(device))


main()
