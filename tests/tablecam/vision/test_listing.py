import numpy as np
import pytest

from tablecam.pieces import Colour, Posture, Size, ends
from tablecam.vision.bead_size import BeadSize
from tablecam.vision.listing import spot_takers
from tablecam.vision.networks import SHAPES, BeadOutput, PyramidOutput
from tablecam.vision.placing import place_beads, place_pyramids
from tablecam.vision.sightings import Sightings
from tablecam_calibration.camera import Camera

CAMERA = Camera.looking_at((0, 0, 0), (0, -20, 40), (640, 640), 1280)
NO_BEADS = Sightings(BeadOutput, np.empty((0, BeadOutput.WIDTH)), np.empty((0, 1, 2)))


@pytest.mark.parametrize(
    ("colour", "apart_in", "logit", "is_listed"),
    [
        (Colour.RED, 0.7, 1.5, False),
        (Colour.RED, 0.7, 7, True),
        (Colour.BLUE, 0.7, 1.5, True),
        (Colour.RED, 2, 1.5, True),
    ],
    ids=["a shadow", "a plain neighbour", "another colour", "further off"],
)
def test_a_doubtful_pyramid_against_one_of_its_colour_is_that_ones_shadow(colour, apart_in, logit, is_listed):
    said = np.zeros((2, PyramidOutput.WIDTH))
    said[:, PyramidOutput.PRESENT], said[:, PyramidOutput.LOG_ERRORS] = (9, logit), np.log(0.02)
    said[:, PyramidOutput.COLOUR] = 9 * np.eye(4)[[list(Colour).index(each) for each in (Colour.RED, colour)]]
    said[:, PyramidOutput.SHAPE.start + SHAPES.index((Posture.STANDING, Size.SMALL))] = 9
    points_px = CAMERA.project(np.add(ends(Size.SMALL, Posture.STANDING), [[(0, 0, 0)], [(apart_in, 0, 0)]]))
    pyramids = place_pyramids(Sightings(PyramidOutput, said, points_px), CAMERA)
    _, (first, second) = spot_takers(place_beads(NO_BEADS, CAMERA, BeadSize(0.35, 0.7, 0)), pyramids)
    assert (first > 0.99, second > 0.5) == (True, is_listed)


def test_a_spot_that_is_as_likely_a_bead_as_a_pyramid_has_one_of_them_in_doubt():
    bead, pyramid = np.zeros((1, BeadOutput.WIDTH)), np.zeros((1, PyramidOutput.WIDTH))
    bead[:, [BeadOutput.PRESENT, BeadOutput.DIAMETER]], pyramid[:, PyramidOutput.PRESENT] = (0.4, 0.7), 0.6
    beads = Sightings(BeadOutput, bead, CAMERA.project([[(0, 0, 0.17)]]))
    pyramids = Sightings(PyramidOutput, pyramid, CAMERA.project([ends(Size.SMALL, Posture.STANDING)]))
    [of_bead], [of_pyramid] = spot_takers(
        place_beads(beads, CAMERA, BeadSize(0.35, 0.7, 40)), place_pyramids(pyramids, CAMERA)
    )
    assert of_bead < 0.5 < of_pyramid < 0.95
