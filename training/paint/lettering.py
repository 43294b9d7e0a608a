"""The clocks and captions that cameras burn into their pictures."""

import string

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.random import Generator

from tablecam.vision.occlusion import PX_PER_IN
from tablecam_calibration.camera import Floats
from training.paint import canvas
from training.paint.canvas import SIDE_PX
from training.paint.materials import any_colour

_FONTS = (cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_PLAIN, cv2.FONT_HERSHEY_DUPLEX, cv2.FONT_HERSHEY_TRIPLEX)
_FORMS = ("9999-99-99 99:99:99", "99/99/9999 99:99:99 AA", "99:99:99", "Aaaaaa 99", "AAA 9  99-99-9999 Aaa 99:99")
_CHARACTERS = {"9": string.digits, "A": string.ascii_uppercase, "a": string.ascii_lowercase}


def any_caption(rng: Generator, px_per_in: float) -> MatLike:
    """Premultiplied RGBA of a line of text, outlined, boxed or bare, mostly under an inch high."""
    text = "".join(rng.choice(list(_CHARACTERS.get(mark, mark))) for mark in _FORMS[rng.integers(len(_FORMS))])
    font, height = _FONTS[rng.integers(len(_FONTS))], round(px_per_in * np.exp(rng.triangular(-0.9, -0.3, 0.9)))
    stroke, scale = max(round(height * rng.uniform(0.06, 0.17)), 1), cv2.getFontScaleFromHeight(font, height)
    pad = 2 * stroke + 3
    strip = np.zeros((height + 2 * pad, cv2.getTextSize(text, font, scale, stroke)[0][0] + 2 * pad, 4), np.uint8)
    ink = [np.ones(3), np.zeros(3), np.array([1, rng.uniform(0.4, 1), 0]), any_colour(rng)]
    colour, style = ink[rng.choice(4, p=[0.65, 0.12, 0.13, 0.1])], rng.random()
    behind = [255.0 if colour.mean() < 0.3 else 0.0] * 3
    if style < 0.2:
        strip[:] = np.array([*behind, 255]) * rng.uniform(0.4, 1)
    elif style < 0.7:
        cv2.putText(strip, text, (pad, height + pad), font, scale, (*behind, 255), stroke + int(rng.integers(2, pad)))
    cv2.putText(strip, text, (pad, height + pad), font, scale, (*(colour * 255).tolist(), 255), stroke)
    return strip


def with_lettering(rng: Generator, picture: Floats) -> tuple[Floats, Floats]:
    """The picture, and the mask of the text's box. Straightening a slanted view shears and stretches the text."""
    fine = any_caption(rng, 4 * PX_PER_IN)
    small = cv2.resize(fine, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA).astype(np.float32) / 255
    strip = np.dstack([small, np.ones_like(small[..., 0])])
    way, middle = canvas.any_direction(rng), canvas.any_place(rng) * PX_PER_IN
    way = way if rng.random() < 0.6 else 1j ** int(rng.integers(4)) * np.exp(1j * rng.normal(0, 0.05))
    down = way * complex(rng.normal(0, 0.2), rng.uniform(0.9, 1.5) * rng.choice([-1, 1]))
    corner = middle - way * strip.shape[1] / 2
    warp = np.array([[way.real, down.real, corner.real], [way.imag, down.imag, corner.imag]])
    *colours, opacity, box = (cv2.warpAffine(layer, warp, (SIDE_PX, SIDE_PX)) for layer in cv2.split(strip))
    return canvas.times(picture, 1 - opacity) + cv2.merge(colours), box
