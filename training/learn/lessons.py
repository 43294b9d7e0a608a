"""Views and wanted outputs for each network, cut from a patch by the product's own code."""

import cv2
import numpy as np
from numpy.random import Generator

from calibration.camera import Floats, at_height
from tablecam.pieces import Colour, Posture, Size, ends
from tablecam.vision.networks import FINDER_CELL_PX, SHAPES, BeadOutput, PyramidOutput
from tablecam.vision.sightings import Output
from tablecam.vision.views import CLOSE_UP_PX_PER_IN, OVERHEAD_HEIGHT_IN, OVERHEAD_PX_PER_IN, CloseUps, Overhead, Planes
from training.learn.spoil import spoil
from training.render.patches import PX_PER_IN, SIDE_PX, Label, Patch

FINDER_SIDE_PX = 128
_BLOT_PX = 4
_LOG_HEIGHTS = np.log([size.height_in for size in Size])
Lessons = tuple[Planes, Floats]


def _ends_in(label: Label) -> Floats:
    """A pyramid's tip and the middle of its base; for anything else, its middle twice."""
    if label["kind"] != "pyramid":
        return np.array([[label["x"], label["y"], label["height"] / 2]] * 2)
    centre = (label["x"], label["y"])
    return np.array(ends(Size(label["size"]), Posture(label["posture"]), centre, label["heading"]))


def _facts(label: Label) -> tuple[float, ...]:
    """Colour; then a bead's diameter and height, or a pyramid's shape and heading."""
    colour = list(Colour).index(label.get("colour", "red"))
    if label["kind"] == "pyramid":
        return colour, SHAPES.index((label["posture"], label["size"])), label["heading"]
    return colour, label.get("diameter", 0), label["height"]


def _turn(angles: Floats) -> Floats:
    return np.stack([np.cos(angles), np.sin(angles), -np.sin(angles), np.cos(angles)], -1).reshape(-1, 2, 2)


