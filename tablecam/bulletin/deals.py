"""The deals that players have noted. They bind nobody (ruling 6)."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tablecam.bulletin.chronicle import Turn, seats_for
from tablecam.game.events import DealMarked, DealNoted, Entry
from tablecam.game.history import History
from tablecam.game.terms import Seat
from tablecam.pieces import Colour


@dataclass(frozen=True)
class Deal:
    """`number` is the entry that noted it. `kept` is None until somebody marks it."""

    number: int
    turn: int
    between: tuple[Colour, ...]
    text: str
    kept: bool | None = None

    @property
    def mark(self) -> str:
        return {True: "kept", False: "broken", None: "open"}[self.kept]


def deals(entries: Iterable[Entry]) -> list[Deal]:
    """One game's deals, in the order that they were noted, each with its last mark."""
    found: dict[int, Deal] = {}
    for entry in entries:
        match entry.events[0]:
            case DealNoted(turn=turn, between=between, text=text):
                found[entry.number] = Deal(entry.number, turn, between, text)
            case DealMarked(deal=number, kept=kept):
                found[number] = replace(found[number], kept=kept)
    return list(found.values())


def parties(deal: Deal, history: History, turns: list[Turn]) -> list[Seat]:
    """Who held the seats when the deal was made."""
    game = seats_for(history, turns, history.entries[deal.number - 1], deal.turn)
    return [game.seat(colour) for colour in deal.between]
