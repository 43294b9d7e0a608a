import pytest

from tablecam import Colour, HouseRules, Pyramid, acts, simulate
from tablecam.bulletin.chronicle import chronicle
from tablecam.bulletin.headlines import headline, standfirst
from tablecam.bulletin.race import chart
from tablecam.bulletin.replay import spans
from tablecam.bulletin.turning_points import turning_points
from tests.tablecam.bulletin.scenes import BLUE, NAMES, RED, eventful, race


def frames(history):
    return [history.before(history.entries[0]), *(turn.game for turn in chronicle(history) if turn.lines)]


@pytest.mark.parametrize(
    ("scores", "wanted"),
    [
        ([], "The voters await a first move"),
        ([(0, 0)], "No voter has committed as play adjourns"),
        ([(3, 3)], "North and East are level as play adjourns"),
        ([(3, 7)], "East leads by 4 as play adjourns"),
        ([(19, 7)], "North is 1 voter from power as play adjourns"),
        ([(2, 9), (20, 9)], "North comes from 7 voters behind to win"),
        ([(17, 18), (18, 20)], "East edges out North, 20 to 18"),
        ([(20, 10)], "North wins by a landslide"),
        ([(13, 12), (20, 12)], "North sweeps to power with 7 voters in one turn"),
        ([(11, 12), (18, 12), (20, 12)], "North beats East, 20 to 12"),
        ([(18, 12), (20, 12)], "North wins without once trailing"),
    ],
)
def test_the_headline_follows_the_race(scores, wanted):
    assert headline(frames(race(*scores).history)) == wanted


@pytest.mark.parametrize(
    ("scores", "acted", "wanted"),
    [
        ([(5, 1)], [acts.AgreeDraw()], "Rivals agree a draw in round 1"),
        ([(5, 1)], [acts.Concede(colour=RED)], "East takes power as North concedes"),
        ([(5, 1)], [acts.Pass()], "North is ahead when time runs out"),
        ([(5, 5)], [acts.Pass()], "North and East share power"),
    ],
)
def test_the_headline_of_each_other_ending(scores, acted, wanted):
    referee = race(*scores, house=HouseRules(round_limit=1))
    referee.play(*acted)
    assert headline(frames(referee.history)) == wanted


def test_drawing_level_is_no_change_of_lead():
    referee = race((1, 0), (1, 1), (2, 1), (2, 3))
    assert standfirst(frames(referee.history), referee.game) == (
        "Adjourned in round 3. North is to play. The lead changed hands once in 4 turns. Still uncommitted: 35 voters."
    )


def test_turning_points_of_a_race():
    history = race((1, 0), (1, 2), (9, 2), (9, 10), (15, 10), (15, 10), (20, 10)).history
    assert [(point.turn.number, point.text) for point in turning_points(chronicle(history), frames(history)[0])] == [
        (1, "North is the first to win support: 1 voter."),
        (3, "North gains 8 voters in one turn."),
        (5, "North takes the lead from East with 15."),
        (7, "North gains 5 voters to reach 20."),
    ]


def test_no_earlier_turn_claims_a_record_that_the_finish_holds():
    history = race((1, 0), (1, 5), (20, 5)).history
    titles = [point.title for point in turning_points(chronicle(history), frames(history)[0])]
    assert titles == ["First voters", "The finish"]


def test_a_toppling_is_a_turning_point(store):
    history = eventful(store).history
    [point] = turning_points(chronicle(history), frames(history)[0])
    assert (point.turn.number, point.title) == (3, "Hardest fall")


def test_the_chart_runs_from_none_at_the_foot_to_twenty_at_the_top():
    drawn = chart(frames(race((5, 0), (5, 0), (10, 1), (20, 1)).history))
    assert drawn.lines[RED] == "M0.0 100.0H0.0L25.0 75.0H50.0L75.0 50.0H75.0L100.0 0.0H100.0"
    assert (drawn.badges, drawn.rounds) == ({RED: 0, BLUE: 95}, {1: 25, 2: 75})


def test_level_players_badges_do_not_hide_each_other():
    assert sorted(chart(frames(race((0, 0)).history)).badges.values()) == [92, 100]


def test_every_frame_of_the_replay_shows_that_turns_pieces():
    games = frames(simulate(NAMES, seed=1))
    drawn = spans(games)
    for number, game in enumerate(games):
        shown = [s.mark for s in drawn if s.first <= number <= s.last and s.mark.layer in ("bead", "pyramid")]
        assert len(shown) == len(game.landscape.pieces)
        for piece in game.landscape.pieces:
            [mark] = [mark for mark in shown if mark.text == f"{piece.id}: {piece.description}"]
            x, y, *_ = piece.tip if isinstance(piece, Pyramid) else piece.centre
            assert mark.points[0] == pytest.approx((x, 34 - y), abs=0.006)


def test_a_camp_shows_until_its_cornerstone_falls(store):
    [camp] = [span for span in spans(frames(eventful(store).history)) if span.mark.layer == "camp"]
    assert (camp.first, camp.last, camp.mark.colour) == (0, 2, Colour.RED)
    assert set(camp.mark.points) == {(5, 19), (15, 19), (10, 9)}
