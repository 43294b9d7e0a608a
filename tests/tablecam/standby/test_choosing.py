from random import Random

import pytest

from benchmarks.standby import beats_random_play
from tablecam import acts, simulate
from tablecam.standby.choosing import choose
from tablecam.standby.random_play import choose_at_random
from tests.tables import bead, position, random_game, red_triangle, sit, stance

CROWD = [bead(f"c{n}", 11 + n % 4, 11 + n // 4, "clear") for n in range(12)]


def blue_triangle():
    voters = [bead(f"w{n}", 24 + n % 4, 24 + n // 4, "clear") for n in range(12)]
    return stance("B1", 22, 22), stance("B2", 33, 22, 3), stance("B3", 22, 33, 3), *voters


def test_it_beats_random_play_from_either_seat():
    assert all(beats_random_play(seed) for seed in range(10))


def test_a_seed_repeats_and_ends_in_a_win():
    one, again = (simulate(["A", "B", "C"], 4) for _ in range(2))
    assert [entry.events for entry in one.entries] == [entry.events for entry in again.entries]
    assert one.game.voters[one.game.result.winners[0]] == 20


def test_it_takes_the_win():
    game = sit(*red_triangle(), *CROWD, *(bead(f"v{n}", 1 + n, 8) for n in range(19)), real_dice=False)
    game.play(choose(game.game))
    assert game.game.result.winners == ("red",)


def test_it_strengthens_a_cornerstone_that_its_voters_will_support():
    game = sit(
        stance("R1", 10, 10), stance("R2", 20, 10), stance("R3", 10, 20), *CROWD, bead("1", 8.5, 10), bead("2", 10, 8.5)
    )
    assert choose(game.game) == acts.CallPoll(purpose="strengthen", pyramid="R1")


def test_it_topples_the_cornerstone_of_a_rival_and_aims_it_at_another():
    game = sit(
        *red_triangle(), *blue_triangle(), *(bead(str(n), 20.5, 20.5 + n) for n in range(4)), real_dice=False, seed=1
    )
    assert game.play(choose(game.game)).events[0].model_dump(include={"purpose", "pyramid"}) == {
        "purpose": "topple",
        "pyramid": "B1",
    }
    game.play(choose(game.game))
    assert choose(game.game).travel_deg in (0, 90)


def test_it_makes_a_spare_stance_inoperative_to_run_down_a_rivals():
    spare = stance("R4", 22, 30), *(bead(str(n), 20.5, 28.5 + n) for n in range(4))
    game = sit(*red_triangle(), *blue_triangle(), *spare, pyramids_of_each_size=2)
    assert choose(game.game) == acts.CallPoll(purpose="topple", pyramid="R4")


def test_it_nuances_its_own_position_back_onto_its_feet():
    pieces = position("R1", 10, 11, 90), stance("R2", 20, 10, 3), stance("R3", 10, 20, 3), stance("R4", 30, 3)
    game = sit(
        *pieces,
        *CROWD,
        bead("1", 8.5, 11),
        bead("2", 8.5, 10),
        backpedalling={"R1": 1},
        real_dice=False,
        seed=2,
        pyramids_of_each_size=2,
    )
    made = [game.play(choose(game.game)).events[0].kind for _ in range(4)]
    assert made == ["shifted", "polled", "declared", "paced"]
    assert not game.game.landscape.piece("R1").lying


@pytest.mark.parametrize(
    ("purpose", "pyramid", "vote"),
    [
        ("strengthen", "R1", "against"),
        ("strengthen", "B1", "for"),
        ("topple", "B1", "for"),
        ("topple", "R1", "against"),
    ],
)
def test_it_votes_in_its_own_interest(purpose, pyramid, vote):
    game = sit(*red_triangle(), *blue_triangle(), *CROWD, bead("1", 8, 9, "blue"), bead("2", 20.5, 21, "blue"))
    game.play(acts.CallPoll(purpose=purpose, pyramid=pyramid))
    game.play(acts.EnterDice(faces={voter.id: 6 for voter in game.game.poll.polled.voters}))
    assert set(choose(game.game).votes.values()) == {vote}


@pytest.mark.parametrize("seed", range(3))
def test_it_can_take_over_at_any_moment(seed):
    referee, rng, steps = random_game(seed, 100, players=4), Random(seed), set()
    while len(referee.history.entries) < 180 and not referee.game.result:
        steps.add(referee.game.step)
        referee.play(choose(referee.game) if rng.random() < 0.4 else choose_at_random(referee.game, rng))
    assert len(steps) >= 4
