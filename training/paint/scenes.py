"""A whole painted view, as a camera would give it, with the truth about what covers the table."""

from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.random import Generator

from tablecam_calibration.camera import Floats
from training.paint import canvas, occluders
from training.paint.canvas import PLACES, SIDE_PX, any_direction, blotches, flat, over, times
from training.paint.lettering import with_lettering
from training.paint.materials import any_material, patterned
from training.paint.occluders import Part
from training.paint.pieces import with_pieces
from training.paint.tables import Top, bare_table, inside, lit, shaded

CLEAN_SHARE = 0.25
_LEAST_CONTRAST = 0.035
"""A flat shape that differs less than this from what is behind it cannot be seen, and so is left out."""


class PaintedView(NamedTuple):
    pixels: MatLike
    within_pale_in: Floats
    in_view: Floats
    covered: Floats
    """The share of each pixel (rows, columns, 2) that is under an object, and under lettering."""


def _finish(rng: Generator, part: Part, mask: Floats, light: complex, held_out: bool) -> Floats:
    """A part's colours: woven or printed, creased, and shaded as if it bulged from its outline."""
    colours = flat(part.colour)
    if part.is_cloth and rng.random() < 0.35:
        cloth = patterned(rng, any_material(rng, held_out), 0, any_direction(rng))
        colours = cloth * flat(part.colour / (np.array(cv2.mean(cloth)[:3]) + 0.03))
    gains = 1 + blotches(rng, rng.uniform(2, 8)) * np.float32(0.1 * rng.random() ** 2)
    if part.bulge_in:
        height = canvas.blurred(mask, part.bulge_in)
        slope = canvas.shifted(height, light * part.bulge_in) - height
        creases = blotches(rng, rng.uniform(0.4, 1.6)) * np.float32(
            rng.random() ** 2 * (0.2 if part.is_cloth else 0.06)
        )
        gains += slope * np.float32(rng.uniform(0.2, 1.1)) + (height - 0.9) * np.float32(rng.uniform(0, 1)) + creases
    return times(colours, gains)


def _with_parts(
    rng: Generator, picture: Floats, parts: list[Part], light: complex, held_out: bool
) -> tuple[Floats, Floats]:
    """The picture and the parts' mask. Some are flat paint, with no shading and no shadow."""
    before, masks, is_flat = picture, [canvas.mask_of(part.outlines) for part in parts], rng.random() < 0.15
    whole, lift = np.maximum.reduce(masks), parts[0].lift_in
    if not is_flat and lift > 0.1:
        shadow = canvas.shifted(whole, light * lift * rng.uniform(0.2, 2))
        picture = shaded(rng, picture, shadow, min(lift * rng.uniform(0.1, 1), 2))
    for part, mask in zip(parts, masks, strict=True):
        if mask.any():
            colours = flat(part.colour) if is_flat else _finish(rng, part, mask, light, held_out)
            picture = over(picture, colours, mask * np.float32(part.opacity))
    if max(cv2.mean(cv2.absdiff(picture, before), (whole > 0.5).view(np.uint8))) < _LEAST_CONTRAST:
        return before, np.zeros_like(whole)
    return picture, whole


def _photographed(rng: Generator, picture: Floats) -> Floats:
    """Unevenly lit, tinted, badly exposed, sometimes grey, blurred and noisy."""
    picture = times(picture, np.exp(blotches(rng, rng.uniform(10, 40)) * np.float32(rng.uniform(0, 0.2))))
    cast = rng.normal(0, 0.2 if rng.random() < 0.15 else 0.04) * np.array([1, rng.normal(0, 0.4), -1])
    saturation = 0 if rng.random() < 0.04 else np.exp(rng.normal(0, 0.2))
    metered = rng.uniform(0.2, 0.9) * np.log(0.5 / (np.mean(cv2.mean(picture)[:3]) + 0.05))
    gains = np.exp(cast + metered + rng.triangular(-0.6, 0, 0.3))
    mixing = (saturation * np.eye(3) + (1 - saturation) / 3) * gains[:, None]
    picture = cv2.transform(picture, np.c_[mixing, np.full(3, 0.1 * rng.random() ** 3)])
    across, down = rng.triangular(0.25, 0.45, 0.85, 2) * (2 if rng.random() < 0.06 else 1)
    grain = rng.standard_normal((SIDE_PX, SIDE_PX, 3), np.float32) * np.float32(0.015 * rng.random() ** 3)
    return cv2.GaussianBlur(picture, (7, 7), across, sigmaY=down) + grain


def paint_view(rng: Generator, held_out: bool = False) -> PaintedView:
    """Held-out views have surfaces of kinds that training never sees, and layouts of their own."""
    top, light, is_clean = Top.any(rng), any_direction(rng), rng.random() < CLEAN_SHARE
    picture, top_mask = bare_table(rng, top, held_out)
    colour = np.array(cv2.mean(picture, (top_mask > 0.5).view(np.uint8))[:3])
    if rng.random() < 0.92:
        where = inside(top.within_in() + (99 if rng.random() < 0.2 else 0.5))
        picture = with_pieces(rng, picture, where, held_out)
    picture = lit(rng, picture, top_mask)
    if rng.random() < 0.15:
        unseen_person = [outline for part in occluders.person(rng, top, colour) for outline in part.outlines]
        picture = shaded(rng, picture, canvas.mask_of(unseen_person), rng.uniform(0.25, 1.5))

    objects, lettering = np.zeros((2, SIDE_PX, SIDE_PX), np.float32)
    if not is_clean:
        things = [occluders.belonging(rng, top) for _ in range(rng.poisson(1.6))]
        for parts in things + [occluders.person(rng, top, colour) for _ in range(rng.choice([0, 1, 2, 2, 3, 4]))]:
            picture, mask = _with_parts(rng, picture, parts, light, held_out)
            objects = np.maximum(objects, mask)
        if rng.random() < 0.15:
            picture = lit(rng, picture, objects)
    picture = _photographed(rng, picture)
    for _ in range(0 if is_clean else rng.choice([0, 0, 1, 1, 2])):
        picture, box = with_lettering(rng, picture)
        lettering = np.maximum(lettering, box)

    in_view = np.ones((SIDE_PX, SIDE_PX), bool)
    for _ in range(rng.poisson(0.5)):
        edge, inward = top.edge_point(rng)
        in_view &= ((PLACES - edge) / (inward * np.exp(1j * rng.normal(0, 0.3)))).real > rng.uniform(-4, 2)
    pixels = cv2.convertScaleAbs(np.maximum(picture, 0), alpha=255)
    return PaintedView(pixels, top.within_in(), in_view, np.dstack([objects, lettering]))
