"""Finds each label a place beside its subject, clear of the pieces, the bold marks and the other labels.

Placement is greedy: every label has the same ring of candidate places, and the most hemmed in chooses first.
"""

import cmath
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tablecam.drawing.projection import Projection
from tablecam.landscape import Bead, Landscape, Pyramid
from tablecam.overlay import Badge, Label, Shape, Stroke, Wash, middle
from tablecam.pieces import Point
from tablecam_calibration.camera import Floats

Disc = tuple[float, float, float, float]
"""Something to keep off: its x, y, z and radius, in inches."""
Complexes = NDArray[np.complex128]
Indices = NDArray[np.intp]

_BEARINGS_DEG = [0, 180, -45, 45, -135, 135, -90, 90, -22, 22, -158, 158]
_GAPS = [0.1, 1.1, 2.3, 3.8]
"""From a subject's edge to its label, in font sizes."""
_BEARING = np.tile(np.exp(1j * np.radians(_BEARINGS_DEG)), len(_GAPS))
_GAP = np.repeat(_GAPS, len(_BEARINGS_DEG))
_MINOR_FONT_SHARE = 0.78
_COST_PER_GAP = 0.12
_COST_PER_DEPTH = 4
"""For each font size that a label reaches into a disc or over the frame."""
_COST_PER_OVERLAP = 6
"""For each square font size that two labels share."""
_BOLD_WEIGHT, _BOLD_OPACITY = 0.8, 0.3
_LINE_STEP_IN, _LINE_RADIUS_IN = 0.6, 0.1


@dataclass(frozen=True)
class Placed:
    """An upright box of `size` about `middle`, with a thread from `start`, in pixels or in inches."""

    label: Label
    start: Point
    middle: Point
    size: Point
    font: float
    candidate: int
    """Which of the places round its subject it took."""


def disc_of(landscape: Landscape, piece: Bead | Pyramid) -> Disc:
    radius_in = landscape.bead_diameter / 2 + 0.04 if isinstance(piece, Bead) else 0.42 * piece.size.height_in
    return (*middle(landscape, piece), radius_in)


def discs_of(shapes: Iterable[Shape]) -> Iterator[Disc]:
    """The marks that a label should not hide: badges, ghosts of pieces, and bold straight lines such as arrows."""
    for shape in shapes:
        if isinstance(shape, Badge):
            yield (*shape.at, shape.radius_in)
        elif isinstance(shape, Wash) and shape.opacity >= _BOLD_OPACITY:
            x, y, z = (sum(axis) / len(axis) for axis in zip(*shape.points, strict=True))
            yield (x, y, z, 0.8 * max(math.dist((x, y, z), point) for point in shape.points))
        elif isinstance(shape, Stroke) and shape.weight >= _BOLD_WEIGHT and len(shape.points) == 2:
            steps = int(math.dist(*shape.points) / _LINE_STEP_IN) + 1
            for step in range(1, steps + 1):
                x, y, z = (a + (b - a) * step / steps for a, b in zip(*shape.points, strict=True))
                yield (x, y, z, _LINE_RADIUS_IN)


def _disc_costs(middles: Complexes, halves: Complexes, centres: Complexes, radii: Floats) -> Floats:
    """How deep each of n labels' k candidates (n, k) reaches into the discs, summed."""
    reach = np.abs(middles - middles.mean(1, keepdims=True)).max(1) + np.abs(halves)
    label, disc = np.nonzero(np.abs(middles.mean(1, keepdims=True) - centres) < reach[:, None] + radii)
    apart, half = middles[label] - centres[disc, None], halves[label, None]
    across, down = np.maximum(np.abs(apart.real) - half.real, 0), np.maximum(np.abs(apart.imag) - half.imag, 0)
    depths = np.maximum(radii[disc, None] - np.sqrt(across**2 + down**2), 0)
    cells = label[:, None] * middles.shape[1] + np.arange(middles.shape[1])
    return np.bincount(cells.ravel(), depths.ravel(), middles.size).reshape(middles.shape).astype(float)


def _frame_costs(middles: Complexes, halves: Complexes, frame: Complexes) -> Floats:
    """How far each candidate (n, k) reaches out of the box round some points."""
    costs = np.zeros(middles.shape)
    for axis in (np.real, np.imag):
        low, high = axis(frame).min(), axis(frame).max()
        costs += np.maximum(np.abs(axis(middles) - (low + high) / 2) + axis(halves)[:, None] - (high - low) / 2, 0)
    return costs


