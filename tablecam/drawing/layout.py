"""Turns shapes in inches into marks in a backdrop's pixels, with labels kept off each other and off the pieces."""

from dataclasses import dataclass

import numpy as np

from calibration.camera import Floats
from tablecam.drawing.backdrop import Backdrop
from tablecam.overlay import Ink, Label, Shape, Stroke, Wash

WASH_OPACITY = 0.1
_LONGEST_STRAIGHT_IN = 2
_TURNS = np.radians([0, -45, 45, 180, -135, 135, -90, 90, -22, 22, -158, 158])
_BEARINGS = np.tile(np.stack([np.cos(_TURNS), np.sin(_TURNS)], axis=1), (3, 1))
_REMOVES = np.repeat([0, 1.1, 2.4], len(_TURNS))


@dataclass(frozen=True)
class Path:
    """A line through pixels (n, 2), or a filled triangle if it has no width."""

    pixels: Floats
    ink: Ink
    width_px: float


@dataclass(frozen=True)
class Tag:
    """Dark text on a rounded box (left, top, right, bottom) of `ink`."""

    box: Floats
    text: str
    ink: Ink
    font_px: float


@dataclass(frozen=True)
class Layout:
    washes: list[Path]
    strokes: list[Path]
    tags: list[Tag]


def _bendable(points: Floats) -> Floats:
    """The same line with enough points to follow the lens's distortion."""
    pieces = int(np.linalg.norm(np.diff(points, axis=0), axis=1).max() // _LONGEST_STRAIGHT_IN) + 1
    if pieces == 1:
        return points
    return np.vstack([*np.linspace(points[:-1], points[1:], pieces, endpoint=False, axis=1), points[-1:]])


def _overlap(boxes: Floats, others: Floats) -> Floats:
    low, high = np.maximum(boxes[:, None, :2], others[:, :2]), np.minimum(boxes[:, None, 2:], others[:, 2:])
    return np.maximum(high - low, 0).prod(-1).sum(1)


def _place(labels: list[Label], backdrop: Backdrop, font_px: float) -> tuple[list[Tag], list[Path]]:
    """Each label in the nearest clear spot, with a thread to its piece."""
    points = np.reshape([label.at for label in labels], (-1, 3))
    anchors, radii = backdrop.project(points), backdrop.px_per_in(points) * [label.radius_in for label in labels]
    taken = np.hstack([anchors - 0.85 * radii[:, None], anchors + 0.85 * radii[:, None]])
    frame, tags, threads = np.array([[0, 0, *backdrop.size_px]], float), [], []
    crowding = (np.linalg.norm(anchors[:, None] - anchors, axis=-1) < 4 * font_px).sum(1)
    for index in np.lexsort((-crowding, [label.minor for label in labels])).tolist():
        label, anchor, radius = labels[index], anchors[index], radii[index]
        font = font_px * (0.78 if label.minor else 1)
        half = np.array([0.27 * len(label.text) + 0.25, 0.58]) * font
        touches = anchor + _BEARINGS * (radius + _REMOVES[:, None] * font)
        middles = touches + half * np.clip(_BEARINGS * 1.3, -1, 1)
        boxes = np.hstack([middles - half, middles + half])
        best = int(
            ((_overlap(boxes, taken) - 2 * _overlap(boxes, frame)) / font**2 + 0.25 * _REMOVES).round(2).argmin()
        )
        taken = np.vstack([taken, boxes[best]])
        tags.append(Tag(boxes[best], label.text, label.ink, font))
        # A pyramid does not fill its circle, so its thread starts further in.
        start = anchor + _BEARINGS[best] * radius * (1 if label.minor else 0.35)
        threads.append(Path(np.array([start, middles[best]]), label.ink, font_px / 14))
    return tags, threads


def lay_out(shapes: list[Shape], backdrop: Backdrop) -> Layout:
    table, diagonal = backdrop.reading.table, float(np.hypot(*backdrop.size_px))
    scale = backdrop.px_per_in(np.array([table.width / 2, table.depth / 2, 0]))
    font_px = float(np.clip(0.56 * scale, diagonal / 160, diagonal / 70))
    washes = [Path(backdrop.project(np.array(s.points)), s.ink, 0) for s in shapes if isinstance(s, Wash)]
    strokes = [
        Path(backdrop.project(_bendable(np.array(shape.points))), shape.ink, shape.weight * font_px / 8)
        for shape in shapes
        if isinstance(shape, Stroke)
    ]
    tags, threads = _place([shape for shape in shapes if isinstance(shape, Label)], backdrop, font_px)
    return Layout(washes, strokes + threads, tags)
