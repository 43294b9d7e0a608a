import math

import pytest

from tablecam import Refusal, Size, TablecamError, shift
from tests.tables import bead, position, stance, table

HALF, BACK, TIP = Size.SMALL.base_in / 2, Size.SMALL.length_in / 3, 2 * Size.SMALL.length_in / 3
MOVER = position("R1", 10, 10, 180)


def after(*pieces, inches=5):
    before = table(*pieces)
    return {piece.id: piece for piece in before.after(shift(before, "R1", inches).change).pieces}


def near(x, y):
    return pytest.approx((x, y), abs=3e-4)


def test_a_struck_stance_falls_about_its_centre_and_the_mover_backs_off_its_tip():
    now = after(MOVER, stance("B1", 13, 10))
    assert (now["B1"].centre, now["B1"].heading, now["B1"].lying) == ((13, 10), 180, True)
    assert (now["R1"].centre, now["R1"].heading, now["R1"].lying) == (near(13 - TIP - HALF, 10), 180, False)


def test_two_positions_both_stand_and_the_struck_one_keeps_its_centre_and_heading():
    now = after(MOVER, position("B1", 13, 10, 0, 3))
    assert (now["B1"].centre, now["B1"].heading, now["B1"].lying) == ((13, 10), 0, False)
    assert (now["R1"].centre, now["R1"].lying) == (near(13 - Size.LARGE.length_in / 3 - BACK, 10), False)


def test_the_piece_that_fell_does_not_hit_the_one_that_felled_it():
    before = table(*after(MOVER, stance("B1", 13, 10.3)).values())
    assert shift(before, "B1", 2).course.struck is None


def test_the_first_contact_ends_the_move_and_a_touch_at_the_very_end_counts():
    assert shift(table(MOVER, stance("B1", 14, 10), stance("B2", 12, 10.5)), "R1", 9).course.struck.id == "B2"
    assert shift(table(MOVER, stance("B1", 12 + BACK + HALF, 10)), "R1", 2).course.struck.id == "B1"
    assert shift(table(MOVER, stance("B1", 12.001 + BACK + HALF, 10)), "R1", 2).course.struck is None


def test_of_two_contacts_at_once_the_more_central_is_struck_and_then_the_left():
    assert shift(table(MOVER, stance("B1", 13, 10.4), stance("B2", 13, 9.7)), "R1", 5).course.struck.id == "B2"
    assert shift(table(MOVER, stance("B1", 13, 9.6), stance("B2", 13, 10.4)), "R1", 5).course.struck.id == "B2"


def test_pieces_that_were_measured_overlapping_collide_only_if_the_mover_goes_deeper():
    assert shift(table(MOVER, stance("B1", 10 - TIP - HALF + 0.03, 10)), "R1", 2).course.struck is None
    assert shift(table(MOVER, stance("B1", 10 + BACK + HALF - 0.03, 10)), "R1", 2).course.travelled_in == 0


def test_a_hit_before_the_pale_saves_the_mover_and_voters_step_aside_for_one_that_leaves():
    assert not after(position("R1", 31, 10, 180), stance("B1", 33.7, 10))["R1"].lying
    now = after(position("R1", 31, 10, 180), bead("1", 33, 10.1))
    assert list(now) == ["1"]
    assert now["1"].centre == near(33, 10 + HALF + 0.35)


def test_a_fallen_stance_slides_off_a_bystander_which_is_no_collision():
    now = after(MOVER, stance("B1", 13, 10), stance("B2", 13 + 2 * HALF, 10))
    assert now["B1"].centre == near(13 + HALF - BACK, 10)
    assert (now["B2"].centre, now["B2"].lying) == ((13 + 2 * HALF, 10), False)


def test_a_mover_that_would_back_off_the_table_stays_on_it():
    now = after(position("R1", 0.1, 10, 180), stance("B1", 1, 10, 3))
    assert 0 <= now["R1"].x < 0.1
    assert now["R1"].y != 10


def test_a_voter_on_the_middle_of_the_path_goes_left_and_those_out_of_the_way_stay():
    now = after(MOVER, bead("1", 12, 10), bead("2", 13, 10.64), bead("3", 15.7, 10), bead("4", 8.9, 10))
    assert now["1"].centre == near(12, 10 + HALF + 0.35)
    assert [now[id].centre for id in "234"] == [(13, 10.64), (15.7, 10), (8.9, 10)]


def test_a_voter_at_the_end_of_the_path_goes_only_as_far_as_clears_the_corner():
    now = after(MOVER, bead("1", 15 + BACK + 0.21, 9.9))
    assert now["1"].centre == near(15 + BACK + 0.21, 10 - HALF - 0.28)


def test_two_voters_on_one_side_keep_their_order():
    now = after(position("R1", 10, 10, 180, 3), bead("1", 12, 10.8), bead("2", 12, 10.1))
    assert (now["2"].centre, now["1"].centre) == (near(12, 10.85), near(12, 11.55))


def test_a_voter_pinned_by_the_pale_or_a_stance_takes_the_nearest_free_spot():
    assert after(position("R1", 10, 0.8, 180), bead("1", 12, 0.6))["1"].centre == near(12, 0.8 + HALF + 0.35)
    now = after(MOVER, bead("1", 12.05, 10.3), stance("B1", 12, 11))
    assert now["B1"].centre == (12, 11)
    assert now["1"].centre == near(12 + HALF + math.sqrt(0.35**2 - (1 - 2 * HALF - 0.35) ** 2), 10 + HALF + 0.35)


def test_a_voter_under_the_fallen_piece_takes_the_shortest_way_out():
    now = after(MOVER, stance("B1", 13, 10, 3), bead("1", 13.86, 10.1))
    assert now["1"].centre == near(13 + Size.LARGE.length_in / 3 + 0.35, 10.1)


def test_what_cannot_shift_is_refused():
    with pytest.raises(Refusal, match=r"R1 is standing.*ruling 21"):
        shift(table(stance("R1", 5, 5)), "R1", 2)
    for inches in (-1, math.nan, math.inf):
        with pytest.raises(TablecamError, match="number of inches"):
            shift(table(MOVER), "R1", inches)
