"""Inputs and wanted outputs for each network, cut from a patch by the product's own code."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from calibration.camera import Floats, at_height
from tablecam.pieces import Colour, Posture, Size, ends
from tablecam.vision.candidates import find_candidates, overhead_of
from tablecam.vision.networks import FINDER_CELL_PX, SHAPES, BeadOutput, Network, PyramidOutput
from tablecam.vision.views import OVERHEAD_HEIGHT_IN, OVERHEAD_PX_PER_IN, CloseUps, Overhead, Reduced, overhead_input
from training.learn.spoil import spoil
from training.render.patches import PX_PER_IN, SIDE_PX, TOPS, Label, Patch

FINDER_SIDE_PX = 144
KINDS = ("bead", "pyramid")
Lessons = tuple[Floats, Floats]


def _ends_in(label: Label) -> Floats:
    """A pyramid's tip and the middle of its base; for anything else, its middle twice."""
    if label["kind"] != "pyramid":
        return np.array([[label["x"], label["y"], label["height"] / 2]] * 2)
    centre = (label["x"], label["y"])
    return np.array(ends(Size(label["size"]), Posture(label["posture"]), centre, label["heading"]))


def _turn(angles: Floats) -> Floats:
    return np.stack([np.cos(angles), np.sin(angles), -np.sin(angles), np.cos(angles)], -1).reshape(-1, 2, 2)


