"""`python -m training`: renders the patches and trains the networks. Run it again to go on where it stopped."""

import logging
from pathlib import Path

import click
import cv2
import drjit
import torch
from tqdm import tqdm

from training.learn.course import COURSES, teach
from training.learn.quick_conv import QuickConv
from training.render.patches import render

HERE = Path(__file__).parent
STAGES = ("render", *COURSES)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("stages", nargs=-1, type=click.Choice(STAGES))
@click.option("--patches", default=5000, help="How many patches to render.")
@click.option("--effort", default=1.0, help="Multiplies the number of training steps.")
@click.option("--threads", default=1, help="Cores to use. Separate stages at once use cores better.")
@click.option("--bfloat16", is_flag=True, help="Learn about twice as fast on a processor that has bfloat16.")
@click.option("--work", type=Path, default=HERE / "work", help="Holds the patches and checkpoints.")
@click.option("--out", type=Path, default=HERE.parent / "tablecam/vision/models", help="Receives the ONNX files.")
def main(
    stages: tuple[str, ...], patches: int, effort: float, threads: int, bfloat16: bool, work: Path, out: Path
) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")
    for limit in (torch.set_num_threads, cv2.setNumThreads, drjit.set_thread_count):
        limit(threads)
    QuickConv.quick = bfloat16
    for folder in (work / "patches", out):
        folder.mkdir(parents=True, exist_ok=True)
    for stage in stages or STAGES:
        if stage == "render":
            for number in tqdm(range(patches), unit="patch", disable=None):
                render(number, work / "patches")
        else:
            teach(stage, work, out, round(COURSES[stage].steps * effort))


main()
