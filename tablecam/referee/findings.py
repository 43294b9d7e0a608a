"""A difference between table and record that no move explains: what it is, and which ruling it breaks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tablecam.errors import Refusal
from tablecam.game import acts
from tablecam.game.state import Game
from tablecam.game.telling import angle, named
from tablecam.grammar import sentence
from tablecam.landscape import Bead, Change, Landscape, Pyramid, turn_between
from tablecam.referee.differences import OUT_OF_PLACE_IN, Pair
from tablecam.referee.guidance import Phrase, about, whereabouts
from tablecam.referee.interpreting import looks_like
from tablecam.rules import unentered
from tablecam.rules.amending import thread_questions
from tablecam.rules.deciding import decide

_TRIANGLES = 12
"""The ruling that refuses a sway outside every triangle."""


@dataclass(frozen=True)
class Finding:
    """A difference in words, with the `pieces` that they name.

    `act` is a legal act that it looks like, to offer; without one, `ruling` is what it breaks.
    """

    pair: Pair
    words: str
    pieces: tuple[str, ...]
    ruling: int = 27
    act: acts.Play | None = None


def _described(landscape: Landscape, pair: Pair, metric: bool) -> Phrase:
    recorded, seen = pair.recorded, pair.seen
    maybe = "is" if seen is None or seen.sure else "may be"
    if recorded is None:
        where = whereabouts(landscape, pair.piece.but(id=""), metric)
        return Phrase(f"there {maybe} a new {pair.piece.description} {where.words}", where.pieces)
    name = named(recorded)
    if seen is None:
        return Phrase(f"{name}, a {recorded.description}, is missing", (recorded.id,))
    moved_in = math.dist(recorded.centre, seen.centre)
    off = f"{about(moved_in, metric)} from its place"
    if recorded.description != seen.description:
        words = f"{name} is recorded as a {recorded.description}, and {maybe} a {seen.description}"
        return Phrase(f"{words} {off}" if moved_in > OUT_OF_PLACE_IN else words, (recorded.id,))
    if moved_in > OUT_OF_PLACE_IN / 2 or not (turn_deg := turn_between(recorded, seen)):
        return Phrase(f"{name} {maybe} {off}", (recorded.id,))
    return Phrase(f"{name} {maybe} turned {angle(turn_deg)}", (recorded.id,))


def _to_offer(game: Game, pair: Pair) -> acts.Play | None:
    """The act that would begin this move on the screen. A `Refusal` says why no dice could have allowed it."""
    people = tuple(seat.model_copy(update={"standby": False}) for seat in game.seats)
    any_dice = replace(game, real_dice=True, seats=people)
    if not (options := looks_like(any_dice, pair)):
        return None
    decide(any_dice, act := options[0], lambda _: 1)
    match act:
        case acts.SwayByHand():
            return acts.Sway(voter=act.voters[0])
        case acts.PollByHand():
            return None if game.poll else acts.CallPoll(purpose=unentered.purpose_of(act), pyramid=act.pyramid)
    return act


def examine(game: Game, pair: Pair, metric: bool = False) -> Finding:
    described = _described(game.landscape, pair, metric)
    finding = Finding(pair, sentence(described.words), described.pieces)
    try:
        return finding if game.result or game.waiting_on.standby else replace(finding, act=_to_offer(game, pair))
    except Refusal as refusal:
        reason, ruling = refusal.reason, refusal.ruling
    if ruling == _TRIANGLES and (close := [call for call in thread_questions(game) if call.voter == pair.piece.id]):
        reason, ruling = f"its side of the line {'-'.join(close[0].line)} is too close to call: use a thread", 26
    return replace(finding, words=f"{finding.words} {sentence(reason)}", ruling=ruling)


def accepting(game: Game, pairs: Sequence[Pair]) -> acts.Correct:
    """The correction that makes the record agree with the table. A piece that is newly lying backpedals at 1."""
    landscape, pieces = game.landscape, []
    for pair in pairs:
        if seen := pair.seen:
            id = (
                pair.recorded.id
                if pair.recorded
                else landscape.unused_id(None if isinstance(seen, Bead) else seen.colour)
            )
            # A bead that was only swapped keeps its place (ruling 15).
            stays = (
                isinstance(seen, Bead)
                and pair.recorded
                and math.dist(seen.centre, pair.piece.centre) <= OUT_OF_PLACE_IN
            )
            pieces.append(pair.piece.but(colour=seen.colour) if stays else seen.but(id=id))
            landscape = landscape.after(Change.of(pieces[-1]))
    rates = {p.id: 1 for p in pieces if isinstance(p, Pyramid) and p.lying and p.id not in game.backpedalling}
    removed = [pair.piece.id for pair in pairs if pair.seen is None]
    return acts.Correct(change=Change.of(*pieces, removed=removed), backpedalling=rates)
