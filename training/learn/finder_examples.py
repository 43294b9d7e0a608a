"""A view of a patch, cut by the product's own code, and what each of its cells should say."""

from typing import NamedTuple

import numpy as np
from cv2.typing import MatLike
from numpy.random import Generator

from tablecam.pieces import Colour, Posture, Size, ends
from tablecam.vision.networks import LOG_HEIGHTS, SHAPES, BeadOutput, Output, PyramidOutput, nearest_size
from tablecam.vision.views import HEIGHT_IN, PX_PER_IN, Overhead, Reduced
from tablecam_calibration.camera import Camera, Floats
from training.learn.augmentation import augmented
from training.render.patches import Label, Patch

SIDE_PX = 256
_COLOURS = np.array([colour.value for colour in Colour])
_COMPLEX = np.array([1, 1j])
_FARTHEST_CELL_IN = 0.18
"""No point is farther than this from every cell."""


class Targets(NamedTuple):
    """For each cell: the row that it should give, with classes as shares, and how near (0 to 1) each point is."""

    rows: Floats
    nearness: Floats


class FinderExample(NamedTuple):
    view: MatLike
    leans: Floats
    beads: Targets
    pyramids: Targets


def ends_in(label: Label) -> Floats:
    """A pyramid's tip and the middle of its base, or a bead's middle."""
    if label["kind"] == "bead":
        return np.array([[label["x"], label["y"], label["height"] / 2]])
    centre = (label["x"], label["y"])
    return np.array(ends(Size(label["size"]), Posture(label["posture"]), centre, label["heading"]))


def attribute_rows(output: Output, labels: list[Label], axes: Floats) -> Floats:
    """Each piece's row but for presence and points, where a table vector v is `v @ axes` in the view."""

    def each(name: str) -> Floats:
        return np.array([label[name] for label in labels])

    rows, zoom = np.zeros((len(labels), output.WIDTH), np.float32), np.sqrt(abs(np.linalg.det(axes)))
    rows[:, output.COLOUR] = (each("colour")[:, None] == _COLOURS)[:, : output.COLOUR.stop - output.COLOUR.start]
    if output is BeadOutput:
        rows[:, BeadOutput.DIAMETER], rows[:, BeadOutput.HEIGHT] = each("diameter") * zoom, each("height") * zoom
        return rows
    # The sizes are alike but for scale, so on a table whose size was given wrongly one passes for another.
    rows[:, PyramidOutput.LOG_HEIGHT] = log_heights = LOG_HEIGHTS[each("size") - 1] + np.log(zoom)
    sizes = nearest_size(log_heights) + 1
    rows[:, PyramidOutput.SHAPE] = [
        [seen == shape for shape in SHAPES] for seen in zip(each("posture").tolist(), sizes.tolist(), strict=True)
    ]
    headings = np.radians(each("heading"))
    faces = 4 * np.angle(np.c_[np.cos(headings), np.sin(headings)] @ axes @ _COMPLEX)
    rows[:, PyramidOutput.FACE] = np.c_[np.cos(faces), np.sin(faces)]
    return rows


def _targets(output: Output, labels: list[Label], camera: Camera, overhead: Overhead) -> Targets:
    """Each cell is taught about the piece whose middle or point is nearest. Only at its middle is it present."""
    cells = (overhead.cells_px.reshape(-1, 2) @ _COMPLEX / PX_PER_IN).astype(np.complex64)
    if not labels:
        rows = np.zeros((len(cells), output.WIDTH), np.float32)
        return Targets(rows, rows[:, output.LOG_ERRORS])
    seen_in = camera.locate(camera.project([ends_in(label) for label in labels]), HEIGHT_IN)
    points = (overhead.pixels(seen_in) @ _COMPLEX / PX_PER_IN).astype(np.complex64)
    to_points = np.abs(points.T.copy()[:, None] - cells[:, None]).min(0)
    nearest = np.minimum(np.abs(points.mean(1) - cells[:, None]), to_points + 0.15).argmin(1)
    offsets = points[nearest] - cells[:, None]

    def nearness(gaps: Floats) -> Floats:
        return np.clip((output.REACH_IN - np.abs(gaps)) / (output.REACH_IN - _FARTHEST_CELL_IN), 0, 1)

    rows = attribute_rows(output, labels, np.linalg.inv(overhead.axes_in) / PX_PER_IN)[nearest]
    rows[:, output.PRESENT], rows[:, output.POINTS] = nearness(offsets.mean(1)), offsets.view(np.float32)
    return Targets(rows, nearness(offsets))


def _any_view(rng: Generator, roughness: float) -> Overhead:
    """Turned and mirrored at random. The camera is never solved exactly, and the table's size may be wrong."""
    turn = np.exp(1j * rng.uniform(0, 2 * np.pi))
    axes = np.array([[turn.real, turn.imag], [-turn.imag, turn.real]]) * [[rng.choice([-1, 1])], [1]]
    zoom = np.exp(rng.normal(0, 0.15 if rng.random() < 0.13 else 0.02 * roughness))
    axes = (axes + rng.normal(0, 0.012 * roughness, (2, 2))) * zoom / PX_PER_IN
    return Overhead(rng.normal(0, 0.5, 2) - axes.sum(0) * SIDE_PX / 2, axes, (SIDE_PX, SIDE_PX))


def photographed(rng: Generator, patch: Patch) -> Reduced:
    """A patch as some camera might have taken it, ready to be cut."""
    px_per_in = float(patch.camera.px_per_in(np.zeros(3)))
    return augmented(rng, patch.picture, px_per_in).by(px_per_in / PX_PER_IN)


def finder_example(rng: Generator, patch: Patch, picture: Reduced) -> FinderExample:
    camera, roughness = patch.camera, 2 if rng.random() < 0.2 else 0.4
    overhead = _any_view(rng, roughness)
    view = overhead.cut(picture, camera)
    leans = overhead.leans(camera) + rng.normal(0, 0.05 * roughness, 2).astype(np.float32)
    beads, pyramids = (
        _targets(output, [label for label in patch.labels if label["kind"] == kind], camera, overhead)
        for output, kind in ((BeadOutput, "bead"), (PyramidOutput, "pyramid"))
    )
    return FinderExample(view, leans, beads, pyramids)
