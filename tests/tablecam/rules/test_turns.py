from itertools import product
from random import Random

import pytest

from tablecam import Change, Purpose, Referee, Refusal, Seat, TablecamError, draw_seats, pour, shift, start
from tablecam.game.acts import (
    AgreeDraw,
    Aim,
    CallPoll,
    Concede,
    Correct,
    Declare,
    EnterDice,
    HandOver,
    Pass,
    Settle,
    Shift,
    Spend,
    Sway,
    TakeStance,
)
from tablecam.game.terms import RulerCall, ThreadCall, TouchCall
from tablecam.rules.amending import thread_questions
from tablecam.rules.setting_up import pour_warning
from tablecam.rules.stances import tight_fit
from tests.tables import bead, position, red_triangle, sit, stance, table

RED, BLUE = Seat(colour="red", name="North"), Seat(colour="blue", name="South")


def refused(referee, act, ruling, words=None):
    game, entries = referee.game, len(referee.history.entries)
    with pytest.raises(Refusal, match=words) as caught:
        referee.play(act)
    assert caught.value.ruling == ruling
    assert (referee.game, len(referee.history.entries)) == (game, entries)


def poll(referee, purpose, pyramid, **votes):
    """Every voter in range rolls a 6, and each colour votes one way."""
    referee.play(CallPoll(purpose=purpose, pyramid=pyramid))
    voters = referee.game.poll.polled.voters
    referee.play(EnterDice(faces={voter.id: 6 for voter in voters}))
    referee.play(Declare(votes={voter.id: votes[voter.colour] for voter in voters}))


def reds(count):
    return [bead(f"v{n}", 1 + n, 32) for n in range(count)]


def test_seats_are_drawn_with_the_pourer_last():
    draws = [draw_seats(["A", "B", "C"], "A", Random(seed)) for seed in range(60)]
    assert {tuple(seat.name for seat in seats) for seats in draws} == {("B", "C", "A"), ("C", "B", "A")}
    assert {seats[-1].colour for seats in draws} == {"red", "yellow", "green", "blue"}


def test_a_pour_has_twenty_clear_voters_a_player_and_another_count_is_only_warned_of():
    poured = pour(3, rng=Random(1))
    assert [each.colour for each in poured.beads] == ["clear"] * 60
    assert pour_warning(poured, 3) is None
    assert pour_warning(poured, 2) == "There are 60 voters, and 2 players should have 40."
    assert Referee.begin(start(poured, [RED, BLUE])).game.step == "act"


@pytest.mark.parametrize(
    ("seats", "pieces", "words"),
    [
        ([RED], [], "two to four"),
        ([RED, RED], [], "colour of their own"),
        ([RED, Seat(colour="blue", name="NORTH")], [], "two players are called North"),
        ([RED, BLUE], [bead("1", 5, 5, "green")], "nobody plays green"),
        ([RED, BLUE], [position("R1", 5, 5, 0)], "needs its backpedalling"),
        ([RED, BLUE], [stance(f"R{n}", 2 * n + 1, 5) for n in range(6)], "only 5 small"),
        ([RED, BLUE], reds(20), "already has enough"),
    ],
)
def test_an_impossible_start_is_refused(seats, pieces, words):
    with pytest.raises(Refusal, match=words):
        start(table(*pieces), seats)


def test_shifting_comes_first_in_the_owners_order_and_a_piece_stood_up_loses_its_shift():
    pieces = position("R1", 10, 10, 180), position("R2", 12, 10, 90), position("R3", 20, 20, 0), position("B1", 5, 5, 0)
    game = sit(*pieces, backpedalling={"R1": 3, "R2": 1, "R3": 1, "B1": 1})
    refused(game, Pass(), 4, "must first shift R1, R2, R3")
    refused(game, Shift(pyramid="B1"), 21)
    game.play(Shift(pyramid="r3"))
    refused(game, Shift(pyramid="R3"), 21)
    game.play(Shift(pyramid="R1"))
    assert (game.game.step, game.game.backpedalling) == ("act", {"R3": 1, "B1": 1})
    game.play(Pass())
    assert (game.game.active, game.game.to_shift) == ("blue", ("B1",))


def test_a_piece_that_goes_beyond_the_pale_can_be_played_in_the_same_turn():
    game = sit(position("R1", 33, 10, 180), backpedalling={"R1": 2}, pyramids_of_each_size=1)
    game.play(Shift(pyramid="R1"))
    for act in TakeStance(x=5, y=5), Pass():
        game.play(act)
    refused(game, TakeStance(x=9, y=9), 3, "no small pyramid")


