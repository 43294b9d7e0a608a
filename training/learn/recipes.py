"""What each network is, what it learns from, and for how long."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from numpy.random import Generator
from torch import nn

from tablecam.vision.networks import BeadOutput, PyramidOutput
from tablecam.vision.views import Reduced
from tablecam_calibration.camera import Floats
from training.learn.close_up_examples import close_up_examples
from training.learn.finder_examples import finder_example
from training.learn.losses import Losses, bead_losses, finder_losses, occlusion_losses, pyramid_losses
from training.learn.models import CloseUp, Finder, Segmenter
from training.learn.occlusion_examples import occlusion_examples
from training.render.patches import GENERAL, TRAYS, Patch, Series

_BEAD_PX = (48, 48)
_PYRAMID_PX = (64, 48)

Example = tuple[Floats, ...]
"""A view's tones or its pixels as bytes, its hints, and then the targets."""
Draw = Callable[[Generator, bool, float], Sequence[Example]]
"""Makes a few examples at random, given whether they are to be held-out ones, and how many cycles are done."""


@dataclass(frozen=True)
class FromPatches:
    """Examples that are cut from ray-traced patches."""

    series: Series
    cut: Callable[[Generator, Patch, Reduced], Sequence[Example]]
    covered_share: float = 0.15
    """How many of the patches have an arm, a belonging or lettering painted over them."""
    glinting_share: float = 0
    """How many have glints painted on them, from the third cycle on."""


@dataclass(frozen=True)
class Recipe:
    build: Callable[[], nn.Module]
    source: FromPatches | Draw
    losses: Callable[..., Losses]
    batch: int
    steps: int
    mined: bool = False
    """Whether some of its examples are the finder's mistakes."""
    cycles: float = 1
    """How many times it takes its `steps`. No cycle depends on a later one, so a run can be given another or part."""


def _finder_examples(rng: Generator, patch: Patch, picture: Reduced) -> list[Example]:
    example = finder_example(rng, patch, picture)
    return [(example.view, example.leans, *example.beads, *example.pyramids)]


RECIPES = {
    "occlusion": Recipe(Segmenter, occlusion_examples, occlusion_losses, batch=12, steps=18_000),
    "finder": Recipe(Finder, FromPatches(GENERAL, _finder_examples), finder_losses, batch=16, steps=18_000),
    "bead": Recipe(
        partial(CloseUp, BeadOutput, _BEAD_PX, 32, 32),
        FromPatches(TRAYS, partial(close_up_examples, BeadOutput, _BEAD_PX), covered_share=0, glinting_share=0.2),
        bead_losses,
        batch=192,
        steps=27_000,
        mined=True,
        cycles=2.3,
    ),
    "pyramid": Recipe(
        partial(CloseUp, PyramidOutput, _PYRAMID_PX, 24, 48),
        FromPatches(GENERAL, partial(close_up_examples, PyramidOutput, _PYRAMID_PX)),
        pyramid_losses,
        batch=160,
        steps=28_000,
        mined=True,
        cycles=2,
    ),
}
"""In the order of training: the close-up networks learn from the finder's mistakes."""
