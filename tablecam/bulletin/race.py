"""The race to 20: each politician's voters after each turn, and the chart of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, groupby

from tablecam.game.state import Game
from tablecam.game.terms import VOTERS_TO_WIN
from tablecam.pieces import Colour

_MOST_TICKS = 8
_BADGE_PERCENT = 8
"""The height of the badge at the end of a line, as a share of the chart's."""


def ranked(game: Game) -> list[tuple[Colour, int]]:
    """Winners first and those who conceded last, and otherwise by voters."""
    voters, winners = game.voters, game.result.winners if game.result else ()
    colours = [seat.colour for seat in game.seats]
    return [(c, voters[c]) for c in sorted(colours, key=lambda c: (c not in winners, c in game.conceded, -voters[c]))]


def leader(game: Game) -> Colour | None:
    """Who, of those still playing, has more voters than any other."""
    voters = game.voters
    (first, most), *others = Counter({colour: voters[colour] for colour in game.in_turn_order}).most_common()
    return None if others and others[0][1] == most else first


@dataclass(frozen=True)
class Chart:
    """Places are percentages of the plot, from its top left, so that it fits any width and its text keeps one size."""

    lines: dict[Colour, str]
    """SVG path data."""
    badges: dict[Colour, float]
    voters: dict[int, float]
    rounds: dict[int, float]


def chart(frames: Sequence[Game]) -> Chart:
    """`frames` are the game at the pour and after each turn."""
    counts, last = [frame.voters for frame in frames], max(len(frames) - 1, 1)
    colours = [seat.colour for seat in frames[0].seats]
    top = max(VOTERS_TO_WIN, *(counts[-1][colour] for colour in colours))

    def across(frame: float) -> float:
        return round(100 * frame / last, 2)

    def down(voters: int) -> float:
        return round(100 - 100 * voters / top, 2)

    def line(colour: Colour) -> str:
        runs = [(voters, [*run]) for voters, run in groupby(range(len(counts)), key=lambda n: counts[n][colour])]
        return "M" + "L".join(f"{across(run[0])} {down(voters)}H{across(run[-1])}" for voters, run in runs)

    badges: dict[Colour, float] = {}
    for place, colour in enumerate(sorted(colours, key=lambda colour: -counts[-1][colour])):
        lowest = 100 - _BADGE_PERCENT * (len(colours) - 1 - place)
        badges[colour] = min(max([down(counts[-1][colour]), *(y + _BADGE_PERCENT for y in badges.values())]), lowest)

    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if frames[-1].round <= step * _MOST_TICKS)
    rounds = ((round, [*run]) for round, run in groupby(range(1, len(frames)), key=lambda n: frames[n].round))
    middles = {round: across((run[0] - 1 + run[-1]) / 2) for round, run in rounds if round % step == 0}
    levels = {voters: down(voters) for voters in range(0, VOTERS_TO_WIN + 1, 5)}
    return Chart({colour: line(colour) for colour in colours}, badges, levels, middles)