def test_strengthening_uses_the_owners_platform_and_returns_the_smaller_piece():
    game = sit(
        stance("B1", 10, 10), stance("R1", 20, 20), stance("R2", 25, 25, 2), bead("1", 12, 10), pyramids_of_each_size=1
    )
    refused(game, CallPoll(purpose="strengthen", pyramid="R1"), 17, "red has no medium")
    poll(game, "strengthen", "B1", red="for")
    assert game.game.platform("blue") == {1: 1, 2: 0, 3: 1}


@pytest.mark.parametrize(("size", "against", "rate"), [(1, 1, None), (1, 2, 1), (3, 3, None), (2, 4, 2)])
def test_a_stance_falls_only_below_zero(size, against, rate):
    game = sit(stance("B1", 10, 10, size), *(bead(str(n), 13, 8 + n) for n in range(against)))
    poll(game, "topple", "B1", red="against")
    if game.game.step == "aim":
        refused(game, Pass(), 18)
        game.play(Aim(travel_deg=30))
        assert game.game.landscape.piece("B1").heading == 210
    assert (game.game.backpedalling.get("B1"), game.game.active) == (rate, "blue")


def test_a_stance_hemmed_in_all_round_may_fall_any_way_and_slides_clear():
    ring = [
        stance(f"B{n}", 10 + 0.7 * x, 10 + 0.7 * y) for n, (x, y) in enumerate(product((-1, 0, 1), repeat=2)) if x or y
    ]
    game = sit(stance("R1", 10, 10), *ring, bead("1", 13, 10), bead("2", 13, 11), pyramids_of_each_size=8)
    poll(game, "topple", "R1", red="against")
    game.play(Aim(travel_deg=0))
    assert game.game.landscape.piece("R1").centre != (10, 10)
    assert not any(game.game.landscape.piece(each.id).lying for each in ring)


def test_speed_adds_the_support_and_no_support_spends_the_action():
    pieces = position("B1", 10, 10, 0), bead("1", 12, 11), bead("2", 12, 9, "blue")
    game = sit(*pieces, backpedalling={"B1": 2})
    refused(game, CallPoll(purpose="topple", pyramid="B1"), 18)
    poll(game, "alter", "B1", red="for", blue="neutral")
    game.play(Spend(on="speed"))
    assert game.game.backpedalling == {"B1": 3}
    game = sit(*pieces, backpedalling={"B1": 2})
    poll(game, "alter", "B1", red="for", blue="against")
    assert (game.game.active, game.game.backpedalling) == ("blue", {"B1": 2})


def test_real_dice_must_be_one_true_face_for_each_voter():
    game = sit(stance("R1", 10, 10), bead("1", 12, 10), bead("2", 8, 10), bead("3", 30, 30))
    game.play(CallPoll(purpose="strengthen", pyramid="R1"))
    refused(game, EnterDice(faces={"1": 3}), 7, "voter 2 needs a die")
    refused(game, EnterDice(faces={"1": 3, "2": 3, "3": 3}), 7, "voter 3 is not in this poll")
    refused(game, EnterDice(faces={"1": 3, "2": 7}), 28)
    game.play(EnterDice(faces={"1": 3, "2": 2}))
    refused(game, Declare(votes={"1": "for", "2": "for"}), 9, "voter 2 has no opinion")


def test_successes_count_over_the_whole_turn_and_it_ends_when_no_attempt_is_left():
    weak = stance("R4", 25, 25), stance("R5", 31, 25), stance("R6", 25, 31)
    voters = [bead(str(n), 11 + n, 11, "clear") for n in range(3)] + [
        bead("w", 28.5, 27, "clear"),
        bead("o", 1, 1, "clear"),
    ]
    game = sit(*red_triangle(), *weak, *voters)
    refused(game, Sway(voter="o"), 12)
    game.play(Sway(voter="0"))
    refused(game, Sway(voter="0"), 13)
    refused(game, TakeStance(x=3, y=3), 4, "only one action")
    assert {id: attempt.target for id, attempt in game.choices.sways.items()} == {"1": 5, "2": 5, "w": 4}
    for voter in "12w":
        game.play(Sway(voter=voter, die=1))
    assert (game.game.voters["red"], game.game.active) == (4, "blue")


def test_the_twentieth_voter_wins_in_the_middle_of_a_sway():
    game = sit(*red_triangle(), *reds(19), bead("1", 12, 12, "clear"), bead("2", 13, 12, "clear"))
    game.play(Sway(voter="1"))
    assert (game.game.result.ending, game.game.result.winners) == ("voters", ("red",))
    refused(game, Sway(voter="2", die=1), 5, "over")
    game.undo()
    assert game.game.step == "act"


def test_the_chance_to_win_counts_two_sways_for_a_rivals_voter():
    game = sit(*red_triangle(), *reds(18), bead("1", 12, 12, "clear"), bead("2", 13, 12, "blue"))
    assert game.choices.chance_to_win("red") == pytest.approx(5 / 6 * 4 / 6)
    assert game.choices.chance_to_win("blue") == 0


