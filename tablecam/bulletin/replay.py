"""The map at every turn. Each mark is written once, with the frames that show it, so a page grows with the play."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from tablecam.game.state import Game
from tablecam.game.terms import Call
from tablecam.landscape import Bead, Landscape, Pyramid
from tablecam.overlay import Wash, overlay
from tablecam.pieces import Colour, Point, footprint
from tablecam.reading import Reading
from tablecam.rules.camps import Camps, camps_of
from tablecam.rules.triangles import Triangles

LAYERS = ("camp", "trail", "ring", "bead", "pyramid", "label")
"""Bottom first."""
_RING_IN = 0.3
_LABEL_IN = 1.6
"""The room that a label needs between its piece and the pale."""


@dataclass(frozen=True)
class Mark:
    """`points` are in inches from the table's top left, as SVG has them. A pyramid's first is its tip."""

    layer: str
    colour: Colour
    points: tuple[Point, ...]
    text: str = ""
    radius_in: float = 0


@dataclass
class Span:
    """A mark, and the first and last frame of a run in which it shows."""

    mark: Mark
    first: int
    last: int


@dataclass
class _Draughtsman:
    """Most pieces and camps are as they were a turn ago, so each is worked out once."""

    pour: Landscape
    _pieces: dict[Bead | Pyramid, list[Mark]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._camps_of = cache(self._camps)

    def _placed(self, points: Iterable[Sequence[float]]) -> tuple[Point, ...]:
        return tuple((round(point[0], 2), round(self.pour.table.depth - point[1], 2)) for point in points)

    def _radius_in(self, piece: Bead | Pyramid) -> float:
        if isinstance(piece, Bead):
            return self.pour.bead_diameter / 2
        return max(math.dist(corner[:2], piece.centre) for corner in piece.vertices)

    def _label(self, piece: Bead | Pyramid, gap_in: float = 0) -> Mark:
        above = self._radius_in(piece) + gap_in + _LABEL_IN / 3
        y = piece.y + (above if piece.y + above + _LABEL_IN / 2 < self.pour.table.depth else -above)
        return Mark("label", piece.colour, self._placed([(piece.x, y)]), piece.id)

    def _piece(self, piece: Bead | Pyramid) -> list[Mark]:
        name = f"{piece.id}: {piece.description}"
        if isinstance(piece, Bead):
            return [Mark("bead", piece.colour, self._placed([piece.centre]), name, self._radius_in(piece))]
        corners = footprint(piece.size, piece.posture, piece.centre, piece.heading or 0)
        return [Mark("pyramid", piece.colour, self._placed([piece.tip, *corners]), name), self._label(piece)]

    def _camps(self, own: Landscape, colour: Colour, calls: tuple[Call, ...]) -> list[Mark]:
        camps = Camps(camps=tuple(camps_of(colour, Triangles.of(own, colour, calls))), swayable=(), close_calls=())
        shapes = overlay(Reading(table=own.table, beads=(), pyramids=own.pyramids), camps)
        return [Mark("camp", colour, self._placed(shape.points)) for shape in shapes if isinstance(shape, Wash)]

    def table(self, game: Game) -> Iterator[Mark]:
        for piece in game.landscape.pieces:
            yield from self._pieces.get(piece) or self._pieces.setdefault(piece, self._piece(piece))
        for colour in (seat.colour for seat in game.seats):
            beads = tuple(bead for bead in game.landscape.beads if bead.colour is colour)
            stances = tuple(each for each in game.landscape.pyramids if each.colour is colour and not each.lying)
            calls = tuple(call for call in game.calls if any(bead.id == call.voter for bead in beads))
            own = self.pour.model_copy(update={"beads": beads, "pyramids": stances})
            yield from self._camps_of(own, colour, calls)

    def changes(self, before: Landscape, after: Landscape) -> Iterator[Mark]:
        """A ring round each piece that a turn altered, and a trail behind each that it moved."""
        was = {piece.id: piece for piece in before.pieces}
        for piece in after.pieces:
            if (old := was.get(piece.id)) is piece or old == piece:
                continue
            radius_in = round(self._radius_in(piece) + _RING_IN, 2)
            yield Mark("ring", piece.colour, self._placed([piece.centre]), radius_in=radius_in)
            if isinstance(piece, Bead):
                yield self._label(piece, _RING_IN / 2)
            elif old and old.centre != piece.centre:
                yield Mark("trail", piece.colour, self._placed([old.centre, piece.centre]))


def spans(frames: Sequence[Game]) -> list[Span]:
    """Everything that any frame shows, bottom layer first."""
    draughtsman, found = _Draughtsman(frames[0].landscape), []
    latest: dict[Mark, Span] = {}
    for number, game in enumerate(frames):
        for mark in (
            *draughtsman.table(game),
            *draughtsman.changes(frames[max(number - 1, 0)].landscape, game.landscape),
        ):
            if mark not in latest or latest[mark].last < number - 1:
                latest[mark] = Span(mark, number, number)
                found.append(latest[mark])
            latest[mark].last = number
    return sorted(found, key=lambda span: LAYERS.index(span.mark.layer))
