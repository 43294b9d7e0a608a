"""The tracker on looks that are made up, so that each has one thing wrong with it."""

from dataclasses import replace

import pytest

from tablecam.landscape import Bead, Pyramid
from tablecam.reading import Doubt
from tablecam.watching.background import Difference
from tablecam.watching.tracker import Look, Tracker

PLAIN = Look(
    pieces=(),
    doubts=(),
    takes_in=lambda _: True,
    is_new=lambda _: False,
    covered=lambda _: False,
    buried=lambda _: False,
    crowded=lambda _: False,
    difference=lambda _: Difference.PLAIN,
    vacated=lambda _: True,
)


def bead(x, y=5):
    return Bead(id="?", x=x, y=y, colour="clear", error_in=0.03)


def show(tracker, pieces, **look):
    """Two looks, as the monitor gives. Says whether they were news."""
    for _ in range(2):
        tracker.update(replace(PLAIN, pieces=pieces, **look), "")
    return tracker.confirm(frozenset())


def places(tracker):
    return {piece.id: piece.x for piece in tracker.pieces}


def watching(pieces):
    show(tracker := Tracker(), pieces, is_new=lambda _: True)
    return tracker


def test_a_covered_voter_keeps_its_place():
    tracker = watching([bead(5)])
    assert not show(tracker, [], covered=lambda _: True)
    assert places(tracker) == {"1": 5}
    assert show(tracker, [])
    assert places(tracker) == {}


def test_beside_a_hand_a_pyramid_can_be_seen_to_have_gone_but_a_voter_cannot():
    pyramid = Pyramid(id="?", x=9, y=5, colour="red", size=2, posture="standing", error_in=0.03)
    tracker = watching([bead(5), pyramid])
    assert show(tracker, [], crowded=lambda _: True)
    assert not show(tracker, [], crowded=lambda _: True)
    assert places(tracker) == {"1": 5}
    assert show(tracker, [])
    assert places(tracker) == {}


@pytest.mark.parametrize(("beside_a_hand", "left"), [(True, {"1": 5}), (False, {})])
def test_a_new_view_denies_a_bead_only_where_no_fingertip_can_be(beside_a_hand, left):
    tracker = watching([bead(5)])
    unclear = {"is_new": lambda _: True, "vacated": lambda _: False, "difference": lambda _: Difference.AMBIGUOUS}
    for _ in range(2):
        show(tracker, [], crowded=lambda _: beside_a_hand, **unclear)
    assert places(tracker) == left


def test_a_recorded_voter_is_a_doubt_until_it_is_found_or_its_spot_shows():
    tracker = Tracker(expected=[bead(5), bead(9)])
    show(tracker, [], crowded=lambda _: True)
    assert [doubt.x for doubt in tracker.open_doubts] == [5, 9]
    show(tracker, [bead(5)])
    assert (tracker.open_doubts, places(tracker)) == ((), {"1": 5})


def test_a_covered_spot_keeps_its_doubt():
    show(tracker := Tracker(), [], doubts=[doubt := Doubt(x=5, y=5)])
    show(tracker, [], covered=lambda _: True)
    assert tracker.open_doubts == (doubt,)
    show(tracker, [])
    assert tracker.open_doubts == ()


def test_a_doubt_moves_with_the_pieces_to_a_better_outline():
    show(tracker := Tracker(), [bead(9)], doubts=[Doubt(x=5, y=5)], is_new=lambda _: True)
    tracker.carry(lambda thing: thing.model_copy(update={"x": thing.x + 1}))
    assert (places(tracker), tracker.open_doubts) == ({"1": 10}, (Doubt(x=6, y=5),))


@pytest.mark.parametrize(
    ("raised", "difference", "looks_to_clear"),
    [(1, Difference.NONE, 1), (2, Difference.NONE, 2), (9, Difference.NONE, 4), (9, Difference.AMBIGUOUS, 1)],
)
def test_looks_vote_on_a_doubt_until_its_spot_changes(raised, difference, looks_to_clear):
    tracker = Tracker()
    for look in range(raised):
        tracker.update(replace(PLAIN, doubts=[Doubt(x=5 + look / 100, y=5)]), "")
    for _ in range(looks_to_clear):
        assert len(tracker.open_doubts) == 1
        tracker.update(replace(PLAIN, difference=lambda _: difference), "")
    assert tracker.open_doubts == ()
