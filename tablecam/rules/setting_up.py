"""Seats, the pour and the start of a game (rulings 1 to 3)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random, SystemRandom

from tablecam.errors import Refusal
from tablecam.game.events import Event, Started
from tablecam.game.folding import opening
from tablecam.game.state import Game
from tablecam.game.terms import HouseRules, Seat
from tablecam.landscape import Bead, Landscape, Table
from tablecam.pieces import CARD_TABLE_IN, POLITICIANS, USUAL_BEAD_DIAMETER_IN, VOTERS_EACH, Colour
from tablecam.rules.turns import turn_of, won
from tablecam.validation import checked

_POUR_SPREAD = 0.22
"""As a share of the table's side."""
_POUR_MARGIN_IN = 0.6
"""A bead that falls off is put back this far inside the edge."""


def _check_count(players: int) -> None:
    if not 2 <= players <= len(POLITICIANS):
        raise Refusal(f"a game needs two to four players, not {players}", 1)


def draw_seats(names: Sequence[str], pourer: str | None = None, rng: Random | None = None) -> list[Seat]:
    """Random colours and order of play, with the player who poured last."""
    _check_count(len(names))
    if pourer is not None and pourer not in names:
        raise Refusal(f"the pourer, {pourer}, is not one of the players", 2)
    rng = rng or SystemRandom()
    order = sorted(rng.sample(names, len(names)), key=lambda name: name == pourer)
    colours = rng.sample(POLITICIANS, len(names))
    with checked("a player's name"):
        return [Seat(colour=colour, name=name) for colour, name in zip(colours, order, strict=True)]


def pour(players: int, table: Table | None = None, rng: Random | None = None) -> Landscape:
    """A made-up pour, thickest in the middle, for a game with no real table."""
    _check_count(players)
    table, rng = table or Table(width=CARD_TABLE_IN, depth=CARD_TABLE_IN), rng or SystemRandom()
    pale = table.pale
    places: list[complex] = []
    for _ in range(200 * VOTERS_EACH * players):
        fallen_at = [rng.gauss(side / 2, _POUR_SPREAD * side) for side in pale.size_in]
        x, y = pale.nearest_inside(fallen_at, _POUR_MARGIN_IN).round(3).tolist()
        if all(abs(complex(x, y) - other) >= USUAL_BEAD_DIAMETER_IN for other in places):
            places.append(complex(x, y))
        if len(places) == VOTERS_EACH * players:
            places.sort(key=lambda at: (-(at.imag // 3), at.real))
            beads = (Bead(id=str(n), x=at.real, y=at.imag, colour=Colour.CLEAR) for n, at in enumerate(places, 1))
            return Landscape(table=table, beads=tuple(beads), pyramids=())
    raise Refusal(f"the table is too small for {VOTERS_EACH * players} voters", 1)


def pour_warning(landscape: Landscape, players: int) -> str | None:
    """A pour of another count is allowed, with this warning."""
    found, wanted = len(landscape.beads), VOTERS_EACH * players
    return None if found == wanted else f"There are {found} voters, and {players} players should have {wanted}."


def check_seats(seats: Sequence[Seat]) -> None:
    _check_count(len(seats))
    if len({seat.colour for seat in seats} - {Colour.CLEAR}) < len(seats):
        raise Refusal("each player needs a colour of their own: red, yellow, green or blue", 2)
    [(name, times)] = Counter(seat.name.casefold() for seat in seats).most_common(1)
    if times > 1:
        raise Refusal(f"two players are called {next(s.name for s in seats if s.name.casefold() == name)}", 2)


def check_pieces(game: Game) -> None:
    """Refuse a table that this game's pieces could not make."""
    colours = [seat.colour for seat in game.seats]
    for piece in game.landscape.pieces:
        if piece.colour not in (*colours, Colour.CLEAR):
            raise Refusal(f"{piece.id} is a {piece.description}, and nobody plays {piece.colour}", 2)
    for colour in colours:
        for size, left in game.platform(colour).items():
            if left < 0:
                raise Refusal(f"{colour} has only {game.house.pyramids_of_each_size} {size.name.lower()} pyramids", 3)


def rates_for(landscape: Landscape, backpedalling: Mapping[str, int], known: Mapping[str, int]) -> dict[str, int]:
    """The given backpedalling by exact id. Every position must have one, given or `known`."""
    rates = {landscape.pyramid(id).id: inches for id, inches in backpedalling.items()}
    for pyramid in landscape.pyramids:
        if pyramid.lying and pyramid.id not in rates and pyramid.id not in known:
            raise Refusal(f"{pyramid.id} is a position, so it needs its backpedalling", 18)
        if not pyramid.lying and pyramid.id in rates:
            raise Refusal(f"{pyramid.id} is a stance, so it has no backpedalling", 18)
    return rates


def start(
    landscape: Landscape,
    seats: Sequence[Seat],
    house: HouseRules | None = None,
    *,
    real_dice: bool = False,
    seed: int | None = None,
    drawn_table: bool = False,
    practice: bool = False,
    backpedalling: Mapping[str, int] | None = None,
    first: Colour | None = None,
) -> list[Event]:
    """The events that begin a game. One that is taken up part-way has `backpedalling`, and `first` to move."""
    check_seats(seats)
    with checked("the game"):
        started = Started(
            landscape=landscape.bare(),
            backpedalling=rates_for(landscape, backpedalling or {}, {}),
            seats=tuple(seats),
            house=house or HouseRules(),
            real_dice=real_dice,
            seed=seed,
            drawn_table=drawn_table,
            practice=practice,
        )
    game = opening(started)
    check_pieces(game)
    if ended := won(game):
        raise Refusal(f"{ended.winners[0]} already has enough voters to win", 1)
    return [started, turn_of(game, game.seat(first or game.active).colour, 1)]
