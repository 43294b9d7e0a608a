import numpy as np
import pytest

from tablecam.pieces import Colour
from tablecam.vision.bead_size import BeadSize
from tablecam.vision.colours import judge_colours
from tablecam.vision.networks import BeadOutput, PyramidOutput
from tablecam.vision.palette import NO_PALETTE
from tablecam.vision.sightings import Sightings

NO_PYRAMIDS = Sightings(PyramidOutput, np.empty((0, PyramidOutput.WIDTH)), np.empty((0, 2, 2)))


def bead(logit=9, height=0.35, diameter=0.7, **colours):
    said = np.zeros(BeadOutput.WIDTH)
    said[[BeadOutput.PRESENT, BeadOutput.HEIGHT, BeadOutput.DIAMETER]] = logit, height, diameter
    said[BeadOutput.COLOUR] = [(colours or {"clear": 9}).get(colour, 0) for colour in Colour]
    return said


def last_among(*rows):
    """The last bead before and after it is judged against them all."""
    beads = Sightings(BeadOutput, np.array(rows), np.zeros((len(rows), 1, 2)))
    return beads.only([-1]), BeadSize.seen(beads).judge(judge_colours(beads, NO_PYRAMIDS, NO_PALETTE)[0]).only([-1])


@pytest.mark.parametrize(
    ("others", "doubtful", "is_bead"),
    [
        (bead(), bead(1.5, height=0.1), False),
        (bead(height=0.1), bead(-1, height=0.1), True),
        (bead(), bead(1, diameter=1.05), False),
    ],
    ids=["a coin among glass", "a button among buttons", "too wide"],
)
def test_a_doubtful_bead_is_judged_by_the_rest(others, doubtful, is_bead):
    alone, judged = last_among(*[others] * 30, doubtful)
    assert (alone.chances[0] > 0.5, judged.chances[0] > 0.5) == (not is_bead, is_bead)


def test_a_colour_that_nothing_else_has_needs_better_evidence():
    for yellow, read in ((6.5, Colour.CLEAR), (12, Colour.YELLOW)):
        _, judged = last_among(*[bead()] * 30, bead(clear=6, yellow=yellow))
        assert list(Colour)[judged.colours.argmax()] is read


def test_a_whole_colour_that_looks_nearly_clear_is_told_from_the_clear_beads_and_asked_about():
    faint = [bead(clear=7, green=7 + lead) for lead in np.linspace(-1, 3, 12)]
    beads = Sightings(BeadOutput, np.array([bead()] * 40 + faint), np.zeros((52, 1, 2)))
    colours = judge_colours(beads, NO_PYRAMIDS, NO_PALETTE)[0].colours
    assert [list(Colour)[index] for index in colours.argmax(1)] == [Colour.CLEAR] * 40 + [Colour.GREEN] * 12
    assert colours[40].max() < 0.95


def test_a_bead_between_two_colours_has_that_of_a_player():
    said = np.zeros((6, PyramidOutput.WIDTH))
    said[:, [PyramidOutput.PRESENT, PyramidOutput.COLOUR.start + list(Colour).index(Colour.GREEN)]] = 9
    beads = Sightings(BeadOutput, np.array([bead(green=8.5, blue=9)] * 15), np.zeros((15, 1, 2)))
    judged, _ = judge_colours(beads, Sightings(PyramidOutput, said, np.zeros((6, 2, 2))), NO_PALETTE)
    assert {list(Colour)[index] for index in judged.colours.argmax(1)} == {Colour.GREEN}


def test_a_thing_of_a_colour_that_nothing_else_has_is_less_likely_a_piece():
    rows = [*[bead()] * 20, *[bead(red=9)] * 10, bead(1, red=9), bead(1, yellow=9)]
    beads = Sightings(BeadOutput, np.array(rows), np.zeros((len(rows), 1, 2)))
    *_, red, yellow = judge_colours(beads, NO_PYRAMIDS, NO_PALETTE)[0].chances
    assert red > 0.5 > yellow


@pytest.mark.parametrize(("green", "read"), [(9.5, Colour.YELLOW), (14, Colour.GREEN)])
def test_a_pyramid_between_two_colours_has_one_that_is_on_the_table(green, read):
    said = np.zeros((1, PyramidOutput.WIDTH))
    said[:, PyramidOutput.PRESENT] = 9
    said[:, PyramidOutput.COLOUR] = [{"yellow": 9, "green": green}.get(colour, 0) for colour in list(Colour)[:4]]
    beads = Sightings(BeadOutput, np.array([bead(yellow=9)] * 10), np.zeros((10, 1, 2)))
    _, judged = judge_colours(beads, Sightings(PyramidOutput, said, np.zeros((1, 2, 2))), NO_PALETTE)
    assert list(Colour)[judged.colours.argmax()] is read
