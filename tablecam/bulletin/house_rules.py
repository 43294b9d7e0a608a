"""The terms on which a game was played, in words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tablecam.bulletin.chronicle import Turn
from tablecam.game import events
from tablecam.game.terms import HouseRules
from tablecam.grammar import counted
from tablecam.lengths import short_length
from tablecam_calibration.pale import Shape


class Term(NamedTuple):
    name: str
    setting: str
    unusual: bool = False


def _is_unentered(event: events.Event) -> bool:
    return isinstance(event, events.PollUnentered) or (
        isinstance(event, events.Swayed | events.Passed) and not event.entered
    )


def _dice(start: events.Started, turns: Sequence[Turn]) -> str:
    ways = {True: "by hand", False: "by the referee"}
    words = f"Rolled {ways[start.real_dice]}"
    for turn in turns:
        for line in turn.lines:
            if isinstance(line.event, events.DiceSwitched):
                words += f", then {ways[line.event.real]} from turn {turn.number}"
    unentered = sum(any(_is_unentered(line.event) for line in turn.lines) for turn in turns)
    return f"{words}. In {counted(unentered, 'turn')} they were not entered." if unentered else words


def _table(start: events.Started) -> str:
    table = start.landscape.table
    width, depth = short_length(table.width, places=1), short_length(table.depth, places=1)
    size = f"Round, {width} across" if table.shape is Shape.ROUND else f"{width} by {depth}"
    if start.drawn_table:
        return f"{size}, drawn on the screen"
    return f"{size} (assumed)" if table.assumed else size


def terms(start: events.Started, turns: Sequence[Turn]) -> Iterator[Term]:
    house, usual = start.house, HouseRules()
    stock = house.pyramids_of_each_size
    yield Term("Platform", f"{counted(stock, 'pyramid')} of each size", stock != usual.pyramids_of_each_size)
    opinion = "rolls less than its distance, as printed" if house.polls_as_printed else "rolls more than its distance"
    yield Term("Polls", f"A voter has an opinion if it {opinion}", house.polls_as_printed != usual.polls_as_printed)
    limit = f"Most voters wins after {counted(house.round_limit, 'round')}" if house.round_limit else "None"
    yield Term("Round limit", limit, house.round_limit != usual.round_limit)
    yield Term("Dice", _dice(start, turns))
    yield Term("Table", _table(start))
    if start.practice:
        yield Term("Practice", "This game counts in no standings")