class Teacher:
    """Makes lessons from one patch, as one random camera took it."""

    def __init__(self, rng: Generator, patch: Patch) -> None:
        self._rng, self._camera = rng, patch.camera
        self._picture = spoil(rng, patch.picture).by(PX_PER_IN / CLOSE_UP_PX_PER_IN)
        self._ends_px = patch.camera.project([_ends_in(label) for label in patch.labels])
        self._middles_px = self._ends_px.mean(1)
        self._kinds = np.array([label["kind"] for label in patch.labels])
        self._facts = np.array([_facts(label) for label in patch.labels])
        self._blots_px = self._blots()

    def _blots(self) -> Floats:
        """Where something of a piece's size stands out, away from every thing: shadows, caustics, knots and print."""
        small = cv2.resize(self._picture.pixels, (SIDE_PX // _BLOT_PX,) * 2).astype(np.float32)
        change = cv2.GaussianBlur(small, (0, 0), 1.6) - cv2.blur(small, (13, 13))
        size = cv2.transform(change * change, np.ones((1, 3)))
        rows, columns = np.nonzero(size >= cv2.dilate(size, np.ones((5, 5))))
        order = np.argsort(-size[rows, columns] * self._rng.uniform(0.2, 1, len(rows)))[:80]
        pixels = (np.c_[columns, rows][order] + 0.5) * _BLOT_PX - 0.5
        return pixels[np.linalg.norm(pixels[:, None] - self._middles_px, axis=-1).min(1) > 0.55 * PX_PER_IN][:10]

    def for_finder(self) -> Lessons:
        """One overhead view, and a map for each kind with a hill on every piece."""
        rng = self._rng
        axes = _turn(rng.uniform(0, 2 * np.pi, 1))[0] * [[rng.choice([-1, 1])], [1]]
        axes *= np.exp(rng.normal(0, 0.1)) / OVERHEAD_PX_PER_IN
        overhead = Overhead(rng.normal(0, 0.6, 2) - axes.sum(0) * FINDER_SIDE_PX / 2, axes, (FINDER_SIDE_PX,) * 2)
        view = overhead.cut(self._picture.by(PX_PER_IN / OVERHEAD_PX_PER_IN), self._camera)
        places = self._camera.locate(self._middles_px, OVERHEAD_HEIGHT_IN)
        cells = ((places - overhead.origin_in) @ np.linalg.inv(axes) + 0.5) / FINDER_CELL_PX - 0.5
        steps = np.arange(FINDER_SIDE_PX // FINDER_CELL_PX)
        squared = (steps - cells[:, 0, None, None]) ** 2 + (steps[:, None] - cells[:, 1, None, None]) ** 2
        hills = [
            np.exp(-squared[self._kinds == kind].min(0, initial=99) / (2 * width**2))
            for kind, width in (("bead", 0.6), ("pyramid", 0.85))
        ]
        return view, np.array([hills], np.float32)

    def _looks(self, output: Output, reach_in: float) -> tuple[CloseUps, Floats, Floats, Floats]:
        """Close-ups of true pieces, of other things, of blots and of near misses.

        Returns them with, for the nearest piece of the kind in each: its facts and the zoom, its ends, and whether
        it is within `reach_in` of the middle (1), clearly not (0) or in between (-1).
        """
        rng, camera, middles, is_own = self._rng, self._camera, self._middles_px, self._kinds == output.NETWORK

        def some(pixels: Floats, share: Floats | float) -> Floats:
            return pixels[rng.random(len(pixels)) < share]

        own, others = middles[is_own], some(middles, np.where(self._kinds == "clutter", 0.35, 0.07 * ~is_own))
        groups = [(some(own, 0.8), 0.12), (some(own, 0.25), 0.4), (some(own, 0.07), 1.2), (others, 0.25)]
        groups += [(some(self._blots_px, 0.25), 0.15)]
        pixels = np.concatenate([at + rng.normal(0, spread * reach_in * PX_PER_IN, at.shape) for at, spread in groups])
        pixels = pixels[(np.abs(pixels - SIDE_PX / 2) < SIDE_PX / 2 - 14).all(1)]
        height, count = output.MIDDLE_HEIGHT_IN, len(pixels)
        exact = CloseUps.of(camera, at_height(camera.locate(pixels, height), height))

        # The camera is never solved exactly, the table's size may be wrong, and near the vertical nothing is up.
        roughness = np.where(rng.random(count) < 0.3, 1.5, 0.4)
        tilts = rng.normal(0, 0.025 * roughness / np.maximum(np.cos(np.radians(exact.elevations_deg)), 0.03))
        zooms = np.exp(rng.normal(0, np.where(rng.random(count) < 0.13, 0.15, 0.025 * roughness)))
        flips = np.stack([rng.choice([-1, 1], count), np.ones(count)], 1)[..., None]
        elevations = exact.elevations_deg + rng.normal(0, 2.5 * roughness)
        looks = CloseUps(exact.middles_px, _turn(tilts) @ exact.axes_px * zooms[:, None, None] * flips, elevations)

        gaps = np.linalg.norm(looks.offsets_in(middles[None]), axis=-1) + 99 * ~is_own
        nearest, gap = gaps.argmin(1), gaps.min(1)
        present = np.where(gap < reach_in, 1.0, np.where(gap > 1.3 * reach_in, 0, -1))
        facts = np.c_[self._facts[nearest] * (present > 0)[:, None], zooms]
        return looks, facts, looks.offsets_in(self._ends_px[nearest]), present

    def for_bead(self) -> Lessons:
        """Close-ups, and for each: present, colour, middle (2), diameter, height."""
        looks, facts, points, present = self._looks(BeadOutput, 0.32)
        wanted = np.c_[present, facts[:, 0], points[:, 0], facts[:, 1:3] / facts[:, 3:]]
        return looks.cut(self._picture, BeadOutput.SIDE_PX), wanted.astype(np.float32)

    def for_pyramid(self) -> Lessons:
        """Close-ups, and for each: present, colour, shape, ends (4), face (2), log height."""
        looks, facts, points, present = self._looks(PyramidOutput, 0.48)
        bearings, senses = looks.bearings(self._camera)
        faces = 4 * senses * (np.radians(facts[:, 2]) - bearings)
        # The sizes are alike but for scale, so on a table whose size was given wrongly one passes for another.
        postures, sizes = np.divmod(facts[:, 1].astype(int), len(Size))
        log_heights = _LOG_HEIGHTS[sizes] - np.log(facts[:, 3])
        shapes = postures * len(Size) + np.abs(log_heights[:, None] - _LOG_HEIGHTS).argmin(1)
        wanted = np.c_[present, facts[:, 0], shapes, points.reshape(-1, 4), np.cos(faces), np.sin(faces), log_heights]
        return looks.cut(self._picture, PyramidOutput.SIDE_PX), wanted.astype(np.float32)