def test_a_polls_odds_are_those_of_every_roll():
    pieces = *red_triangle(), bead("1", 12, 12), bead("2", 8, 10, "blue"), bead("3", 6, 9, "blue")
    carried = 0
    for faces in product(range(1, 7), repeat=3):
        game = sit(*pieces)
        game.play(CallPoll(purpose="strengthen", pyramid="R1"))
        game.play(EnterDice(faces=dict(zip("123", faces, strict=True))))
        if game.game.poll:
            game.play(Declare(votes={id: "for" if id == "1" else "against" for id in game.game.poll.rolled.opinions}))
        carried += game.game.landscape.piece("R1").size == 2
    prospect = sit(*pieces).choices.prospect(Purpose.STRENGTHEN, pieces[0])
    assert prospect.chance == pytest.approx(carried / 216)


def test_the_round_limit_shares_a_tie():
    game = sit(
        bead("1", 5, 5),
        bead("2", 6, 6, "blue"),
        bead("3", 9, 9, "green"),
        bead("4", 7, 7, "green"),
        *reds(1),
        round_limit=2,
    )
    for _ in range(6):
        game.play(Pass())
    assert (game.game.result.ending, game.game.result.winners, game.game.round) == ("round_limit", ("red", "green"), 2)


def test_conceding_skips_a_seat_silences_its_voters_and_leaves_the_last_player_the_winner():
    game = sit(stance("R1", 10, 10), bead("1", 12, 10), bead("2", 8, 10, "green"))
    for act in (
        CallPoll(purpose="strengthen", pyramid="R1"),
        EnterDice(faces={"1": 6, "2": 6}),
        Declare(votes={"1": "for"}),
    ):
        game.play(act)
    game.play(Concede(colour="green"))
    assert (game.game.landscape.piece("R1").size, game.game.active) == (2, "blue")
    refused(game, Concede(colour="green"), 5)
    game.play(Concede(colour="blue"))
    assert (game.game.result.ending, game.game.result.winners) == ("concession", ("red",))


def test_a_draw_has_no_winner_and_the_standby_takes_a_seat_with_the_apps_dice():
    game = sit(*red_triangle(), bead("1", 12, 12, "blue"))
    game.play(HandOver(seat=Seat(colour="red", name="Stand-by", standby=True)))
    refused(game, Sway(voter="1", die=1), 28)
    while game.standby_is_next:
        game.play_for_standby()
    game.play(AgreeDraw())
    assert (game.game.result.ending, game.game.result.winners) == ("draw", ())


def test_a_ruler_call_reopens_the_poll_with_the_same_dice_and_lasts_until_a_piece_moves():
    voters = bead("1", 15.98, 10, error_in=0.05), bead("2", 9, 10), bead("3", 10, 9)
    game = sit(stance("R1", 10, 10), *voters, real_dice=False, seed=3)
    game.play(CallPoll(purpose="strengthen", pyramid="R1"))
    dice = game.game.poll.rolled.dice
    assert (list(dice), game.game.poll.polled.borderline) == (["2", "3"], ("1",))
    refused(game, Settle(call=RulerCall(pyramid="R1", voter="2", inches=2, under=False)), 26)
    game.play(Settle(call=RulerCall(pyramid="R1", voter="1", inches=6, under=True)))
    assert game.game.poll.rolled.dice.items() > dice.items()
    game.play(Correct(change=Change.of(voters[0].but(colour=BLUE.colour))))
    assert game.game.calls
    game.play(Correct(change=Change.of(voters[0].but(x=16.0))))
    assert not game.game.calls


@pytest.mark.parametrize(("y", "line", "left", "inside"), [(9.98, "12", True, True), (10.02, "21", True, False)])
def test_a_thread_overrules_the_map(y, line, left, inside):
    game = sit(*red_triangle(), bead("1", 15, y, "clear", error_in=0.05))
    assert ("1" in game.choices.sways) != inside
    assert [(call.voter, call.line) for call in thread_questions(game.game)] == [("1", ("R1", "R2"))]
    game.play(Settle(call=ThreadCall(line=(f"R{line[0]}", f"R{line[1]}"), voter="1", left=left)))
    assert ("1" in game.choices.sways) == inside
    assert not list(thread_questions(game.game))


