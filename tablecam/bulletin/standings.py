"""All stored games, summed up as tables. They hold counts, and draw no conclusion about anybody."""

from collections import Counter
from collections.abc import Iterable, Sequence

from tablecam.bulletin.spreadsheet import Cell, Table, as_csv
from tablecam.bulletin.tally import Player, Tally
from tablecam.grammar import listed
from tablecam.pieces import POLITICIANS
from tablecam.record.store import Store

__all__ = ["Table", "as_csv", "standings"]

_FATES = ("won", "shared", "drawn", "lost", "adjourned")
_PLACES = ("First", "Second", "Third", "Fourth")

Counts = tuple[str, Counter[str]]


def _table(title: str, what: str, total: str, columns: Sequence[str], counted: Iterable[Counts], note: str) -> Table:
    rows: list[tuple[Cell, ...]] = [(name, counts.total(), *(counts[c] for c in columns)) for name, counts in counted]
    return Table(title, (what, total, *map(str.capitalize, columns)), rows, note)


def standings(store: Store) -> list[Table]:
    """Always the same five tables, which have no rows while there is nothing to count."""
    tally = Tally(store)

    def name(player: Player) -> str:
        """A person and a stand-by of one name are two players."""
        (folded, is_standby), spelling = player, tally.spellings[player]
        return f"{spelling} (stand-by)" if is_standby and (folded, False) in tally.spellings else spelling

    def by_group(groups: dict[tuple[Player, ...], Counter[str]]) -> list[Counts]:
        most_first = sorted(groups, key=lambda group: (-groups[group].total(), group))
        return [(listed(map(name, group)), groups[group]) for group in most_first]

    players = sorted(tally.players.items(), key=lambda each: (-each[1]["won"], -each[1]["shared"], each[0]))
    return [
        _table(
            "Wins by player",
            "Player",
            "Games",
            (*_FATES, "handed over"),
            ((name(player), counts) for player, counts in players),
            "A result goes to whoever held the seat at the end.",
        ),
        _table(
            "Wins by seat",
            "Seat",
            "Games",
            _FATES,
            ((f"{_PLACES[place]} of {size}", counts) for (size, place), counts in sorted(tally.places.items())),
            "Seats are in order of play.",
        ),
        _table(
            "Wins by colour",
            "Colour",
            "Games",
            _FATES,
            ((colour.capitalize(), tally.colours[colour]) for colour in POLITICIANS if colour in tally.colours),
            "Games of every size are counted together.",
        ),
        _table(
            "Deals",
            "Between",
            "Deals",
            ("kept", "broken", "open"),
            by_group(tally.deals),
            "As the players marked them. The record does not say who broke a deal.",
        ),
        _table(
            "Who voted with whom",
            "Players",
            "Polls",
            ("together", "opposed"),
            by_group(tally.votes),
            "Polls in which both took a side, by the sum of each one's votes.",
        ),
    ]