def _choose(middles: Complexes, halves: Complexes, costs: Floats, order: list[int], best: Indices) -> None:
    """Gives the labels in `order` their cheapest candidates in `best`, counting overlap with all that have one."""
    taken = middles[np.arange(len(best)), best]
    taken[order] = 1e9
    for index in order:
        own, sums = middles[index], halves + halves[index]
        best[index] = costs[index].round(3).argmin()
        apart = taken - own[best[index]]
        if ((np.abs(apart.real) < sums.real) & (np.abs(apart.imag) < sums.imag)).any():
            near = np.abs(apart) < 2 * (max(_GAPS) + np.abs(sums))
            apart, sums = own[:, None] - taken[near], sums[near]
            shared = np.maximum(sums.real - np.abs(apart.real), 0) * np.maximum(sums.imag - np.abs(apart.imag), 0)
            best[index] = int((costs[index] + _COST_PER_OVERLAP * shared.sum(1)).round(3).argmin())
        taken[index] = own[best[index]]


def place(
    labels: Sequence[Label],
    view: Projection,
    avoid: Sequence[Disc],
    turn_deg: float = 0,
    enlarged: float = 1,
    before: Iterable[Placed] = (),
) -> list[Placed]:
    """In the view's pixels, for a drawing that is shown turned counter-clockwise with its lettering upright.

    `enlarged` multiplies the usual size of a label. One that had a good place `before`, at the same turn and size,
    keeps it: that is quicker, and labels do not jump about.
    """
    if not labels:
        return []
    font_px = view.font_px * enlarged
    # The work is in font sizes, along the screen's axes, with a point as x + iy.
    to_screen = cmath.rect(1 / font_px, -math.radians(turn_deg))
    discs = np.array([*((*label.at, label.radius_in) for label in labels), *avoid])
    centres = view.project(discs[:, :3]) @ [1, 1j] * to_screen
    radii = view.px_per_in(discs[:, :3]) * discs[:, 3] / font_px
    anchors, reaches = centres[: len(labels), None], radii[: len(labels), None]
    minor = np.array([label.minor for label in labels])
    fonts = np.where(minor, _MINOR_FONT_SHARE, 1)
    halves = fonts * (0.27 * np.array([len(label.text) for label in labels]) + 0.25 + 0.58j)
    lean = np.clip(1.3 * _BEARING.real, -1, 1), np.clip(1.3 * _BEARING.imag, -1, 1)
    offsets = halves.real[:, None] * lean[0] + 1j * halves.imag[:, None] * lean[1]
    middles = anchors + _BEARING * (reaches + _GAP * fonts[:, None]) + offsets
    obstacles, rows = (centres[len(labels) :], radii[len(labels) :]), np.arange(len(labels))
    earlier = {placed.label: placed.candidate for placed in before}
    best = np.array([earlier.pop(label, -1) for label in labels])
    beside = (best >= 0) & (_GAP[best] == _GAPS[0])
    moving = rows[~beside | (_disc_costs(middles[rows, best, None], halves, *obstacles)[:, 0] > 0)]
    depths = np.zeros(middles.shape)
    depths[moving] = _disc_costs(middles[moving], halves[moving], *obstacles)
    depths[moving] += _frame_costs(middles[moving], halves[moving], view.frame_px @ [1, 1j] * to_screen)
    order = moving[np.lexsort(((depths[moving] == 0).sum(1), minor[moving]))]
    _choose(middles, halves, _COST_PER_DEPTH * depths + _COST_PER_GAP * _GAP, order.tolist(), best)

    # A pyramid does not fill its disc, so its thread starts further in.
    starts = (anchors[:, 0] + _BEARING[best] * reaches[:, 0] * np.where(minor, 1, 0.35)) / to_screen
    found = np.stack([starts, middles[rows, best] / to_screen, 2 * halves * font_px], axis=1).round(2).tolist()
    return [
        Placed(label, (start.real, start.imag), (at.real, at.imag), (size.real, size.imag), font, candidate)
        for label, (start, at, size), font, candidate in zip(
            labels, found, (fonts * font_px).tolist(), best.tolist(), strict=True
        )
    ]


def among(
    landscape: Landscape, shapes: Sequence[Shape], view: Projection, turn_deg: float = 0, enlarged: float = 1
) -> list[Placed]:
    """The labels among some shapes, placed clear of the rest of them and of a landscape's pieces."""
    avoid = [*(disc_of(landscape, piece) for piece in landscape.pieces), *discs_of(shapes)]
    return place([shape for shape in shapes if isinstance(shape, Label)], view, avoid, turn_deg, enlarged)
