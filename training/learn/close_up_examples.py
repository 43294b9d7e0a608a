"""Close-ups of what the finder might offer in a patch, and the row that each should give."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from tablecam.vision.close_ups import CloseUps
from tablecam.vision.looking import glance
from tablecam.vision.networks import BeadOutput, Output, PyramidOutput
from tablecam.vision.views import Reduced
from tablecam_calibration.camera import Camera, Floats, at_height, unit
from training.learn.finder_examples import attribute_rows, ends_in
from training.render.patches import Label, Patch

_MINED_SHARE = 0.25
_MINED_LOGIT = -6.5
_UNMINED_RIM_IN = 1.3


def _offered(output: Output, label: Label) -> float:
    """How often a thing is offered as a false piece. Dice and small pyramids are the likeliest to pass for beads."""
    if label["kind"] == output.NETWORK:
        return 0
    if output is PyramidOutput:
        return 0.08
    return 0.9 if label.get("height", 0) > 0.34 else 0.5 if label.get("size", 1) == 1 else 0.1


def _px_per_in(camera: Camera) -> float:
    return float(camera.px_per_in(np.zeros(3)))


def _some(rng: Generator, values: Floats, share: Floats | float) -> Floats:
    return values[rng.random(len(values)) < share]


def _tempting(rng: Generator, output: Output, camera: Camera, picture: Reduced, true_px: Floats) -> Floats:
    """Pixels (n, 2) that tempt the finder."""
    reach_in = camera.size_px[0] / _px_per_in(camera) / 2 - _UNMINED_RIM_IN
    spots = at_height(np.outer([-1, 1], [reach_in, reach_in]) + rng.normal(0, 0.15 * reach_in, 2))
    both = glance(cv2.resize(picture.pixels, camera.size_px), camera, spots, _MINED_LOGIT)[0]
    found = next(kind.middles_px for kind in both if kind.output is output)
    gaps = np.linalg.norm(found[:, None] - true_px, axis=-1).min(1)
    return found[gaps > output.REACH_IN * _px_per_in(camera)][: 14 if output is BeadOutput else 6]


def _false_pieces(rng: Generator, output: Output, patch: Patch, picture: Reduced, true_px: Floats) -> Floats:
    """Pixels (n, 2) on other things, beside things, where shadows and caustics fall, and anywhere."""
    camera = patch.camera
    things = camera.project([(label["x"], label["y"], label.get("height", 0.8) / 2) for label in patch.labels])
    on = _some(rng, things, np.array([_offered(output, label) for label in patch.labels]))
    beside = _some(rng, things, 0.05)
    beside = beside + unit(rng.normal(size=beside.shape)) * 0.6 * _px_per_in(camera)
    mined = [_tempting(rng, output, camera, picture, true_px)] if rng.random() < _MINED_SHARE else []
    return np.vstack([on, beside, rng.random((1, 2)) * camera.size_px, *mined])


def _guesses(
    rng: Generator, output: Output, camera: Camera, points_px: Floats, rows: Floats, false_px: Floats
) -> tuple[Floats, Floats]:
    """Points and rows as the finder might give them: most pieces closely, some roughly, and what is no piece."""
    is_bead, count, px_per_in = output is BeadOutput, points_px.shape[1], _px_per_in(camera)
    axes = rng.normal(0, 0.3 * px_per_in, (len(false_px), 1, 2)) * np.linspace(1 - count, count - 1, count)[:, None]
    guessed = np.concatenate([points_px, false_px[:, None] + axes])
    rough = rng.random(len(guessed)) < 0.2
    spreads_in = np.where(rough, 0.11, 0.045) * (1 if is_bead else np.where(rough, 1.8, 1.3))
    guessed += rng.normal(0, spreads_in[:, None, None] * px_per_in, guessed.shape)
    said = np.vstack([rows, np.zeros((len(false_px), rows.shape[1]))])
    if not is_bead:
        # It may take a lying piece for a standing one, or one end for the other.
        lost = np.flatnonzero(rough & (rng.random(len(rough)) < 0.4))
        middles, turns = guessed[lost].mean(1, keepdims=True), np.linalg.qr(rng.normal(size=(len(lost), 2, 2)))[0]
        guessed[lost] = middles + (guessed[lost] - middles) @ (turns * rng.choice([-1, 1], (len(lost), 1, 1)))
        said[len(rows) :, PyramidOutput.LOG_HEIGHT] = rng.choice([0, 0, 0.32, 0.56], len(false_px))
        said[:, PyramidOutput.LOG_HEIGHT] += rng.normal(0, np.where(rough, 0.17, 0.03))
    inside = (np.abs(guessed.mean(1) / camera.size_px - 0.5) < 0.46).all(1)
    return guessed[inside], said[inside]


def truth(output: Output, labels: list[Label], zoom: float) -> tuple[Floats, Floats]:
    """Each piece's key points (n, k, 3), and its row but for presence and points."""
    points, rows = np.array([ends_in(label) for label in labels]), attribute_rows(output, labels, zoom * np.eye(2))
    if output is PyramidOutput:
        rows[:, PyramidOutput.FACE] = 0
        return points, rows
    waists = np.array([label["waist"] for label in labels])
    rises = waists - points[:, 0, 2]
    return at_height(points[..., :2], waists[:, None]), np.c_[rows, rises > 0, np.abs(rises) * zoom].astype(np.float32)


def close_up_examples(
    output: Output, size_px: tuple[int, int], rng: Generator, patch: Patch, picture: Reduced
) -> list[tuple[Floats, ...]]:
    """The pixels, hints and targets row of each close-up."""
    if not (labels := [label for label in patch.labels if label["kind"] == output.NETWORK]):
        return []
    camera = patch.camera
    # The camera is never solved exactly, and the table's size may be wrong.
    zoom = np.exp(rng.normal(0, 0.13 if rng.random() < (0.13 if output is BeadOutput else 0.3) else 0.015))
    points_in, rows = truth(output, labels, zoom)
    points_px = camera.project(points_in)
    false_px = _false_pieces(rng, output, patch, picture, points_px.mean(1))
    exact = CloseUps.of(output, camera, *_guesses(rng, output, camera, points_px, rows, false_px))
    if not (count := len(exact.middles_px)):
        return []
    roughness = np.where(rng.random((count, 1)) < 0.15, 4, 1)
    axes = (np.eye(2) + rng.normal(0, 0.008 * roughness[..., None], (count, 2, 2))) @ exact.axes_px / zoom
    looks = replace(exact, axes_px=axes, uprights=exact.uprights + rng.normal(0, 0.012 * roughness, (count, 3)))
    looks = looks.mirrored() if rng.random() < 0.5 else looks

    gaps = np.linalg.norm(looks.offsets_in(points_px.mean(1)[None]), axis=-1)
    rows = rows[nearest := gaps.argmin(1)]
    rows[:, output.PRESENT] = np.clip((1.3 - gaps.min(1) / output.REACH_IN) * 3, 0, 1)
    rows[:, output.POINTS] = looks.offsets_in(points_px[nearest]).reshape(count, -1)
    return list(zip(looks.cut(picture, size_px), looks.hints, rows, strict=True))
