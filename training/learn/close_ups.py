"""Close-ups of what the finder might offer in a patch, and the row that each should give."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from calibration.camera import Floats, at_height, unit
from tablecam.vision.close_ups import CloseUps
from tablecam.vision.looking import glance
from tablecam.vision.networks import BeadOutput, Output, PyramidOutput
from tablecam.vision.views import Reduced, tones
from training.learn.lessons import ends_in, facts, taken
from training.render.patches import Label, Patch

_MINED_SHARE = 0.45
_MINED_LOGIT = -6.5
_MINED_IN = at_height([(-2.6, -2.6), (2.6, 2.6)])


class CloseUpLesson(NamedTuple):
    tones: Floats
    hints: Floats
    rows: Floats


def _offered(output: Output, label: Label) -> float:
    """How often a thing is offered as a false piece. Dice and small pyramids are the likeliest to pass for beads."""
    if label["kind"] == output.NETWORK:
        return 0
    if output is PyramidOutput:
        return 0.08
    return 0.8 if label.get("height", 0) > 0.37 else 0.35 if label.get("size", 1) == 1 else 0.03


class Teacher:
    """Makes close-up lessons from one patch, as one camera took it."""

    def __init__(self, rng: Generator, patch: Patch, picture: Reduced) -> None:
        self._rng, self._patch, self._picture = rng, patch, picture
        self._px_per_in = float(patch.camera.px_per_in(np.zeros(3)))
        middles = [(label["x"], label["y"], label.get("height", 0.8) / 2) for label in patch.labels]
        self._middles_px = patch.camera.project(np.reshape(middles, (-1, 3)))
        self._found: dict[Output, Floats] = {}
        if rng.random() < _MINED_SHARE:
            whole = cv2.resize(picture.pixels, patch.camera.size_px)
            found = glance(whole, patch.camera, _MINED_IN + at_height(rng.normal(0, 0.5, 2)), _MINED_LOGIT)[0]
            self._found = {kind.output: kind.middles_px for kind in found}

    def _mistakes(self, output: Output, true_px: Floats) -> Floats:
        """Pixels that tempt the finder, some beside things, where shadows and caustics fall, and some by chance."""
        beside = self._some(self._middles_px, 0.08 if output is BeadOutput else 0.04)
        beside = beside + unit(self._rng.normal(size=beside.shape)) * 0.6 * self._px_per_in
        anywhere = self._rng.random((2 if output is BeadOutput else 1, 2)) * self._patch.camera.size_px
        found = self._found.get(output, beside[:0])
        gaps = np.linalg.norm(found[:, None] - true_px, axis=-1).min(1)
        return np.vstack(
            [beside, anywhere, found[gaps > output.REACH_IN * self._px_per_in][: 14 if output is BeadOutput else 6]]
        )

    def _some(self, values: Floats, share: Floats | float) -> Floats:
        return values[self._rng.random(len(values)) < share]

    def _guesses(self, output: Output, points_px: Floats, rows: Floats) -> tuple[Floats, Floats]:
        """Points and rows as the finder might give them: most pieces closely, some roughly, and what is no piece."""
        rng, is_bead, count = self._rng, output is BeadOutput, points_px.shape[1]
        shares = np.array([_offered(output, label) for label in self._patch.labels])
        false = np.vstack([self._some(self._middles_px, shares), self._mistakes(output, points_px.mean(1))])
        axes = (
            rng.normal(0, 0.3 * self._px_per_in, (len(false), 1, 2)) * np.linspace(1 - count, count - 1, count)[:, None]
        )
        guessed = np.concatenate([points_px, false[:, None] + axes])
        rough = rng.random(len(guessed)) < 0.2
        spreads_in = np.where(rough, 0.11, 0.045) * (1 if is_bead else np.where(rough, 1.8, 1.3))
        guessed += rng.normal(0, spreads_in[:, None, None] * self._px_per_in, guessed.shape)
        said = np.vstack([rows, np.zeros((len(false), output.WIDTH))])
        if not is_bead:
            # It may take a lying piece for a standing one, or one end for the other.
            lost = np.flatnonzero(rough & (rng.random(len(rough)) < 0.4))
            middles, turns = guessed[lost].mean(1, keepdims=True), np.linalg.qr(rng.normal(size=(len(lost), 2, 2)))[0]
            guessed[lost] = middles + (guessed[lost] - middles) @ (turns * rng.choice([-1, 1], (len(lost), 1, 1)))
            said[len(rows) :, PyramidOutput.LOG_HEIGHT] = rng.choice([0, 0, 0.32, 0.56], len(false))
            said[:, PyramidOutput.LOG_HEIGHT] += rng.normal(0, np.where(rough, 0.17, 0.03))
        inside = (np.abs(guessed.mean(1) / self._patch.camera.size_px - 0.5) < 0.46).all(1)
        return guessed[inside], said[inside]

    def lesson(self, output: Output) -> CloseUpLesson | None:
        """None if the patch has no piece of this kind."""
        rng, camera = self._rng, self._patch.camera
        if not (labels := [label for label in self._patch.labels if label["kind"] == output.NETWORK]):
            return None
        # The camera is never solved exactly, and the table's size may be wrong.
        zoom = np.exp(rng.normal(0, 0.13 if rng.random() < (0.13 if output is BeadOutput else 0.3) else 0.015))
        points_px, rows = camera.project([ends_in(label) for label in labels]), facts(output, labels, zoom * np.eye(2))
        exact = CloseUps.of(output, camera, *self._guesses(output, points_px, rows))
        if not (count := len(exact.middles_px)):
            return None
        roughness = np.where(rng.random((count, 1)) < 0.15, 4, 1)
        axes = (np.eye(2) + rng.normal(0, 0.008 * roughness[..., None], (count, 2, 2))) @ exact.axes_px / zoom
        looks = replace(exact, axes_px=axes, uprights=exact.uprights + rng.normal(0, 0.012 * roughness, (count, 3)))
        looks = looks.mirrored() if rng.random() < 0.5 else looks

        gaps = np.linalg.norm(looks.offsets_in(points_px.mean(1)[None]), axis=-1)
        rows = rows[nearest := gaps.argmin(1)]
        rows[:, output.PRESENT] = np.clip((1.3 - gaps.min(1) / output.REACH_IN) * 3, 0, 1)
        rows[:, output.POINTS] = looks.offsets_in(points_px[nearest]).reshape(count, -1)
        if output is PyramidOutput:
            rows[:, PyramidOutput.FACE] = 0
        return CloseUpLesson(tones(looks.cut(self._picture)), looks.hints, rows)


def close_up_lessons(output: Output, rng: Generator, patch: Patch) -> list[tuple[Floats, ...]]:
    """The parts of a `CloseUpLesson` for each close-up."""
    return list(zip(*Teacher(rng, patch, taken(rng, patch)).lesson(output) or (), strict=True))
