import pytest

from tablecam import Change, acts
from tablecam.reading import Doubt
from tablecam.referee.following import Follower
from tablecam.referee.pour_check import check_pour
from tests.tables import bead, position, random_game, red_triangle, sit, stance, table

VOTERS = bead("1", 12, 12, "clear"), bead("2", 12.7, 12, "blue"), bead("3", 30, 30, "clear")


def seen(landscape, *pieces, removed=()):
    """What a camera makes of the table with some changes: its own ids, and a little off."""
    changed = landscape.after(Change.of(*pieces, removed=removed))
    return table(*(p.but(id=f"s{n}", x=p.x + 0.02 * (n % 3 - 1), error_in=0.05) for n, p in enumerate(changed.pieces)))


@pytest.fixture
def follower():
    follower = Follower(sit(*red_triangle(), stance("B1", 25, 5), *VOTERS))
    follower.see(seen(follower.referee.game.landscape))
    return follower


def look(follower, *pieces, removed=()):
    follower.see(seen(follower.referee.game.landscape, *pieces, removed=removed))
    return follower.findings


def test_a_new_stance_is_offered_and_leaves_nothing_to_do(follower):
    assert follower.findings == follower.chores == []
    [finding] = look(follower, stance("R9", 30, 29.41, heading=0))
    follower.referee.play(finding.act)
    assert follower.referee.game.landscape.piece("R4").y == pytest.approx(30 - 0.35 - 9 / 32, abs=1e-3)
    assert follower.findings == follower.chores == []


@pytest.mark.parametrize(
    ("piece", "act"),
    [
        (bead("1", 12, 12), acts.Sway(voter="1")),
        (bead("2", 12.7, 12, "clear"), acts.Sway(voter="2")),
        (stance("R1", 10, 10, 2), acts.CallPoll(purpose="strengthen", pyramid="R1")),
        (position("B1", 25, 5, 40), acts.CallPoll(purpose="topple", pyramid="B1")),
    ],
)
def test_an_act_that_is_made_on_the_table_is_recognised(follower, piece, act):
    assert [finding.act for finding in look(follower, piece)] == [act]


@pytest.mark.parametrize(
    ("piece", "words", "ruling"),
    [
        (stance("B7", 3, 3), "There is a new small blue stance at (3.0, 3.0). It is Red's turn.", 4),
        (
            stance("R7", 3, 3, 3),
            "There is a new large red stance at (3.0, 3.0). A new stance is small, and stands.",
            16,
        ),
        (bead("3", 30, 30), "Voter 3 is recorded as a clear bead, and is a red bead. Voter 3 is not inside", 12),
        (bead("3", 30, 30.6, "clear"), "Voter 3 is 0.6 in from its place.", 27),
    ],
)
def test_anything_else_is_described_exactly(follower, piece, words, ruling):
    [finding] = look(follower, piece)
    assert (finding.words[: len(words)], finding.ruling, finding.act) == (words, ruling, None)


def test_a_quarter_inch_is_not_out_of_place(follower):
    assert not look(follower, bead("3", 30, 30.24, "clear"))


def test_swaps_are_ticked_off_one_by_one_and_an_undo_asks_for_them_back(follower):
    referee, before = follower.referee, follower.referee.game.landscape
    referee.play(acts.Sway(voter="1")), referee.play(acts.Sway(voter="2", die=1))
    assert [chore.task for chore in follower.chores] == ["Swap voter 1 for a red bead", "Swap voter 2 for a clear bead"]
    follower.see(seen(before, bead("1", 12, 12.2)))
    assert ([chore.piece.id for chore in follower.chores], follower.findings) == (["2"], [])
    referee.undo(), referee.undo()
    assert ([chore.task for chore in follower.chores], follower.findings) == (["Swap voter 1 for a clear bead"], [])


def test_a_shift_is_recognised_and_guided_with_a_hand_near_until_it_is_close_enough():
    follower = Follower(sit(position("R1", 10, 10, 180), *VOTERS, backpedalling={"R1": 4}))
    [finding] = look(follower, position("R1", 13.5, 10.3, 200))
    follower.referee.play(finding.act)
    assert follower.chores[0].advice() == "0.52 in right, 0.30 in towards you, turn 20° clockwise"
    assert follower.chores[0].advice(0, metric=True).startswith("0.8 cm right, 1.3 cm away")
    follower.glimpse([position("R8", 14, 10.14, 185), VOTERS[0]])
    assert follower.chores[0].advice() == "0.14 in towards you"
    follower.glimpse([position("R8", 14, 10.1, 189)])
    assert (follower.chores[0].advice(), follower.findings) == ("In place", [])
    assert not look(follower, position("R1", 14, 10.1, 189))
    assert not follower.chores