def test_a_correction_is_checked_and_can_be_undone():
    game = sit(stance("R1", 10, 10), bead("1", 12, 10))
    before = game.game
    refused(game, Correct(change=Change.of(position("R1", 10, 10, 0))), 18)
    refused(game, Correct(change=Change.of(bead("2", 5, 5, "green"))), 2)
    with pytest.raises(TablecamError, match="off the table"):
        game.play(Correct(change=Change.of(bead("2", 50, 5))))
    game.play(Correct(change=Change.of(position("R1", 10, 10, 0), removed=["1"]), backpedalling={"R1": 2}))
    assert (game.game.landscape.beads, game.game.backpedalling, game.game.active) == ((), {"R1": 2}, "red")
    game.undo()
    assert game.game == before
    assert [entry.events[0].kind for entry in game.history.entries] == ["started", "corrected", "undone"]
    with pytest.raises(Refusal, match="nothing to undo"):
        game.undo()


def test_undone_dice_fall_again_after_a_restart(store):
    voters = [bead(str(n), 7 + n, 12) for n in range(7)]
    game = sit(stance("R1", 10, 10), *voters, real_dice=False, store=store)
    first = game.play(CallPoll(purpose="strengthen", pyramid="R1")).events[1].dice
    game.undo()
    again = Referee.resume(store)
    assert again.play(CallPoll(purpose="strengthen", pyramid="R1")).events[1].dice == first


def test_undo_takes_the_standbys_reply_with_it_and_leaves_the_press():
    game = Referee.begin(start(pour(2, rng=Random(0)), [RED, BLUE.model_copy(update={"standby": True})]))
    game.play(Pass())
    game.play_for_standby()
    game.press("red", "We were robbed.")
    game.undo()
    assert (game.game.turn, game.game.landscape.pyramids) == (1, ())
    assert [entry.number for entry in game.history.standing] == [1]


def test_swaying_does_not_end_over_a_voter_that_is_too_close_to_call():
    game = sit(*red_triangle(), bead("1", 12, 12, "clear"), bead("2", 15, 9.98, "clear", error_in=0.05))
    game.play(Sway(voter="1"))
    assert game.game.step == "sway"


def test_a_trial_settles_room_to_grow_that_is_too_close_to_call():
    game = sit(stance("R1", 10, 10), bead("1", 10.73, 10, error_in=0.05), bead("2", 8, 10))
    refused(game, CallPoll(purpose="strengthen", pyramid="R1"), 17)
    assert tight_fit(game.game, game.game.landscape.piece("R1")) == (pytest.approx(0.015), ["1"])
    refused(game, Settle(call=TouchCall(pyramid="R1", other="2", touches=False)), 26)
    game.play(Settle(call=TouchCall(pyramid="R1", other="1", touches=False)))
    poll(game, "strengthen", "R1", red="for")
    assert (game.game.landscape.piece("R1").size, game.game.calls) == (2, ())
    assert tight_fit(game.game, game.game.landscape.piece("R1")) is None


@pytest.mark.parametrize(("y", "hits"), [(10.5725, False), (10.5525, True)])
def test_a_trial_settles_a_hit_or_a_miss_that_is_too_close_to_call(y, hits):
    game = sit(position("R1", 10, 10, 180), stance("B1", 12, y, error_in=0.05), backpedalling={"R1": 4})
    [shave] = shift(game.game.landscape, "R1", 4).shaves
    assert (shave.other, shave.hits, shave.margin_in) == ("B1", hits, pytest.approx(0.01, abs=1e-4))
    game.play(Settle(call=TouchCall(pyramid="R1", other="B1", touches=not hits)))
    assert game.play(Shift(pyramid="R1")).events[0].struck == (None if hits else "B1")


def test_a_plain_hit_a_plain_miss_and_a_neighbour_left_behind_are_no_close_calls():
    pieces = (
        stance("B1", 13, 10.3, error_in=0.05),
        stance("B2", 11.5, 9.3, error_in=0.05),
        stance("B3", 9, 10, error_in=0.05),
    )
    assert shift(table(position("R1", 10, 10, 180), *pieces), "R1", 4).shaves == ()
    [shave] = shift(table(position("R1", 30.02, 10, 180, error_in=0.05)), "R1", 4).shaves
    assert str(shave) == "Too close to call: by the map it crosses the pale, by 0.020 in."


def test_the_polled_pyramid_cannot_be_removed_in_mid_poll():
    game = sit(stance("R1", 10, 10), bead("1", 12, 10))
    game.play(CallPoll(purpose="strengthen", pyramid="R1"))
    refused(game, Correct(change=Change(removed=("R1",))), 28)


def test_a_settled_hit_does_not_reach_a_position_that_has_since_been_slowed():
    game = sit(position("R1", 10, 10, 180), stance("B1", 13, 10.57, error_in=0.05), backpedalling={"R1": 4})
    game.play(Settle(call=TouchCall(pyramid="R1", other="B1", touches=True)))
    game.play(Correct(change=Change(), backpedalling={"R1": 1}))
    assert game.play(Shift(pyramid="R1")).events[0].struck is None
