"""Runs the shipped networks, and says what each output means of the three that read pieces.

The finder gives both kinds of row for every cell of the straightened table. The others give one row for a close-up.
"""

import os
import threading
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import onnxruntime

from tablecam.pieces import Colour, Posture, Size
from tablecam.vision.cores import network_threads
from tablecam_calibration.camera import Floats

SHIPPED_MODELS = Path(__file__).parent / "models"
MODELS_VARIABLE = "TABLECAM_MODELS"
"""Names a folder that `python -m training` wrote, to be used instead."""
SHAPES = tuple(product(Posture, Size))
LOG_HEIGHTS = np.log([size.height_in for size in Size])
CLEAR_INDEX = list(Colour).index(Colour.CLEAR)
"""Among a bead's colours."""
TAUGHT_CLEAR_SHARE = 0.48
"""Of the beads that the networks are trained on."""
_LOADING = threading.Lock()


class BeadOutput:
    """A row about a bead. Lengths are inches, points are from the cell or view's middle, and classes are logits."""

    WIDTH = 11
    COLUMNS = slice(0, WIDTH)
    """Its part of the finder's output. The rest count from there."""
    PRESENT = 0
    COLOUR = slice(1, 6)
    POINTS = slice(6, 8)
    """The middle of the bead."""
    LOG_ERRORS = slice(8, 9)
    DIAMETER = 9
    HEIGHT = 10
    UPSIDE_DOWN = 11
    """Only close-ups have this and the next. Their point is the middle of the waist, where the bead is widest."""
    SAG = 12
    """How far the waist is from the bead's middle: below it, or above it if the bead is upside down."""
    NETWORK = "bead"
    CLOSE_UP_WIDTH = 13
    REACH_IN = 0.3
    """The networks are taught about a piece from this near its middle or one of its points."""


class PyramidOutput:
    """A row about a pyramid, in the same way."""

    WIDTH = 20
    COLUMNS = slice(BeadOutput.WIDTH, BeadOutput.WIDTH + WIDTH)
    PRESENT = 0
    COLOUR = slice(1, 5)
    SHAPE = slice(5, 11)
    POINTS = slice(11, 15)
    """The tip, then the middle of the base."""
    LOG_ERRORS = slice(15, 17)
    FACE = slice(17, 19)
    """Cosine and sine of four times the heading of a standing piece's face."""
    LOG_HEIGHT = 19
    """How tall it would stand, measured rather than rounded to a size."""
    NETWORK = "pyramid"
    CLOSE_UP_WIDTH = WIDTH
    REACH_IN = 0.4


Output = type[BeadOutput] | type[PyramidOutput]


def model_file(name: str) -> Path:
    return Path(os.environ.get(MODELS_VARIABLE, SHIPPED_MODELS), name)


@cache
def _loaded(path: Path, threads: int) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # Its Windows tracing does not heed ORT_DISABLE_TELEMETRY.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle threads would otherwise keep the cores from OpenCV and the window.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(path.read_bytes(), options)


def _session(name: str) -> onnxruntime.InferenceSession:
    with _LOADING:
        return _loaded(model_file(f"{name}.onnx"), network_threads())


def ask(name: str, tones: Floats, hints: Floats) -> Floats:
    """What the `finder`, `bead`, `pyramid` or `occlusion` network says of a batch of views. Any thread may ask."""
    return _session(name).run(None, {"tones": tones, "hints": hints})[0]


def close_up_px(output: Output) -> tuple[int, int]:
    """The width and height of the close-ups that the network of a kind takes."""
    _, height, width, _ = _session(output.NETWORK).get_inputs()[0].shape
    return width, height


def nearest_size(log_heights: Floats) -> np.ndarray:
    """The index in `Size` of the one that each pyramid is nearest to."""
    return np.abs(log_heights[:, None] - LOG_HEIGHTS).argmin(1)


def chance(logits: Floats) -> Floats:
    """Probabilities from yes-or-no logits."""
    return (1 + np.tanh(logits / 2)) / 2


def shares(logits: Floats) -> Floats:
    """Probabilities from logits of rival classes, along the last axis."""
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