def test_a_piece_that_will_do_is_left_in_peace_until_it_moves_again():
    follower = Follower(sit(position("R1", 10, 10, 180), *VOTERS, backpedalling={"R1": 4}))
    follower.referee.play(acts.Shift(pyramid="R1"))
    look(follower, position("R1", 14, 10.5, 180))
    follower.will_do(follower.chores)
    assert not look(follower, position("R1", 14, 10.55, 180))
    assert look(follower, position("R1", 14, 11.5, 180))


def test_a_piece_beyond_the_pale_is_to_be_taken_off():
    follower = Follower(sit(position("R1", 33, 10, 180), *VOTERS, backpedalling={"R1": 4}))
    look(follower)
    follower.referee.play(acts.Shift(pyramid="R1"))
    assert ([chore.task for chore in follower.chores], follower.findings) == (
        ["Take the small red position off the table"],
        [],
    )
    assert not look(follower)
    assert not follower.chores


def test_put_it_back_accept_the_table_and_misread(follower):
    record = follower.referee.game.landscape
    odd = bead("3", 30, 31, "clear"), stance("B7", 3, 3), bead("2", 12.7, 12.1, "red"), bead("9", 20, 30, "clear")
    findings = {finding.pair.piece.centre[1]: finding for finding in look(follower, *odd, removed=["B1"])}
    assert findings[5].words == "B1 is 22.1 in from its place."
    follower.put_back([findings.pop(5)])
    follower.accept_table([findings[12]])
    assert follower.referee.game.landscape.piece("2") == bead("2", 12.7, 12, "red")
    [nudged, phantom] = follower.findings
    assert follower.misread([phantom]).removed == (phantom.pair.seen.id,)
    follower.put_back([nudged])
    assert ([chore.task for chore in follower.chores], follower.findings) == (
        ["Move B1 to its mark", "Move voter 3 to its mark"],
        [],
    )
    follower.see(seen(record, *odd[2:]))
    assert follower.chores == follower.findings == []


def test_an_adjourned_game_is_rebuilt_piece_by_piece():
    follower = Follower(random_game(2, 80))
    record = follower.referee.game.landscape
    follower.see(table())
    follower.put_back(follower.findings)
    for laid in range(1, len(record.pieces) + 1):
        follower.see(seen(table(*record.pieces[:laid])))
        assert (len(follower.chores), follower.findings) == (len(record.pieces) - laid, [])


def test_a_faithful_table_raises_nothing_in_a_whole_game():
    history = random_game(3, 200).history
    follower = Follower(random_game(3, 1))
    for entry in history.entries[1:]:
        follower.referee.history.add(entry)
        assert not follower.findings
        follower.see(seen(history.after(entry).landscape))
        assert follower.chores == follower.findings == []


def test_a_short_pour_points_at_its_clumps():
    lone = [bead(f"a{n}", 1 + 2 * (n % 11), 20 + 2 * (n // 11), "clear") for n in range(33)]
    clumps = [bead(f"c{n}", x, 5, "clear") for n, x in enumerate([5, 5.7, 20, 20.7, 21.4])]
    check = check_pour(table(*lone, *clumps), 2)
    assert check.words == "38 of 40 voters; check these 2 clumps."
    assert [round(x, 2) for x, _ in check.spots] == [20.7, 5.35]
    whole = table(*lone, *clumps, bead("x", 9, 9), bead("y", 12, 12))
    assert check_pour(whole, 2).words == "40 of 40 voters."
    assert (
        check_pour(whole.model_copy(update={"doubts": (Doubt(x=1, y=1),)}), 2).words
        == "40 of 40 voters; check this spot."
    )


def test_a_piece_from_beyond_the_pale_is_seen_standing_again():
    follower = Follower(sit(position("R1", 33, 10, 180), *VOTERS, backpedalling={"R1": 4}))
    follower.referee.play(acts.Shift(pyramid="R1"))
    [finding] = look(follower, stance("R9", 15, 15))
    assert (type(finding.act), follower.chores) == (acts.TakeStance, [])


def test_a_piece_that_the_camera_only_doubts_is_not_missing(follower):
    without = seen(follower.referee.game.landscape, removed=["3"])
    follower.see(without.model_copy(update={"doubts": (Doubt(x=30.1, y=30),)}))
    assert not follower.findings
    follower.see(without)
    assert [finding.words for finding in follower.findings] == ["Voter 3, a clear bead, is missing."]
