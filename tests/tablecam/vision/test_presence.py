import cv2
import numpy as np
import pytest

from tablecam.pieces import Colour
from tablecam.vision.bead_size import BeadSize
from tablecam.vision.colours import judge_colours
from tablecam.vision.listing import spot_takers
from tablecam.vision.networks import BeadOutput, PyramidOutput
from tablecam.vision.palette import NO_PALETTE
from tablecam.vision.placing import place_beads, place_pyramids
from tablecam.vision.presence import Evidence
from tablecam.vision.sightings import Sightings
from tablecam.vision.similarity import Similarity
from tablecam.vision.views import HEIGHT_IN, Reduced
from tablecam_calibration.camera import Camera, at_height

CAMERA = Camera.looking_at((0, 0, 0), (0, -0.1, 40), (640, 640), 1280)
PLAIN, DOUBTFUL = 6, 0
GLASS_IN, FLAT_IN, WIDE_IN = (0.35, 0.7), (0.1, 0.7), (0.35, 1.05)


def glass(picture, x, y):
    cv2.circle(picture, (x, y), 11, (170, 30, 30), -1)
    cv2.circle(picture, (x + 4, y - 3), 2, (255, 255, 255), -1)


def die(picture, x, y):
    cv2.rectangle(picture, (x - 8, y - 8), (x + 8, y + 8), (170, 30, 30), -1)
    for step in (-4, 4):
        cv2.circle(picture, (x + step, y + x % 5 - 2), 2, (255, 255, 255), -1)


def faint_button(picture, x, y):
    cv2.circle(picture, (x, y), 11, (135, 135, 135), 1)


def weighed(*things, sizes=GLASS_IN, known=None):
    """Each thing is how to draw it, its colour or two that it is between, and what both networks made of it."""
    picture, said = np.full((640, 640, 3), 150, np.uint8), np.zeros((len(things), BeadOutput.WIDTH))
    places = [(2 * (n % 7) - 6, 2 * (n // 7) - 6) for n in range(len(things))]
    pixels = CAMERA.project(at_height(places, HEIGHT_IN)).round()
    for (draw, colour, _), pixel, row in zip(things, pixels.astype(int).tolist(), said, strict=True):
        draw(picture, *pixel)
        for rank, name in enumerate(colour.split(" or ")):
            row[BeadOutput.COLOUR][list(Colour).index(name)] = 9 - rank / 2
    said[:, [BeadOutput.HEIGHT, BeadOutput.DIAMETER]] = sizes
    seen, logits = Sightings(BeadOutput, said, pixels[:, None]), np.array([[logit] * 2 for *_, logit in things])
    return Evidence.of_beads(seen, logits, Similarity.of(Reduced(picture), CAMERA, pixels), known).weighed()


def chances(*things):
    return weighed(*things).chances


def test_a_doubtful_thing_is_a_bead_only_if_it_looks_like_the_others():
    *_, alike, unlike = chances(*[(glass, "red", PLAIN)] * 20, (glass, "red", -1), (die, "red", -1))
    assert alike > 0.5 > unlike


@pytest.mark.parametrize(
    ("others", "doubtful", "is_bead"),
    [(GLASS_IN, FLAT_IN, False), (FLAT_IN, FLAT_IN, True), (GLASS_IN, WIDE_IN, False)],
    ids=["a coin among glass", "a button among buttons", "too wide"],
)
def test_a_doubtful_bead_is_judged_by_the_size_of_the_rest(others, doubtful, is_bead):
    things = *[(glass, "red", PLAIN)] * 30, (glass, "red", -2)
    assert (weighed(*things, sizes=[*[others] * 30, doubtful]).chances[-1] > 0.5) == is_bead


@pytest.mark.parametrize(("count", "least_chance"), [(1, 0.5), (12, 0.95)])
def test_voters_may_come_from_a_bag_of_larger_beads(count, least_chance):
    things = *[(glass, "clear", PLAIN)] * 30, *[(glass, "red", 3)] * count
    assert weighed(*things, sizes=[*[GLASS_IN] * 30, *[(0.4, 0.92)] * count]).chances.min() > least_chance


def test_part_of_a_table_is_judged_by_the_size_that_is_known():
    things = *[(glass, "clear", PLAIN)] * 30, (glass, "red", DOUBTFUL)
    among_glass, among_buttons = (weighed(*things, known=BeadSize(*size, 40)) for size in (GLASS_IN, FLAT_IN))
    assert among_glass.presence[-1] > among_buttons.presence[-1] + 1


def test_a_whole_colour_that_is_hard_to_see_vouches_for_itself():
    others, button = [(glass, "red", PLAIN)] * 20, (faint_button, "clear", DOUBTFUL)
    assert chances(*others, *[button] * 12)[-1] > 0.5 > chances(*others, button)[-1]


def test_flecks_among_plain_clear_beads_do_not_vouch_for_each_other():
    beads, flecks = [(glass, "red", PLAIN), (glass, "clear", PLAIN)] * 8, [(faint_button, "clear", DOUBTFUL)] * 30
    assert chances(*beads, *flecks)[-1] < 0.5


def test_with_no_others_a_thing_is_judged_by_the_networks_alone():
    assert chances((glass, "red", PLAIN))[0] == chances((die, "red", PLAIN))[0] > 0.99


def test_a_doubtful_colour_is_that_of_the_beads_it_looks_like():
    others = [(glass, "red", PLAIN), (faint_button, "blue", PLAIN)] * 10
    beads = weighed(*others, (glass, "blue or red", PLAIN), (faint_button, "red or blue", PLAIN))
    no_pyramids = Sightings(PyramidOutput, np.empty((0, PyramidOutput.WIDTH)), np.empty((0, 2, 2)))
    colours = judge_colours(beads, no_pyramids, NO_PALETTE)[0].colours
    assert [list(Colour)[index] for index in colours[-2:].argmax(1)] == [Colour.RED, Colour.BLUE]


def test_a_clear_bead_that_looks_like_no_other_is_listed_and_not_sure():
    *_, usual, strange = chances(*[(glass, "clear", PLAIN)] * 20, (die, "clear", PLAIN))
    assert usual > 0.95 > strange > 0.5


def test_two_small_beads_of_a_set_may_touch():
    said = np.zeros((2, BeadOutput.WIDTH))
    said[:, [BeadOutput.PRESENT, BeadOutput.DIAMETER, BeadOutput.HEIGHT]] = PLAIN, 0.62, 0.35
    pixels = CAMERA.project(at_height([(0, 0), (0.57, 0)], HEIGHT_IN))
    beads = place_beads(Sightings(BeadOutput, said, pixels[:, None]), CAMERA, BeadSize(0.35, 0.76, 40))
    no_pyramids = Sightings(PyramidOutput, np.empty((0, PyramidOutput.WIDTH)), np.empty((0, 2, 2)))
    assert spot_takers(beads, place_pyramids(no_pyramids, CAMERA))[0].min() > 0.9


def test_doubtful_things_on_an_empty_table_do_not_vouch_for_each_other():
    assert chances(*[(faint_button, "clear", -1)] * 12).max() < 0.5
