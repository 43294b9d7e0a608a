"""The map at every turn. A mark is written once with the frames that show it, so a page grows only with the play."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

from tablecam import marks
from tablecam.game.state import Game
from tablecam.game.terms import Call
from tablecam.landscape import Bead, Landscape, Pyramid
from tablecam.overlay import Wash
from tablecam.pieces import Colour, Point
from tablecam.rules.triangles import Triangles

LAYERS = ("camp", "trail", "ring", "bead", "pyramid", "label")
"""Bottom first."""
_RING_IN = 0.3
_LABELS_ACROSS = 40
_SIDES = ((0, 1), (0, -1), (1, 0), (-1, 0))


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


def label_height_in(landscape: Landscape) -> float:
    """Labels look the same size whatever the table's."""
    return round(max(landscape.table.width, landscape.table.depth) / _LABELS_ACROSS, 2)


class _Draughtsman:
    """Most pieces and camps are as they were a turn ago, so each is worked out once."""

    def __init__(self, pour: Landscape) -> None:
        self.pour = pour
        self._piece, self._camps, self._labels = cache(self._draw), cache(self._find_camps), cache(self._place_labels)
        self._radius_in = cache(self._reach_in)

    def _placed(self, points: Iterable[Sequence[float]]) -> tuple[Point, ...]:
        return tuple((round(point[0], 2), round(self.pour.table.depth - point[1], 2)) for point in points)

    def _reach_in(self, piece: Bead | Pyramid) -> float:
        if isinstance(piece, Bead):
            return self.pour.bead_diameter / 2
        return max(math.dist(corner[:2], piece.centre) for corner in piece.vertices)

    def _place_labels(self, pieces: tuple[Bead | Pyramid, ...]) -> list[Mark]:
        """Each goes on the first side of its piece that is inside the pale and clear, or else on the clearest."""
        height, table, labels = label_height_in(self.pour), self.pour.table, []
        taken = {piece.centre for piece in pieces}

        def room(at: Point, own: Point) -> float:
            to_pale = min(*at, table.width - at[0], table.depth - at[1])
            return min(1.7 * height, 3 * to_pale, *(math.dist(at, other) for other in taken if other != own))

        for piece in pieces:
            gap = self._radius_in(piece) + _RING_IN * isinstance(piece, Bead)
            spots = [(piece.x + x * (gap + 0.85 * height), piece.y + y * (gap + 0.6 * height)) for x, y in _SIDES]
            taken.add(spot := max(spots, key=partial(room, own=piece.centre)))
            labels.append(Mark("label", piece.colour, self._placed([spot]), piece.id))
        return labels

    def _draw(self, piece: Bead | Pyramid) -> Mark:
        name = f"{piece.id}: {piece.description}"
        if isinstance(piece, Bead):
            return Mark("bead", piece.colour, self._placed([piece.centre]), name, self._radius_in(piece))
        return Mark("pyramid", piece.colour, self._placed([piece.tip, *piece.footprint]), name)

    def _find_camps(self, own: Landscape, colour: Colour, calls: tuple[Call, ...]) -> list[Mark]:
        shapes = marks.camps(colour, Triangles.of(own, colour, calls))
        return [Mark("camp", colour, self._placed(shape.points)) for shape in shapes if isinstance(shape, Wash)]

    def marks(self, before: Landscape, game: Game) -> Iterator[Mark]:
        """The table, with a ring round each piece that is not as it was `before` and a trail behind each mover."""
        now, was = game.landscape, {piece.id: piece for piece in before.pieces}
        yield from map(self._piece, now.pieces)
        for colour in (seat.colour for seat in game.seats):
            beads = tuple(bead for bead in now.beads if bead.colour is colour)
            stances = tuple(each for each in now.pyramids if each.colour is colour and not each.lying)
            calls = tuple(call for call in game.calls if any(bead.id in call.ids for bead in beads))
            yield from self._camps(self.pour.model_copy(update={"beads": beads, "pyramids": stances}), colour, calls)
        changed = [piece for piece in now.pieces if was.get(piece.id) is not piece]
        for piece in changed:
            radius_in = round(self._radius_in(piece) + _RING_IN, 2)
            yield Mark("ring", piece.colour, self._placed([piece.centre]), radius_in=radius_in)
            if isinstance(old := was.get(piece.id), Pyramid) and old.centre != piece.centre:
                yield Mark("trail", piece.colour, self._placed([old.centre, piece.centre]))
        yield from self._labels((*now.pyramids, *(piece for piece in changed if isinstance(piece, Bead))))


def spans(frames: Sequence[Game]) -> list[Span]:
    """Everything that any frame shows, bottom layer first."""
    draughtsman, found = _Draughtsman(frames[0].landscape), []
    latest: dict[Mark, Span] = {}
    for number, game in enumerate(frames):
        for mark in draughtsman.marks(frames[max(number - 1, 0)].landscape, game):
            span = latest.get(mark)
            if span is None or span.last < number - 1:
                found.append(span := Span(mark, number, number))
                latest[mark] = span
            span.last = number
    return sorted(found, key=lambda span: LAYERS.index(span.mark.layer))
