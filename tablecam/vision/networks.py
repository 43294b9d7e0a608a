"""The three shipped networks, and what each of their outputs means."""

import threading
from functools import cache
from importlib.resources import files
from itertools import product

import cv2
import numpy as np

from calibration.camera import Floats
from tablecam.pieces import USUAL_BEAD_HEIGHT_IN, Posture, Size

FINDER_CELL_PX = 4
SHAPES = tuple(product(Posture, Size))
TAUGHT_BUTTON_SHARE = 0.14
TAUGHT_CLEAR_SHARE = 0.48
"""Of the beads that the networks are trained on."""


class BeadOutput:
    """Columns of the bead network's output. Lengths are inches in the close-up; classes are logits."""

    NETWORK = "bead"
    WEIGHTS = (1.02, 3.68, -3.0)
    """Presence is this mix of the network's logit, the finder's mark and 1. `benchmarks.presence` suggests it."""
    SIDE_PX = 40
    MIDDLE_HEIGHT_IN = USUAL_BEAD_HEIGHT_IN / 2
    PRESENT = 0
    COLOUR = slice(1, 6)
    POINTS = slice(6, 8)
    """The middle of the bead."""
    LOG_ERRORS = slice(8, 9)
    DIAMETER = 9
    HEIGHT = 10
    COLUMNS = 11


class PyramidOutput:
    """Columns of the pyramid network's output. Lengths are inches in the close-up; classes are logits."""

    NETWORK = "pyramid"
    WEIGHTS = (1.49, 12.48, -9.0)
    SIDE_PX = 64
    MIDDLE_HEIGHT_IN = 0.5
    PRESENT = 0
    COLOUR = slice(1, 5)
    SHAPE = slice(5, 11)
    POINTS = slice(11, 15)
    """The tip, then the middle of the base."""
    LOG_ERRORS = slice(15, 17)
    FACE = slice(17, 19)
    """Cosine and sine of four times the angle from the close-up's right to a standing piece's face."""
    LOG_HEIGHT = 19
    """How tall it would stand, measured rather than rounded to a size."""
    COLUMNS = 20


class Network:
    """An ONNX model that any thread may call."""

    def __init__(self, onnx: bytes) -> None:
        self._net = cv2.dnn.readNetFromONNX(np.frombuffer(onnx, np.uint8))
        self._busy = threading.Lock()

    def __call__(self, batch: Floats) -> Floats:
        with self._busy:
            self._net.setInput(batch)
            return np.array(self._net.forward(), np.float32)


@cache
def shipped(name: str) -> Network:
    """The `finder`, `bead` or `pyramid` network from the package."""
    return Network((files("tablecam.vision") / "models" / f"{name}.onnx").read_bytes())


def chance(logits: Floats) -> Floats:
    """Probabilities from yes-or-no logits."""
    return (1 + np.tanh(logits / 2)) / 2


def shares(logits: Floats) -> Floats:
    """Probabilities from logits of rival classes, along the last axis."""
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
