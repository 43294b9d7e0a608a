from collections import Counter
from random import Random

import pytest

from tablecam import TablecamError, measure, take_poll
from tests.tables import bead, position, red_triangle, stance, table


class Loaded(Random):
    def __init__(self, face):
        self.face = face

    def randint(self, low, high):
        return self.face


def test_distance_runs_from_the_tip_to_the_top_of_the_bead():
    reading = table(stance("R1", 10, 10, 3), position("B1", 10, 20, 0, 3), bead("1", 13, 10), bead("2", 15, 20))
    assert measure(reading, "R1", "1").distance == pytest.approx((3**2 + 1.4**2) ** 0.5)
    assert measure(reading, "2", "b1").distance == pytest.approx(((5 - 1.82 * 2 / 3) ** 2 + 0.35**2) ** 0.5, abs=1e-3)
    assert measure(reading, "1", "2").distance == pytest.approx(104**0.5)


@pytest.mark.parametrize(("inches", "needs"), [(0.9, 1), (2.5, 3), (2.999, 3), (3, 4), (5.999, 6)])
def test_an_opinion_needs_a_die_greater_than_the_distance(inches, needs):
    reading = table(stance("R1", 10.1, 10), bead("1", 10.1 + inches, 10), bead_height=1)
    for face in range(1, 7):
        [voter] = take_poll(reading, "R1", Loaded(face)).voters
        assert (voter.needs, voter.die, voter.opinion) == (needs, face, face >= needs)


def test_only_committed_voters_in_range_are_polled_nearest_first():
    beads = bead("1", 16, 10), bead("2", 12, 10, "clear"), bead("3", 10, 15, "blue"), bead("4", 8, 10)
    assert [voter.id for voter in take_poll(table(stance("R1", 10, 10), *beads, bead_height=1), "R1").voters] == [
        "4",
        "3",
    ]


def test_only_the_cornerstones_own_camp_counts_double():
    beads = bead("in", 12, 12), bead("edge", 13, 10), bead("out", 8, 8), bead("rival", 11, 13, "blue")
    reading = table(*red_triangle(), stance("R4", 21, 21), position("R5", 12, 14, 0), stance("B1", 9, 13), *beads)

    def weights(pyramid):
        return {voter.id: voter.weight for voter in take_poll(reading, pyramid).voters}

    assert weights("R1") == {"in": 2, "edge": 2, "out": 1, "rival": 1}
    assert set(weights("R5").values()) == set(weights("B1").values()) == {1}


def test_a_rivals_camp_does_not_count_double():
    reading = table(*red_triangle(), stance("B1", 9, 13), stance("B2", 20, 13), stance("B3", 12, 5), bead("1", 12, 12))
    assert [take_poll(reading, id).voters[0].weight for id in ("R1", "B1")] == [2, 1]


def test_calls_closer_than_the_error_are_marked():
    beads = (
        bead(id, 10 + inches, 10, error_in=0.04) for id, inches in [("near", 2.96), ("plain", 3.94), ("out", 6.04)]
    )
    reading = table(stance("R1", 10, 10, error_in=0.03), *beads, bead("far", 10, 16.06, error_in=0.04), bead_height=1)
    poll = take_poll(reading, "R1", Loaded(3))
    assert [(v.close, v.opinion_close, v.error_in) for v in poll.voters] == [(True, True, 0.05), (False, False, 0.05)]
    assert [measured.between[1] for measured in poll.borderline] == ["out"]
    assert not take_poll(reading, "R1", Loaded(5)).voters[0].opinion_close


def test_a_weight_that_hangs_on_a_camps_edge_is_marked():
    beads = bead("1", 12.4, 9.98, error_in=0.03), bead("2", 12.4, 11, error_in=0.03)
    voters = take_poll(table(*red_triangle(), *beads), "R1").voters
    assert [(voter.weight, voter.weight_close, voter.close) for voter in voters] == [(1, True, True), (2, False, False)]


def test_each_voter_gets_its_own_fair_die_and_a_seed_repeats():
    reading = table(stance("R1", 10, 10), *(bead(str(n), 11, 10) for n in range(600)))
    poll = take_poll(reading, "R1", Random(5))
    assert poll == take_poll(reading, "R1", Random(5))
    faces = Counter(voter.die for voter in poll.voters)
    assert all(70 < faces[face] < 130 for face in range(1, 7))


@pytest.mark.parametrize(("id", "cause"), [("R9", "no piece R9; the pyramids are R1"), ("1", "1 is a bead")])
def test_a_wrong_id_is_explained(id, cause):
    with pytest.raises(TablecamError, match=cause):
        take_poll(table(stance("R1", 10, 10), bead("1", 3, 3)), id)
