"""The flow beside a real table, with the camera's sights made up."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from tablecam import Change, Referee, pour
from tablecam.flow import acts
from tablecam.flow.acts import NotTheirs, Stale
from tablecam.flow.blocks import Dice, words_in
from tablecam.flow.game_flow import GameFlow
from tablecam.flow.viewers import seated
from tablecam.game.acts import Correct, Declare, Pass, Sway, TakeStance
from tablecam.overlay import Label, Wash
from tablecam.reading import Covered
from tablecam.vision.photo import Photo
from tablecam.watching.sight import View
from tests.seats import AT_ONCE, Screen, flow_of, sight_of
from tests.tables import bead, position, red_triangle, stance, table

VOTERS = bead("1", 12, 12, "clear"), bead("2", 14, 12, "blue"), bead("3", 12, 15, "clear"), bead("4", 30, 30, "clear")
WEAK_TRIANGLE = stance("R1", 10, 10), stance("R2", 20, 10, 2), stance("R3", 10, 20, 2)


class Watched(Screen):
    """The host's screen, and a table on which `sees` makes changes."""

    def __init__(self, *pieces, live=True, real_dice=True, **options):
        super().__init__(flow_of(*pieces, drawn_table=False, real_dice=real_dice, **options))
        self.table, self.told = table(*pieces), []
        self.flow.attach_camera(self.told.append, live)
        self.sees()

    def sees(self, *changed, removed=(), **more):
        self.table = self.table.after(Change.of(*changed, removed=removed))
        self.flow.see(sight_of(*self.table.pieces, **more))

    @property
    def events(self):
        return [event for entry in self.flow.referee.history.standing[1:] for event in entry.events]

    def piece(self, id):
        return self.flow.game.landscape.piece(id)

    def numbered(self):
        spots = {shape.at[:2] for shape in self.view.map.over if isinstance(shape, Label) and shape.minor}
        return {each.id for each in self.flow.game.landscape.beads if each.centre in spots}


def test_a_stance_that_is_put_down_is_taken_with_a_chime_and_can_be_undone():
    host = Watched(*VOTERS)
    host.sees(stance("R9", 10, 20, heading=20))
    assert (host.taps, host.piece("R1").centre, host.flow.game.active) == (0, (10, 20), "blue")
    assert (host.view.chimes, host.topics) == (1, ["taken"])
    host.take(acts.Undo)
    host.sees()
    assert (host.flow.game.active, host.view.chimes, host.topics) == ("red", 1, ["chores"])


def test_a_doubtful_stance_is_offered_and_never_taken_or_given_free():
    host = Watched(*VOTERS)
    host.sees(stance("R9", 25, 25, sure=False))
    assert (host.events, host.offered(acts.Resolve, answer="accept")) == ([], [])
    host.take(TakeStance)
    assert (host.piece("R1").centre, host.flow.game.active) == ((25, 25), "blue")


def test_a_toppled_piece_that_is_laid_down_is_aimed():
    host = Watched(stance("B1", 10, 10), bead("1", 9, 10), bead("2", 10, 9))
    host.poll("topple", "B1")
    for voter in "12":
        host.take(acts.SetFace, voter=voter, face=6)
    host.take(Declare)
    taps = host.taps
    host.sees(position("B1", 10, 10, 225))
    assert (host.taps, host.piece("B1").heading, host.topics) == (taps, pytest.approx(225), ["taken"])


def test_three_beads_swapped_after_real_dice_are_one_question():
    host = Watched(*WEAK_TRIANGLE, *VOTERS)
    host.sees(bead("1", 12, 12), bead("2", 14, 12, "clear"), bead("3", 12, 15))
    assert (host.topics, len(host.offered(acts.TakeMove)), host.events) == (["move"], 2, [])
    assert host.numbered() >= {"1", "2", "3"}
    host.take(acts.TakeMove, answer=0)
    assert [(event.kind, event.entered) for event in host.events] == [("swayed", False)] * 3
    assert (host.taps, host.topics) == (1, [])


def test_a_question_is_its_players_to_answer_and_lapses_when_the_table_changes():
    host = Watched(*WEAK_TRIANGLE, *VOTERS)
    host.sees(bead("1", 12, 12))
    [yes] = host.offered(acts.TakeMove, answer=0)
    with pytest.raises(NotTheirs):
        Screen(host.flow, seated("blue")).send(yes)
    host.sees(bead("3", 12, 15))
    with pytest.raises(Stale):
        host.send(yes)
    Screen(host.flow, seated("red")).take(acts.TakeMove, answer=None)
    assert (host.topics, host.events) == (["finding"] * 2, [])


