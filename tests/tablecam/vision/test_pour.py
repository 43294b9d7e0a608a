import numpy as np
import pytest

from tablecam.landscape import Landscape, Table
from tablecam.vision.pour import hiding_places, likeliest_missed, likeliest_pour
from tests.tables import bead


def counted(sure, *doubtful):
    chances = np.r_[np.ones(sure), doubtful]
    return likeliest_pour(chances, (chances > 0.1) & (chances < 0.95))[sure:].tolist()


@pytest.mark.parametrize("pour", [40, 60, 80])
def test_the_likeliest_doubt_makes_up_a_pour(pour):
    assert counted(pour - 1, 0.3, 0.4) == [False, True]


def test_a_doubtful_bead_too_many_is_left_out():
    assert counted(40, 0.8) == [False]


def test_no_game_has_more_than_eighty():
    assert counted(80, *[0.85] * 6) == [False] * 6


@pytest.mark.parametrize("sure", [0, 19, 50, 69])
def test_far_from_a_pour_each_is_judged_alone(sure):
    assert counted(sure, 0.3, 0.7) == [False, True]


def test_the_number_never_overrules_what_nobody_would_be_asked_about():
    assert counted(39, 0.05) == [False]
    assert counted(40, 0.97) == [True]


@pytest.mark.parametrize(("found", "asked"), [(40, []), (39, [1]), (38, [0, 1]), (35, [0, 1]), (45, [])])
def test_a_short_pour_asks_about_the_next_likeliest(found, asked):
    chances = np.r_[0.02, 0.05, 0.001, np.ones(found)]
    assert np.flatnonzero(likeliest_missed(chances, chances > 0.5)).tolist() == asked


@pytest.mark.parametrize(("found", "places"), [(39, [(20, 20), (20.7, 20)]), (40, [])])
def test_a_short_pour_is_looked_for_among_beads_that_touch(found, places):
    spots = [(20, 20), (20.7, 20), *((2 + 2 * (n % 8), 2 + 2 * (n // 8)) for n in range(found - 2))]
    beads = [bead(str(number), x, y, "clear") for number, (x, y) in enumerate(spots)]
    assert hiding_places(Landscape(table=Table(width=30, depth=30), beads=beads, pyramids=())) == places
