"""The answers to a touch: a distance, a poll, one colour's camps, or the ways to put a piece right."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from tablecam import marks, wording
from tablecam.flow.blocks import Ballot, Blocks, Text, caution
from tablecam.flow.corrections import additions, fixes
from tablecam.flow.prompts.polling import facts
from tablecam.game.telling import named
from tablecam.grammar import counted, listed
from tablecam.landscape import Either, error_between
from tablecam.lengths import length
from tablecam.overlay import INKS, QUERY, WHITE, Label, Shape, Stroke, halfway
from tablecam.pieces import POLITICIANS, Colour, Point, Point3
from tablecam.reading import Reading
from tablecam.rules.camps import CloseCall, Swayable, close_calls_of, find_camps, swayable_by
from tablecam.rules.hidden import could_change
from tablecam.rules.polls import Poll, take_poll
from tablecam.rules.triangles import Triangles

End = Either | Point
"""A piece, or a bare spot on the table."""
_MOST_CLOSE_CALLS = 5


def _unsure_of(pieces: Iterable[Either]) -> Blocks:
    if names := [named(piece) for piece in pieces if not piece.sure]:
        yield caution(f"This rests on {listed(names)}, marked ?, which may be misread.")


def camps_unseen(reading: Reading) -> Blocks:
    """Says so if a covered spot could change the camps."""
    return map(caution, could_change(reading, find_camps(reading))) if reading.covered else ()


def piece_title(piece: Either) -> str:
    name = named(piece)
    return f"{name[0].upper()}{name[1:]}, a {piece.description}"


@dataclass(frozen=True)
class Answer:
    reading: Reading

    def blocks(self, metric: bool) -> Blocks:
        return ()

    def under(self) -> Iterable[Shape]:
        """Marks below the pieces."""
        return ()

    def over(self, metric: bool) -> Iterable[Shape]:
        return ()

    def top(self, end: End) -> Point3:
        return (*end, 0) if isinstance(end, tuple) else self.reading.top(end)


@dataclass(frozen=True)
class Distance(Answer):
    ends: tuple[End, End]

    @property
    def inches(self) -> float:
        return math.dist(*map(self.top, self.ends))

    @property
    def _pieces(self) -> list[Either]:
        return [end for end in self.ends if not isinstance(end, tuple)]

    def blocks(self, metric: bool) -> Blocks:
        yield Text(length(self.inches, metric), "title", "ruler")
        one, other = (
            "a point on the table" if isinstance(end, tuple) else f"the top of {end.id}, a {end.description}"
            for end in self.ends
        )
        yield Text(f"From {one} to {other}.")
        if len(self._pieces) == 2 and (error_in := error_between(*self._pieces)):
            yield Text(f"Right to within {length(error_in, metric)}, 95 times in 100.", "aside")
        yield from _unsure_of(self._pieces)

    def over(self, metric: bool) -> Iterator[Shape]:
        one, other = map(self.top, self.ends)
        yield Stroke([one, other], marks.GOLD, 1.1)
        yield from (marks.halo(piece, marks.GOLD) for piece in self._pieces)
        yield Label(halfway(one, other), 0.3, length(self.inches, metric), WHITE)


@dataclass(frozen=True)
class Opinions(Answer):
    poll: Poll

    @classmethod
    def roll(cls, reading: Reading, pyramid: str) -> "Opinions":
        return cls(reading, take_poll(reading, pyramid))

    def blocks(self, metric: bool) -> Blocks:
        yield Text(wording.poll_title(self.reading, self.poll), "heading")
        yield Text(wording.poll_result(self.poll))
        yield from map(caution, wording.poll_close_calls(self.poll))
        yield from map(caution, could_change(self.reading, self.poll))
        yield from _unsure_of(map(self.reading.piece, (self.poll.pyramid, *(each.id for each in self.poll.voters))))
        for voter in self.poll.voters:
            name = f"Voter {voter.id}, counts 2" if voter.weight == 2 else f"Voter {voter.id}"
            vote = "Opinion" if voter.opinion else "No opinion"
            yield Ballot(name, voter.colour, voter.die, voter.opinion, facts(voter, metric), vote)

    def under(self) -> Iterator[Shape]:
        held = [voter.id for voter in self.poll.voters if voter.opinion]
        return marks.poll_lines(self.reading, self.reading.pyramid(self.poll.pyramid), self.poll.voters, held)

    def over(self, metric: bool) -> Iterator[Shape]:
        return marks.numbers(self.reading, self.poll.voters)


@dataclass(frozen=True)
class Campaign(Answer):
    """One colour's camps, and the voters that it could sway."""

    colour: Colour

    @cached_property
    def triangles(self) -> Triangles:
        return Triangles.of(self.reading, self.colour)

    @cached_property
    def swayable(self) -> list[Swayable]:
        return swayable_by(self.colour, self.triangles)

    @cached_property
    def close_calls(self) -> list[CloseCall]:
        return list(close_calls_of(self.colour, self.triangles))

    @property
    def summary(self) -> str:
        camps = int(self.triangles.inside[:, self.triangles.of_colour(self.colour)].any(1).sum())
        held = counted(camps, "camp") if camps else "no camp"
        return f"{self.colour.title()}: {held}, can sway {len(self.swayable) or 'nobody'}"

    def blocks(self, metric: bool) -> Blocks:
        yield Text(self.summary, "heading", colour=self.colour)
        if self.swayable:
            yield Text("The number at a voter is the strength of the strongest triangle round it.")
        for call in self.close_calls[:_MOST_CLOSE_CALLS]:
            yield caution(f"Voter {call.voter} is too near the line {'-'.join(call.line)} to call. Use a thread.")
        if (more := len(self.close_calls) - _MOST_CLOSE_CALLS) > 0:
            yield caution(f"And {counted(more, 'more close call')}, marked in the same way.")
        yield from camps_unseen(self.reading)
        yield from _unsure_of(self.triangles.stances)

    def under(self) -> Iterator[Shape]:
        for corners in dict.fromkeys(sway.cornerstones for sway in self.swayable):
            yield marks.triangle(self.reading, corners, INKS[self.colour])
        for line in dict.fromkeys(call.line for call in self.close_calls):
            yield Stroke([(*self.reading.piece(id).centre, 0) for id in line], QUERY, 0.6)

    def over(self, metric: bool) -> Iterator[Shape]:
        beads = {bead.id: bead for bead in self.reading.beads}
        for sway in self.swayable:
            yield marks.lit(beads[sway.voter], str(sway.strength), QUERY if sway.close else marks.GOLD)
        for id in dict.fromkeys(call.voter for call in self.close_calls):
            yield marks.number(self.reading, beads[id])


@dataclass(frozen=True)
class Correcting(Answer):
    """Its offers carry `Correct` acts."""

    end: End

    def blocks(self, metric: bool) -> Blocks:
        if isinstance(self.end, tuple):
            yield from additions(self.reading, self.end, POLITICIANS)
        else:
            yield Text(piece_title(self.end), "heading", colour=self.end.colour)
            yield from fixes(self.end, POLITICIANS)

    def over(self, metric: bool) -> Iterator[Shape]:
        return marks.query(self.top(self.end)[:2], 0.6)
