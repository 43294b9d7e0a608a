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
    on_a_hand=lambda _: False,
    crowded=lambda _: False,
    difference=lambda _: Difference.PLAIN,
    swapped=lambda *_: False,
    dye=lambda bead: bead.colour,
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


def test_one_more_voter_where_little_has_changed_was_only_missed_before():
    tracker = watching([bead(5)])
    assert not show(tracker, [bead(5), bead(9)], difference=lambda _: Difference.AMBIGUOUS)
    assert places(tracker) == {"1": 5, "2": 9}


def test_a_voter_has_not_slid_while_its_old_spot_is_the_same():
    tracker = watching([bead(5)])
    assert not show(tracker, [bead(5.14)], difference=lambda at: Difference.NONE if at.x == 5 else Difference.PLAIN)
    assert show(tracker, [bead(5.14)])


def test_a_voter_does_not_arrive_on_a_hand():
    tracker = watching([bead(5)])
    assert not show(tracker, [bead(5), bead(9)], on_a_hand=lambda _: True)
    assert show(tracker, [bead(5), bead(9)])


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


def position(**fields):
    return Pyramid(
        **{"id": "?", "x": 9, "y": 5, "colour": "red", "size": 1, "posture": "lying", "error_in": 0.05} | fields
    )


UNCHANGED = {"difference": lambda _: Difference.NONE}


def test_a_bead_that_turns_up_in_an_unchanged_spot_is_never_sure_by_more_looks():
    tracker = watching([])
    for _ in range(5):
        assert not show(tracker, [bead(5)], **UNCHANGED)
    assert [piece.sure for piece in tracker.pieces] == [False]


def test_two_sure_looks_outweigh_many_that_were_in_doubt():
    standing = position(posture="standing", sure=False)
    tracker = watching([standing])
    show(tracker, [standing])
    for piece in (standing, standing, position(heading=90, sure=False), standing, standing):
        show(tracker, [piece], **UNCHANGED)
    assert not tracker.pieces[0].lying
    assert not show(tracker, [position(heading=90)], **UNCHANGED)
    assert tracker.pieces[0].lying


def test_a_plain_change_to_a_doubtful_piece_is_news_though_it_was_once_misread_as_that():
    tracker = watching([red := bead(5).but(colour="red", sure=False)])
    show(tracker, [red])
    for piece in (red, red, bead(5).but(sure=False), red, red):
        show(tracker, [piece], **UNCHANGED)
    assert tracker.pieces[0].colour == "red"
    assert show(tracker, [bead(5)])


def test_a_doubtful_heading_gives_way_to_three_looks_that_differ():
    tracker = watching([first := position(heading=0, sure=False)])
    show(tracker, [first])
    for _ in range(3):
        assert tracker.pieces[0].heading == 0
        tracker.update(replace(PLAIN, pieces=[position(heading=120, sure=False)], **UNCHANGED), "")
        assert not tracker.confirm(frozenset())
    assert tracker.pieces[0].heading == 120


@pytest.mark.parametrize(("second_deg", "heading_deg"), [(20, 15), (130, 10)])
def test_two_headings_are_averaged_only_if_they_are_alike(second_deg, heading_deg):
    tracker = Tracker()
    for piece in (position(heading=10), position(heading=second_deg, error_in=0.1)):
        tracker.update(replace(PLAIN, pieces=[piece]), "")
    tracker.confirm(frozenset())
    assert tracker.pieces[0].heading == heading_deg


@pytest.mark.parametrize(("finds", "misses_borne"), [(3, 3), (9, 9)])
def test_a_doubtful_bead_stays_until_most_looks_have_missed_it(finds, misses_borne):
    tracker, missed = Tracker(), replace(PLAIN, vacated=lambda _: False, **UNCHANGED)
    for _ in range(finds):
        tracker.update(replace(PLAIN, pieces=[bead(5).but(sure=False)]), "")
        tracker.confirm(frozenset())
    for _ in range(misses_borne + 3):
        assert len(tracker.pieces) == 1
        tracker.update(missed, "")
    assert (tracker.pieces, len(tracker.open_doubts)) == ([], 1)


