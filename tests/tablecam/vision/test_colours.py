import numpy as np
import pytest

from tablecam.pieces import Colour
from tablecam.vision.colours import judge_colours
from tablecam.vision.networks import BeadOutput, PyramidOutput
from tablecam.vision.palette import NO_PALETTE
from tablecam.vision.sightings import Sightings

NO_PYRAMIDS = Sightings(PyramidOutput, np.empty((0, PyramidOutput.WIDTH)), np.empty((0, 2, 2)))


def bead(logit=9, **colours):
    said = np.zeros(BeadOutput.WIDTH)
    said[BeadOutput.PRESENT] = logit
    said[BeadOutput.COLOUR] = [(colours or {"clear": 9}).get(colour, 0) for colour in Colour]
    return said


def last_among(*rows):
    """The last bead, after it is judged against them all."""
    beads = Sightings(BeadOutput, np.array(rows), np.zeros((len(rows), 1, 2)))
    return judge_colours(beads, NO_PYRAMIDS, NO_PALETTE)[0].only([-1])


def test_a_colour_that_nothing_else_has_needs_better_evidence():
    for yellow, read in ((6.5, Colour.CLEAR), (12, Colour.YELLOW)):
        judged = last_among(*[bead()] * 30, bead(clear=6, yellow=yellow))
        assert list(Colour)[judged.colours.argmax()] is read


@pytest.mark.parametrize(("other", "is_sure"), [(Colour.BLUE, False), (Colour.CLEAR, True)])
def test_a_whole_colour_that_looks_nearly_like_another_is_told_from_it(other, is_sure):
    faint = [bead(**{other: 7}, green=7 + lead) for lead in np.linspace(-1, 3, 12)]
    beads = Sightings(BeadOutput, np.array([bead(**{other: 9})] * 40 + faint), np.zeros((52, 1, 2)))
    colours = judge_colours(beads, NO_PYRAMIDS, NO_PALETTE)[0].colours
    assert [list(Colour)[index] for index in colours.argmax(1)] == [other] * 40 + [Colour.GREEN] * 12
    assert (colours[40].max() > 0.95) == is_sure


@pytest.mark.parametrize(("clear_leads", "is_sure_clear"), [((8.5, 9.5), False), ((3, 13), True)])
def test_a_bead_that_leans_to_a_dye_more_than_the_clear_ones_do_is_not_surely_clear(clear_leads, is_sure_clear):
    clear = [bead(clear=9, red=9 - lead) for lead in np.linspace(*clear_leads, 40)]
    judged = last_among(*clear, *[bead(red=9)] * 8, bead(clear=9, red=5))
    assert (judged.colours[0, list(Colour).index(Colour.CLEAR)] > 0.95) == is_sure_clear


def test_where_no_bead_is_plainly_clear_the_palest_are_no_measure_of_the_rest():
    tinted = [bead(clear=9, blue=9 + lead) for lead in np.linspace(-1, 1, 40)]
    assert last_among(*tinted).colours.max() < 0.95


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
