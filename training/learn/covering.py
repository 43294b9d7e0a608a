"""Paints hands, sleeves, belongings and lettering over a patch, so that the networks learn that they are no pieces."""

import cv2
import numpy as np
from numpy.random import Generator

from tablecam_calibration.camera import Camera, Floats, at_height
from training.paint import occluders
from training.paint.canvas import any_direction
from training.paint.lettering import any_caption
from training.render.patches import Label, Patch
from training.render.surfaces import noise

_DECOYS = 8
"""How many places on what was painted are labelled as clutter, which the close-up networks are then offered."""


def _with_part(rng: Generator, picture: Floats, part: occluders.Part, camera: Camera) -> tuple[Floats, Floats]:
    """The picture and the part's mask. It is lit from one side, and casts a shadow."""
    drawn, px_per_in = np.zeros(picture.shape[:2], np.uint8), float(camera.px_per_in(np.zeros(3)))
    for outline in part.outlines:
        pixels = camera.project(at_height(np.c_[outline.real, outline.imag])).clip(-4000, 4000)
        cv2.fillPoly(drawn, [pixels.astype(np.int32)], (255,), cv2.LINE_AA)
    mask, reach = drawn / np.float32(255), round(max(part.bulge_in, 0.1) * px_per_in)
    height = cv2.blur(cv2.blur(mask, (reach, reach)), (reach, reach))
    beside = cv2.getRectSubPix(height, height.shape, (len(height) / 2 + rng.uniform(-reach, reach, 2)).tolist())
    weave = noise(rng, len(mask), rng.uniform(2, 25)) * rng.random() ** 2 * (0.25 if part.is_cloth else 0.04)
    shade = 1 + weave
    if part.bulge_in > 0:
        shade += 0.6 * (height - 0.9) + 0.3 * (height - beside)
    below = picture * cv2.merge([1 - beside * rng.uniform(0, 0.4)] * 3) if part.lift_in > 0 else picture
    paint, cover = cv2.merge([shade * float(255 * level) for level in part.colour]), mask * float(part.opacity)
    return cv2.blendLinear(below, paint, 1 - cover, cover), mask


def _with_caption(rng: Generator, picture: Floats, px_per_in: float) -> tuple[Floats, Floats]:
    strip, side = any_caption(rng, 0.7 * px_per_in), len(picture)
    move = np.array([[1, 0, rng.uniform(-strip.shape[1], side) / 2], [0, 1, rng.uniform(0, side)]])
    layer = cv2.warpAffine(strip, move, (side, side))
    mask = layer[..., 3] / np.float32(255)
    return picture * (1 - mask[..., None]) + layer[..., :3], mask


def _is_hidden(label: Label, mask: Floats, camera: Camera) -> bool:
    """Whether most of its middle is painted over."""
    middle = camera.project([label["x"], label["y"], label.get("height", 0.8) / 2])
    return float(cv2.getRectSubPix(mask, (15, 15), middle.tolist()).mean()) > 0.6


def covered(rng: Generator, patch: Patch) -> Patch:
    """With one thing painted over it, and without the labels of what that hides."""
    camera, picture, kind = patch.camera, patch.picture.astype(np.float32), rng.random()
    if kind < 0.25:
        picture, mask = _with_caption(rng, picture, float(camera.px_per_in(np.zeros(3))))
    else:
        place, usual = any_direction(rng) * rng.uniform(1, 5), np.array(cv2.mean(picture)[:3]) / 255
        mask = np.zeros(picture.shape[:2], np.float32)
        for part in occluders.reaching_arm(rng, place, usual) if kind < 0.7 else occluders.belonging_at(rng, place):
            picture, own = _with_part(rng, picture, part, camera)
            mask = np.maximum(mask, own)
    # Narrow parts, such as fingertips and letters, are the likeliest to pass for pieces.
    narrowness = (mask > 0.5) * (1.02 - cv2.blur(mask, (41, 41)))
    picks = np.argsort(-(narrowness * rng.random(mask.shape))[::6, ::6], axis=None)[: _DECOYS if mask.any() else 0]
    places = camera.locate(6 * np.column_stack(np.unravel_index(picks, mask[::6, ::6].shape)[::-1]))
    decoys: list[Label] = [{"kind": "clutter", "x": x, "y": y, "height": 0} for x, y in places.tolist()]
    labels = [label for label in patch.labels if not _is_hidden(label, mask, camera)]
    return Patch(np.clip(picture, 0, 255).astype(np.uint8), camera, labels + decoys)