@pytest.mark.parametrize(
    ("difference", "new_view", "is_news"),
    [(Difference.AMBIGUOUS, False, True), (Difference.AMBIGUOUS, True, False), (Difference.NONE, False, False)],
)
def test_three_doubtful_looks_from_the_same_place_show_a_pyramid_changed(difference, new_view, is_news):
    tracker, pieces = watching([position(heading=0)]), [position(heading=0, size=2, sure=False)]
    larger = replace(PLAIN, pieces=pieces, difference=lambda _: difference, is_new=lambda _: new_view)
    for _ in range(3):
        tracker.update(larger, "")
    assert tracker.confirm(frozenset()) is is_news


def looks(tracker, pieces, **look):
    """One look for each of `pieces`. Says whether they were news."""
    for piece in pieces:
        tracker.update(replace(PLAIN, pieces=[piece], **look), "")
    return tracker.confirm(frozenset())


def test_a_piece_has_arrived_though_the_looks_differ_on_what_it_is():
    tracker, standing = watching([]), position(posture="standing", sure=False)
    assert looks(tracker, [standing, standing, position(heading=0)])
    assert [(piece.description, piece.sure) for piece in tracker.pieces] == [("small red stance", False)]


def test_a_doubtful_pyramid_is_seen_to_be_toppled_as_readily_as_a_sure_one():
    tracker = watching([standing := position(posture="standing", sure=False)])
    show(tracker, [standing])
    assert looks(tracker, [position(heading=0, sure=False)] * 3, difference=lambda _: Difference.AMBIGUOUS)
    assert tracker.pieces[0].lying


def test_two_doubtful_looks_from_another_side_do_not_sway_a_sure_voter():
    tracker, red = watching([bead(5)]), bead(5).but(colour="red", sure=False)
    assert not looks(tracker, [red, red], is_new=lambda _: True)
    assert looks(tracker, [red], is_new=lambda _: True)


@pytest.mark.parametrize("covered", [False, True])
def test_a_doubtful_piece_becomes_sure_only_in_plain_view(covered):
    tracker = watching([doubtful := position(heading=0, sure=False)])
    show(tracker, [doubtful])
    show(tracker, [position(heading=0)], covered=lambda _: covered, **UNCHANGED)
    assert tracker.pieces[0].sure is not covered


def test_a_piece_that_is_not_found_has_not_been_shown_though_one_look_saw_bare_table():
    tracker = watching([position(heading=0)])
    for bare in (False, False, True):
        shown = tracker.update(replace(PLAIN, vacated=lambda _, bare=bare: bare), "")
    assert (tracker.confirm(frozenset()), shown) == (False, {"R1": False})


@pytest.mark.parametrize("new_view", [False, True])
def test_a_doubtful_voter_that_takes_a_new_colour_was_swayed_unless_the_view_is_new(new_view):
    tracker = watching([clear := bead(5).but(sure=False)])
    show(tracker, [clear])
    unclear = {"difference": lambda _: Difference.AMBIGUOUS, "is_new": lambda _: new_view}
    assert show(tracker, [bead(5).but(colour="yellow")], **unclear) is not new_view
    assert tracker.pieces[0].colour == "yellow"


@pytest.mark.parametrize(("difference", "spun"), [(Difference.AMBIGUOUS, False), (Difference.PLAIN, True)])
def test_a_doubtful_position_at_a_new_heading_was_spun_only_if_its_pixels_show_that(difference, spun):
    tracker = watching([first := position(heading=0, sure=False)])
    show(tracker, [first])
    assert show(tracker, [position(heading=120)], difference=lambda _: difference) is spun
    assert tracker.pieces[0].heading == 120


