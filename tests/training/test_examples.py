from types import SimpleNamespace

import numpy as np
import pytest

from tablecam.pieces import Colour, Posture, Size, ends
from tablecam.vision.cells import pooled
from tablecam.vision.networks import SHAPES, BeadOutput, PyramidOutput
from tablecam.vision.sightings import Sightings
from tablecam.vision.views import HEIGHT_IN, PX_PER_IN, Overhead
from tablecam.vision.waists import centred
from tablecam_calibration.camera import Camera, at_height
from training.learn import close_up_examples, finder_examples

CAMERA = Camera.looking_at((0, 0, 0), (0, -20, 24), (352, 352), 1250)
BEADS = [
    {"kind": "bead", "colour": colour, "x": x, "y": y, "diameter": 0.55, "height": 0.3}
    for colour, x, y in (("clear", 1.0, 1.0), ("red", 1.55, 1.0), ("blue", 1.275, 1.48))
]
PYRAMIDS = [
    {"kind": "pyramid", "colour": "green", "size": 3, "posture": "standing", "x": -1.2, "y": 0.1, "heading": 20},
    {"kind": "pyramid", "colour": "yellow", "size": 1, "posture": "lying", "x": 0.8, "y": -1.5, "heading": 250},
]


def read_back(output, wanted, overhead):
    """What the product makes of a network that says just what it was taught, and nothing where it was not."""
    rows = wanted.rows.copy()
    rows[:, output.LOG_ERRORS] = -4
    rows[rows[:, output.PRESENT] + wanted.nearness.sum(1) == 0, output.POINTS] = 0
    rows[:, output.PRESENT] = 14 * rows[:, output.PRESENT] - 7
    said = np.zeros((*overhead.cells_px.shape[:2], PyramidOutput.COLUMNS.stop), np.float32)
    said[..., output.COLUMNS] = rows.reshape(*said.shape[:2], -1)
    rows, points_in = pooled(output, said, 0)
    return rows, CAMERA.project(
        at_height(overhead.places_in(overhead.cells_px[0, 0] + points_in * PX_PER_IN), HEIGHT_IN)
    )


@pytest.mark.parametrize("seed", range(8))
def test_what_is_taught_is_what_the_product_reads(monkeypatch, seed):
    rng = np.random.default_rng(seed)
    turn = np.exp(2j * np.pi * rng.random())
    axes = np.array([[turn.real, turn.imag], [-turn.imag, turn.real]]) * [[(-1) ** seed], [1]] / PX_PER_IN
    overhead = Overhead(rng.random(2) - axes.sum(0) * 128, axes, (256, 256))
    monkeypatch.setattr(finder_examples, "_any_view", lambda *_: overhead)
    patch = SimpleNamespace(camera=CAMERA, labels=BEADS + PYRAMIDS, picture=np.full((352, 352, 3), 99, np.uint8))
    example = finder_examples.finder_example(rng, patch, finder_examples.photographed(rng, patch))

    found = set()
    for output, wanted, labels in ((BeadOutput, example.beads, BEADS), (PyramidOutput, example.pyramids, PYRAMIDS)):
        for row, points_px in zip(*read_back(output, wanted, overhead), strict=True):
            colour = list(Colour)[row[output.COLOUR].argmax()]
            true = next(label for label in labels if label["colour"] == colour)
            points = [(true["x"], true["y"], 0.15)]
            if output is PyramidOutput:
                posture, size = SHAPES[row[output.SHAPE].argmax()]
                assert (posture, size) == (Posture(true["posture"]), Size(true["size"]))
                points = ends(size, posture, (true["x"], true["y"]), true["heading"])
            assert points_px == pytest.approx(CAMERA.project(points), abs=0.1)
            found.add(colour)
    assert found == set(Colour)


@pytest.mark.parametrize("waist_in", [0.1, 0.2])
def test_the_waist_that_is_taught_gives_the_place_of_its_bead(waist_in):
    points_in, rows = close_up_examples.truth(BeadOutput, [bead | {"waist": waist_in} for bead in BEADS], zoom=1)
    rows[:, BeadOutput.UPSIDE_DOWN] = 30 * rows[:, BeadOutput.UPSIDE_DOWN] - 15
    beads = centred(Sightings(BeadOutput, rows, CAMERA.project(points_in)), CAMERA)
    places = np.array([(bead["x"], bead["y"]) for bead in BEADS])
    assert CAMERA.locate(beads.middles_px, 0.15) == pytest.approx(places, abs=0.001)
