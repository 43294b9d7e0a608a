import csv
import io

import pytest

from tablecam import HouseRules, acts
from tablecam.bulletin.standings import Table, as_csv, standings
from tests.tablecam.bulletin.scenes import BLUE, GREEN, RED, begin, eventful, hand_over, play, poll, race


def rows(store, title):
    [table] = [table for table in standings(store) if table.title == title]
    assert all(len(row) == len(table.headings) for row in table.rows)
    return table.rows


def test_an_empty_store_has_empty_tables(store):
    assert [table.rows for table in standings(store)] == [[]] * 5


def test_wins_by_player_seat_and_colour(store):
    race((3, 20), store=store)
    race((2, 2), (2, 2), store=store, house=HouseRules(round_limit=1))
    race(store=store).play(acts.AgreeDraw())
    begin(store, names=("EAST", "north", "South"))
    assert rows(store, "Wins by player") == [
        ("East", 4, 1, 1, 1, 0, 1, 0),
        ("North", 4, 0, 1, 1, 1, 1, 0),
        ("South", 1, 0, 0, 0, 0, 1, 0),
    ]
    assert rows(store, "Wins by seat")[:3] == [
        ("First of 2", 3, 0, 1, 1, 1, 0),
        ("Second of 2", 3, 1, 1, 1, 0, 0),
        ("First of 3", 1, 0, 0, 0, 0, 1),
    ]
    assert [row[:3] for row in rows(store, "Wins by colour")] == [("Red", 4, 0), ("Green", 1, 0), ("Blue", 4, 1)]


def test_an_accent_is_one_name_however_it_was_typed(store):
    begin(store, names=("Zoë", "East", "South"))
    begin(store, names=("ZOE\N{COMBINING DIAERESIS}", "East", "South"))
    assert [row[:2] for row in rows(store, "Wins by player")] == [("East", 2), ("South", 2), ("Zoë", 2)]


def test_deals_and_votes(store):
    eventful(store)
    assert rows(store, "Deals") == [("East and South", 1, 1, 0, 0), ("North and South", 1, 0, 0, 1)]
    assert rows(store, "Who voted with whom") == [
        ("East and South", 2, 2, 0),
        ("East and North", 1, 0, 1),
        ("North and South", 1, 0, 1),
    ]


def test_neutral_votes_and_undone_play_do_not_count(store):
    referee = begin(store)
    poll(referee, "for", "neutral", None)
    poll(referee, "for", "for", "for")
    referee.undo()
    hand_over(referee, BLUE, "West")
    referee.undo()
    won = race((20, 0), store=store)
    won.undo()
    assert rows(store, "Who voted with whom") == []
    assert [row[:3] for row in rows(store, "Wins by player")] == [("East", 2, 0), ("North", 2, 0), ("South", 1, 0)]


def test_a_seat_that_changes_hands_counts_for_each_holder_in_turn(store):
    referee = begin(store)
    poll(referee, "for", "for", None)
    hand_over(referee, BLUE, "West")
    poll(referee, "for", "against", None)
    referee.mark_deal(referee.note_deal([RED, BLUE], "Noted late.", turn=1).number, kept=False)
    play(referee, acts.Concede(colour=RED), acts.Concede(colour=GREEN))
    assert rows(store, "Who voted with whom") == [("East and North", 1, 1, 0), ("North and West", 1, 0, 1)]
    assert rows(store, "Deals") == [("East and North", 1, 0, 1, 0)]
    assert rows(store, "Wins by player")[:2] == [("West", 1, 1, 0, 0, 0, 0, 0), ("East", 1, 0, 0, 0, 0, 0, 1)]


def test_the_standby_is_not_the_person_whose_name_it_keeps(store):
    hand_over(begin(store), BLUE, "East", standby=True)
    assert [row[0] for row in rows(store, "Wins by player")] == ["East", "East (stand-by)", "North", "South"]


def written(name):
    text = as_csv([Table("Wins", ("Player", "Games"), [(name, 3)])]).encode()
    assert text.startswith(b"\xef\xbb\xbf")
    title, headings, row, gap = csv.reader(io.StringIO(text.decode("utf-8-sig")), quoting=csv.QUOTE_NONNUMERIC)
    assert (title, headings, row[1], gap) == (["Wins"], ["Player", "Games"], 3, [])
    return row[0]


@pytest.mark.parametrize("name", ["Zoë", "🎉", "<script>", "[b]", 'North, "the Bold"', "May", "Stand-by 1", "Truest"])
def test_plain_names_reach_the_csv_unchanged(name):
    assert written(name) == name


@pytest.mark.parametrize(
    "name", ["=1+1", "+1", "-A1", "@SUM(A1)", "\uff1d1+1", "007", "1/2", ".5", "$5", "(1)", "TRUE", "May 5", "#N/A"]
)
def test_names_that_a_spreadsheet_would_work_out_stay_text(name):
    assert written(name) == f"'{name}"