@pytest.mark.parametrize(
    ("was", "x", "kept"),
    [
        (bead(5), 6, True),
        (bead(5), 10, False),
        (position(x=5, heading=0), 10, True),
        (position(x=5, heading=0), 20, False),
    ],
)
def test_a_piece_that_shows_near_a_hidden_one_like_it_has_slid_out_if_such_a_piece_goes_so_far(was, x, kept):
    tracker = watching([was])
    [id] = places(tracker)
    for _ in range(2):
        tracker.update(replace(PLAIN, pieces=[was.but(x=x)], covered=lambda spot: spot.x == 5), "")
    assert tracker.confirm(frozenset([id]))
    assert (places(tracker)[id], len(tracker.pieces)) == ((x, 1) if kept else (5, 2))


def test_a_sure_piece_whose_pixels_are_the_same_can_have_crept_but_cannot_have_changed_its_kind():
    tracker = watching([bead(5)])
    assert not show(tracker, [bead(5).but(colour="red")], **UNCHANGED)
    assert tracker.pieces[0].colour == "clear"
    tracker = watching([bead(5)])
    assert show(tracker, [bead(5.3)], **UNCHANGED)
    assert places(tracker) == {"1": 5.3}


def test_a_doubtful_piece_that_has_gone_is_news_from_another_side_too():
    tracker = watching([first := position(heading=0, sure=False)])
    show(tracker, [first])
    assert show(tracker, [], difference=lambda _: Difference.AMBIGUOUS, is_new=lambda _: True)


@pytest.mark.parametrize(("camera", "is_news"), [("", False), ("another", True)])
def test_a_look_counts_no_longer_once_its_camera_sees_that_spot_move(camera, is_news):
    tracker = watching([bead(5)])
    tracker.update(PLAIN, "")
    tracker.interrupt(camera, lambda piece: piece.x == 5)
    tracker.update(PLAIN, "")
    assert tracker.confirm(frozenset()) is is_news


def test_two_sure_looks_leave_a_doubt_if_a_third_read_something_else():
    tracker, lying = watching([]), position(heading=0)
    assert looks(tracker, [position(posture="standing", sure=False), lying, lying])
    assert not tracker.pieces[0].sure


def test_a_doubtful_voter_takes_the_colour_that_most_looks_give_it():
    tracker, red = watching([clear := bead(5).but(sure=False)]), bead(5).but(colour="red", sure=False)
    show(tracker, [clear])
    for _ in range(2):
        assert tracker.pieces[0].colour == "clear"
        assert not looks(tracker, [red] * 3, **UNCHANGED)
    assert tracker.pieces[0].colour == "red"


@pytest.mark.parametrize(("buried_x", "is_news"), [(None, True), (9, False), (9.5, False)])
def test_a_sure_look_shows_a_move_through_a_false_alarm_but_not_if_either_place_is_surely_covered(buried_x, is_news):
    tracker, cover = watching([position(heading=0)]), {"covered": lambda _: True, "buried": lambda at: at.x == buried_x}
    assert show(tracker, [position(x=9.5, heading=0)], **cover) is is_news


@pytest.mark.parametrize(("later_looks_are_sure", "new_view"), [(False, False), (True, False), (False, True)])
def test_doubtful_looks_do_not_vouch_for_a_voter_whose_spot_has_plainly_changed(later_looks_are_sure, new_view):
    tracker, later = watching([bead(5)]), bead(5).but(sure=later_looks_are_sure)
    assert not looks(tracker, [bead(5).but(sure=False), later, later], is_new=lambda _: new_view)
    assert tracker.pieces[0].sure is (later_looks_are_sure or new_view)


@pytest.mark.parametrize("new_view", [False, True])
def test_a_glint_that_falls_differently_in_a_new_view_is_no_slide(new_view):
    assert show(watching([bead(5)]), [bead(5.14)], is_new=lambda _: new_view) is not new_view


@pytest.mark.parametrize(("size", "beside_a_hand", "is_news"), [(1, True, False), (1, False, True), (3, True, True)])
def test_beside_a_hand_a_pyramid_can_be_seen_to_grow_but_not_to_shrink(size, beside_a_hand, is_news):
    tracker = watching([position(posture="standing", size=2)])
    assert show(tracker, [position(posture="standing", size=size)], crowded=lambda _: beside_a_hand) is is_news