@pytest.mark.parametrize(("slid_to", "topics"), [((14.05, 10), ["taken"]), ((13.4, 10.1), ["taken", "chores"])])
def test_a_position_that_is_slid_has_shifted_and_is_guided_only_if_it_is_off(slid_to, topics):
    host = Watched(position("R1", 10, 10, 180), VOTERS[3], backpedalling={"R1": 4})
    host.sees(position("R1", *slid_to, 180))
    assert (host.taps, host.piece("R1").centre, host.topics) == (0, pytest.approx((14, 10)), topics)


def test_a_larger_piece_swapped_in_is_one_question():
    host = Watched(stance("R1", 10, 10), bead("1", 9, 10))
    host.sees(stance("R1", 10, 10, 2))
    host.take(acts.TakeMove, answer=0)
    assert (host.taps, host.events[0].kind, host.piece("R1").size) == (1, "poll_unentered", 2)


def test_an_illegal_move_is_named_with_its_ruling_and_can_be_put_back():
    host = Watched(*VOTERS)
    host.sees(stance("R9", 25, 25, 3))
    assert (host.events, [act.number for act in host.offered(acts.ShowSheet, sheet="ruling")]) == ([], [16])
    host.take(acts.Resolve, answer="put_back")
    assert host.topics == ["chores"]
    host.sees(removed=["R9"])
    assert host.topics == []


def test_a_move_out_of_turn_is_named_with_its_ruling_and_put_back_in_one_tap():
    host = Watched(*red_triangle(), *VOTERS)
    host.sees(stance("B9", 25, 25))
    assert (host.events, [act.number for act in host.offered(acts.ShowSheet, sheet="ruling")]) == ([], [4])
    host.take(acts.TakeMove, answer=None)
    assert (host.events, host.topics) == ([], ["chores"])


def test_a_nudged_voter_is_marked_and_can_be_accepted():
    host = Watched(*VOTERS)
    host.sees(bead("4", 30, 31, "clear"))
    assert host.numbered() == {"4"}
    host.take(acts.Resolve, answer="accept")
    assert (host.piece("4").centre, host.flow.game.turn) == ((30, 31), 1)


def test_a_hand_is_guided_to_the_mark():
    host, off_in = Watched(position("R1", 10, 10, 180), VOTERS[3], backpedalling={"R1": 4}), []
    host.take(acts.ShiftAll)
    for x in (12, 13.5, 13.95):
        host.sees(view=View.HAND, glimpsed=(position("R5", x, 10, 180),))
        off_in.append(host.view.off_mark_in)
    assert (off_in, host.view.map.loupe.at) == (pytest.approx([2, 0.5, 0]), pytest.approx((14, 10)))
    host.sees(position("R1", 14, 10, 180))
    assert (host.view.off_mark_in, host.view.map.loupe, host.topics) == (None, None, [])


def test_a_sight_that_changes_nothing_is_not_announced():
    host, changes = Watched(*VOTERS), []
    host.flow.subscribe(lambda: changes.append(1))
    host.sees(time_s=5)
    assert changes == []
    host.sees(view=View.DARK)
    assert changes == [1]


def test_a_wrong_photo_is_one_card_and_can_be_discarded():
    ours, theirs = (pour(4, rng=Random(seed)).pieces for seed in (1, 2))
    host = Watched(*ours, live=False)
    wrong = sight_of(*theirs, by_hand=True, photo=Photo(np.zeros((9, 9, 3), np.uint8)))
    host.flow.see(wrong)
    assert (host.topics, host.view.map.over) == (["differences"], ())
    host.take(acts.DiscardPhoto)
    host.flow.see(replace(wrong, message="Something is amiss in this photo."))
    assert "amiss" not in words_in(host.view.body)
    host.flow.see(replace(wrong, view=View.NO_TABLE))
    assert (host.topics, host.view.map.photo_stands, host.events) == ([], False, [])
    host.sees(stance("R1", 0.5, 0.5), by_hand=True)
    assert (host.view.map.photo_stands, host.flow.game.turn) == (True, 2)


def test_the_pieces_are_put_away_in_peace_once_the_game_is_over():
    host = Watched(*red_triangle(), *VOTERS)
    host.send(acts.game_acts.AgreeDraw())
    host.sees(removed=["R1", "1"])
    assert (host.topics, host.view.map.over) == ([], ())


def test_an_empty_table_is_offered_a_rebuild():
    host = Watched(*red_triangle(), *VOTERS)
    host.sees(removed=[piece.id for piece in host.table.pieces])
    host.take(acts.Resolve, answer="put_back")
    assert len(host.offered(acts.Tick)[-1].pieces) == 7


@pytest.mark.parametrize(("hidden", "says_so"), [("2", True), ("R1", True), ("4", False)])
def test_a_ruling_that_a_hidden_piece_could_change_says_so(hidden, says_so):
    host = Watched(stance("R1", 10, 10), *VOTERS)
    host.sees(view=View.HAND, hidden=frozenset([hidden]))
    assert "hidden" not in host.topics
    host.touch("R1")
    assert ("hidden" in host.topics) == says_so
    host.take(acts.game_acts.CallPoll, purpose="topple")
    assert ("hidden" in host.topics) == says_so
    host.sees()
    assert "hidden" not in host.topics


