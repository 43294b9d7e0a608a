"""What is printed, drilled or stamped on things: square masks from 0 to 1, in one numbered stack."""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from tablecam_calibration.camera import Floats
from training.render.surfaces import noise, write_on

SIDE = 96
EACH = 120
"""Of each kind. A die's six faces are six in a row."""
_FINE = 8


def _spot(mask: Floats, place: complex, radius: float, width: int = -1) -> None:
    """A circle, where the mask runs from -1 to 1."""
    x, y = (round(((part + 1) * SIDE / 2 - 0.5) * _FINE) for part in (place.real, place.imag))
    cv2.circle(mask, (x, y), round(radius * SIDE / 2 * _FINE), (1,), width, shift=3)


def _pips(rng: Generator, number: int, mask: Floats) -> None:
    set_rng, count = np.random.default_rng(number // 6), number % 6 + 1
    spread, radius = set_rng.uniform(0.42, 0.56), set_rng.uniform(0.13, 0.23)
    for place in [side * pair for pair in (1 + 1j, 1 - 1j, 1)[: count // 2] for side in (1, -1)] + [0] * (count % 2):
        _spot(mask, spread * place, radius * (rng.uniform(1, 1.5) if count == 1 else 1))


def _holes(rng: Generator, _: int, mask: Floats) -> None:
    spread, radius = rng.uniform(0.12, 0.24), rng.uniform(0.05, 0.12)
    for place in (1 + 1j, -1 - 1j, 1 - 1j, -1 + 1j)[: rng.choice([2, 4, 4])]:
        _spot(mask, spread * place, radius)


def _relief(rng: Generator, _: int, mask: Floats) -> None:
    reach = np.hypot(*np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j])
    head = reach + 0.15 * noise(rng, SIDE, 18) < rng.uniform(0.3, 0.65)
    mask += head * np.clip(0.6 + 0.35 * noise(rng, SIDE, rng.uniform(3, 12)), 0, 1)
    letters = (np.abs(reach - rng.uniform(0.68, 0.8)) < rng.uniform(0.04, 0.1)) & (noise(rng, SIDE, 40) > -0.6)
    mask += letters & (noise(rng, SIDE, rng.uniform(2.5, 5)) > 0)
    if rng.random() < 0.4:
        write_on(mask, str(rng.choice([1, 2, 5, 10, 25, 50])), (28, 62), int(rng.integers(5)), 1.2, 4)
    _spot(mask, 0, rng.uniform(0.88, 0.97), int(rng.integers(2, 6)))


def _ticks(rng: Generator, _: int, mask: Floats) -> None:
    step = int(rng.integers(2, 5))
    mask[: rng.integers(10, 25), ::step] = rng.uniform(0.3, 0.8)
    mask[: rng.integers(25, 45), :: 4 * step] = rng.uniform(0.4, 0.9)


def _flaws(rng: Generator, _: int, mask: Floats) -> None:
    """Swirls, bubbles, dust and scratches."""
    if rng.random() < 0.4:
        mask += np.exp(-np.abs(noise(rng, SIDE, rng.uniform(25, 70))) * rng.uniform(3, 15)) * rng.uniform(0.1, 0.7)
    for x, y in rng.uniform(-1, 1, (rng.poisson(5), 2)):
        _spot(mask, complex(x, y), rng.uniform(0.01, 0.05))
    for x, y, across, down in rng.integers(SIDE, size=(rng.poisson(1.5), 4)).tolist():
        cv2.line(mask, (x, y), (across, down), (rng.uniform(0.1, 0.6),))


_KINDS: dict[str, Callable[[Generator, int, Floats], None]] = {
    "pips": _pips,
    "holes": _holes,
    "relief": _relief,
    "ticks": _ticks,
    "flaws": _flaws,
}


def any_of(rng: Generator, kind: str) -> int:
    """The number of a decal of this kind; of pips, the first of a die's six."""
    number = int(rng.integers(EACH))
    return 1 + list(_KINDS).index(kind) * EACH + (number - number % 6 if kind == "pips" else number)


@cache
def stack() -> Floats:
    """Every decal (n, SIDE, SIDE). Number 0 is blank."""
    rng, masks = np.random.default_rng(0), np.zeros((1 + len(_KINDS) * EACH, SIDE, SIDE), np.float32)
    for number, mask in enumerate(masks[1:]):
        list(_KINDS.values())[number // EACH](rng, number % EACH, mask)
        mask[:] = cv2.GaussianBlur(np.clip(mask, 0, 1), (3, 3), 0.7)
    return masks