@dataclass(frozen=True)
class Teacher:
    """Makes endless different lessons from one patch."""

    patch: Patch

    @cached_property
    def _ends_px(self) -> Floats:
        return self.patch.camera.project([_ends_in(label) for label in self.patch.labels])

    @cached_property
    def _kinds(self) -> np.ndarray:
        return np.array([label["kind"] for label in self.patch.labels])

    def middles_px(self, kind: str) -> Floats:
        return self._ends_px.mean(1)[self._kinds == kind]

    def picture(self, rng: Generator) -> Reduced:
        return Reduced(spoil(rng, self.patch.pictures[rng.integers(TOPS)]))

    def for_finder(self, rng: Generator) -> Lessons:
        """One overhead view, and a map for each kind with a hill on every piece."""
        axes = _turn(rng.uniform(0, 2 * np.pi, 1))[0] * [[rng.choice([-1, 1])], [1]]
        axes *= np.exp(rng.normal(0, 0.08)) / OVERHEAD_PX_PER_IN
        overhead = Overhead(rng.normal(0, 0.6, 2) - axes.sum(0) * FINDER_SIDE_PX / 2, axes, (FINDER_SIDE_PX,) * 2)
        view = overhead.cut(self.picture(rng).by(PX_PER_IN / OVERHEAD_PX_PER_IN), self.patch.camera)
        places = self.patch.camera.locate(self._ends_px.mean(1), OVERHEAD_HEIGHT_IN)
        cells = ((places - overhead.origin_in) @ np.linalg.inv(axes) + 0.5) / FINDER_CELL_PX - 0.5
        steps = np.arange(FINDER_SIDE_PX // FINDER_CELL_PX)
        squared = (steps - cells[:, 0, None, None]) ** 2 + (steps[:, None] - cells[:, 1, None, None]) ** 2
        hills = [
            np.exp(-squared[self._kinds == kind].min(0, initial=99) / (2 * width**2))
            for kind, width in zip(KINDS, (0.6, 0.85), strict=True)
        ]
        return overhead_input(view)[None], np.array([hills], np.float32)

    def _looks(
        self, rng: Generator, picture: Reduced, finder: Network, kind: str, reach_in: float
    ) -> tuple[CloseUps, np.ndarray, Floats, Floats]:
        """Close-ups of what the finder suggests, of true pieces and of near misses.

        Returns them with, for the nearest piece of `kind` in each: its index, its ends, and whether it is within
        `reach_in` of the middle (1), clearly not (0) or in between (-1).
        """
        camera, middles = self.patch.camera, self._ends_px.mean(1)
        overhead = overhead_of(np.array([-4.5, -5]), np.array([4.5, 5]))
        spots = find_candidates(finder, picture.by(PX_PER_IN / OVERHEAD_PX_PER_IN), camera, overhead)
        found = spots[KINDS.index(kind)].pixels
        own = self.middles_px(kind)
        gaps = np.linalg.norm(found[:, None] - own, axis=-1).min(1, initial=99) / PX_PER_IN
        count = 1 + len(own) // 4
        false = rng.permutation(found[gaps > reach_in][: 2 * count])[:count]
        others = middles[rng.random(len(middles)) < np.where(self._kinds == "clutter", 0.2, 0.005)]
        strays, true = (own[rng.random(len(own)) < share] for share in (0.04, 0.55))
        groups = [(found[(gaps <= reach_in) & (rng.random(len(found)) < 0.5)], 0.15), (true, rng.uniform(0.03, 0.35))]
        groups += [(false, 0.1), (others, 0.2), (strays, 1.2)]
        pixels = np.concatenate([at + rng.normal(0, spread * reach_in * PX_PER_IN, at.shape) for at, spread in groups])
        pixels = pixels[(np.abs(pixels - SIDE_PX / 2) < SIDE_PX / 2 - 10).all(1)]
        height = (PyramidOutput if kind == "pyramid" else BeadOutput).MIDDLE_HEIGHT_IN
        exact, count = CloseUps.of(camera, at_height(camera.locate(pixels, height), height)), len(pixels)

        # The camera is never solved exactly, and near the vertical it hardly says which way is up.
        tilts = rng.normal(0, 0.025 / np.maximum(np.cos(np.radians(exact.elevations_deg)), 0.03))
        zooms = np.exp(rng.normal(0, 0.035, (count, 1, 1)))
        flips = np.stack([rng.choice([-1, 1], count), np.ones(count)], 1)[..., None]
        elevations = exact.elevations_deg + rng.normal(0, 2.5, count)
        looks = CloseUps(exact.middles_px, _turn(tilts) @ exact.axes_px * zooms * flips, elevations)

        gaps = np.linalg.norm(looks.offsets_in(middles[None]), axis=-1) + 99 * (self._kinds != kind)
        nearest, gap = gaps.argmin(1), gaps.min(1)
        present = np.where(gap < reach_in, 1.0, np.where(gap > 1.3 * reach_in, 0, -1))
        return looks, nearest, looks.offsets_in(self._ends_px[nearest]), present

    def for_bead(self, rng: Generator, finder: Network) -> Lessons:
        """Close-ups, and for each: present, colour, middle (2), diameter, height."""
        picture = self.picture(rng)
        looks, nearest, points, present = self._looks(rng, picture, finder, "bead", 0.32)
        facts = np.array(
            [
                (list(Colour).index(label.get("colour", "clear")), label.get("diameter", 0), label.get("height", 0))
                for label in self.patch.labels
            ]
        )[nearest]
        return looks.cut(picture, BeadOutput.SIDE_PX), np.c_[present, facts[:, 0], points[:, 0], facts[:, 1:]]

    def for_pyramid(self, rng: Generator, finder: Network) -> Lessons:
        """Close-ups, and for each: present, colour, shape, ends (4), face (2)."""
        picture, camera = self.picture(rng), self.patch.camera
        looks, nearest, points, present = self._looks(rng, picture, finder, "pyramid", 0.48)
        facts = np.array(
            [
                (list(Colour).index(label["colour"]), SHAPES.index((label["posture"], label["size"])), label["heading"])
                if label["kind"] == "pyramid"
                else (0, 0, 0)
                for label in self.patch.labels
            ]
        )[nearest]
        bearings, senses = looks.bearings(camera)
        faces = 4 * senses * (np.radians(facts[:, 2]) - bearings)
        wanted = np.c_[present, facts[:, :2], points.reshape(-1, 4), np.cos(faces), np.sin(faces)]
        return looks.cut(picture, PyramidOutput.SIDE_PX), wanted