def test_a_position_that_a_hand_is_still_sliding_is_not_called_missing():
    host = Watched(position("R5", 22, 10, 180), *VOTERS, backpedalling={"R5": 5})
    before = host.topics
    host.sees(removed=["R5"], view=View.HAND)
    assert (host.topics, host.events) == (before, [])
    host.sees(position("R5", 27, 10, 180))
    assert host.piece("R5").x == 27


def test_a_piece_is_missing_once_the_hand_has_gone_and_stays_so_when_another_comes():
    host = Watched(stance("R1", 10, 10), *VOTERS)
    host.sees(removed=["R1"], view=View.HAND)
    assert not host.offered(acts.Resolve)
    for view in (View.CLEAR, View.HAND):
        host.sees(view=view)
        assert host.offered(acts.Resolve)


def dimmed(host):
    middles = [np.mean(shape.points, 0)[:2] for shape in host.view.map.over if isinstance(shape, Wash)]
    return {each.id for each in host.flow.game.landscape.pieces if any(np.allclose(each.centre, at) for at in middles)}


def test_hidden_pieces_are_marked_whether_remembered_or_never_seen():
    host = Watched(stance("R1", 10, 10), *VOTERS)
    host.sees(view=View.HAND, hidden=frozenset(["R1", "2"]))
    assert dimmed(host) == {"R1", "2"}
    sight = sight_of(*host.table.after(Change(removed=["4"])).pieces)
    arm = Covered(outline=((28, 28), (34, 28), (34, 34), (28, 34)))
    host.flow.see(replace(sight, reading=sight.reading.model_copy(update={"covered": (arm,)})))
    assert (dimmed(host), host.topics) == ({"4"}, [])
    assert any(isinstance(shape, Label) and shape.text == "covered" for shape in host.view.map.over)
    host.sees()
    assert dimmed(host) == set()


def test_a_warning_about_the_view_is_shown_until_it_is_read_whatever_its_figures(store):
    def warned(host, *warnings):
        sight = sight_of(*VOTERS)
        host.flow.see(replace(sight, reading=sight.reading.model_copy(update={"warnings": warnings})))
        return [act.warnings for act in host.offered(acts.Acknowledge)]

    host = Watched(*VOTERS, store=store)
    assert warned(host, "It is about 30.2 in.") == [("It is about 30.2 in.",)]
    host.take(acts.Acknowledge)
    host.flow.close()
    resumed = Screen(GameFlow(Referee.resume(store)))
    assert warned(resumed, "It is about 29 in.", "It is dark.") == [("It is dark.",)]


def test_corrections_are_never_beside_the_faces_of_a_die():
    host = Watched(*WEAK_TRIANGLE, *VOTERS)
    host.touch("1")
    assert (len(host.offered(Sway)), host.offered(Correct)) == (6, [])
    host.take(acts.ShowPiece, correcting=True)
    assert host.offered(Correct)
    assert not any(isinstance(block, Dice) for block in host.blocks)


def test_a_piece_is_fixed_added_or_removed_in_two_taps_and_the_camera_is_told():
    host = Watched(*red_triangle(), *VOTERS)
    told = len(host.told)
    for at, wanted in (("4", "blue bead"), ("R1", "large red stance"), ("R2", None), ((25, 5), "clear bead")):
        host.touch(at)
        fixes = {next((p.description for p in act.change.pieces), None): act for act in host.offered(Correct)}
        host.send(fixes[wanted])
    now = {piece.id: piece.description for piece in host.flow.game.landscape.pieces}
    assert (now["4"], now["R1"], "R2" in now, now["5"]) == ("blue bead", "large red stance", False, "clear bead")
    assert (host.taps, host.topics, len(host.told) - told) == (8, [], 4)


def test_a_doubtful_piece_is_asked_about_until_it_is_confirmed():
    host = Watched(bead("1", 12, 12, "clear", sure=False))
    assert (host.topics, host.numbered()) == (["doubt"], {"1"})
    host.take(Correct)
    assert host.topics == []


def test_chores_survive_a_restart_and_with_no_camera_end_at_the_next_action(store):
    flow = flow_of(*red_triangle(), *VOTERS, drawn_table=False, store=store)
    Screen(flow).touch("1")
    flow.close()
    host = Screen(GameFlow(Referee.resume(store), AT_ONCE))
    host.take(Pass)
    assert host.offered(acts.Tick) == [acts.Tick(pieces=("1",))]
    host.take(Pass)
    host.flow.close()
    assert host.offered(acts.Tick) == Screen(GameFlow(Referee.resume(store))).offered(acts.Tick) == []
