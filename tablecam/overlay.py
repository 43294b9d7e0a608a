"""What is drawn over the table, as shapes in inches. The annotated photo and the window draw the same ones."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from tablecam.landscape import Bead, Landscape, Pyramid, Table
from tablecam.lengths import length
from tablecam.pieces import POLITICIANS, Colour, Point, Point3, ends
from tablecam.reading import Reading
from tablecam.rules.camps import Camps
from tablecam.rules.measuring import Measurement
from tablecam.rules.polls import Poll
from tablecam.rules.shifting import Shift

Ink = tuple[int, int, int]
Ruling = Camps | Poll | Measurement | Shift

WHITE: Ink = (255, 255, 255)
DARK: Ink = (22, 24, 30)
PALE: Ink = (90, 235, 235)
QUERY: Ink = (255, 110, 235)
INKS: dict[Colour, Ink] = {
    Colour.RED: (255, 105, 95),
    Colour.YELLOW: (255, 218, 60),
    Colour.GREEN: (85, 220, 120),
    Colour.BLUE: (110, 170, 255),
    Colour.CLEAR: (240, 240, 240),
}


@dataclass(frozen=True)
class Stroke:
    """Straight lines through points. `weight` 1 is the usual width."""

    points: list[Point3]
    ink: Ink
    weight: float = 1
    kind: Literal["stroke"] = "stroke"


@dataclass(frozen=True)
class Wash:
    """A filled convex outline."""

    points: list[Point3]
    ink: Ink
    opacity: float = 0.1
    kind: Literal["wash"] = "wash"


@dataclass(frozen=True)
class Badge:
    """A disc with a letter or a number on it, for the screen."""

    at: Point3
    radius_in: float
    text: str
    ink: Ink
    kind: Literal["badge"] = "badge"


@dataclass(frozen=True)
class Label:
    """Text beside a thing that is `radius_in` wide of `at`. A minor one is smaller, and is placed last."""

    at: Point3
    radius_in: float
    text: str
    ink: Ink
    minor: bool = False
    kind: Literal["label"] = "label"


Shape = Stroke | Wash | Label | Badge


def ring(centre: Point, height_in: float, radius_in: float, ink: Ink, weight: float) -> Stroke:
    turns = (step * math.tau / 24 for step in range(25))
    points = [(centre[0] + radius_in * math.cos(a), centre[1] + radius_in * math.sin(a), height_in) for a in turns]
    return Stroke(points, ink, weight)


def halfway(one: Point3, other: Point3) -> Point3:
    x, y, z = ((a + b) / 2 for a, b in zip(one, other, strict=True))
    return (x, y, z)


def middle(reading: Landscape, piece: Bead | Pyramid) -> Point3:
    """About the middle of a piece's outline."""
    if isinstance(piece, Bead):
        return (piece.x, piece.y, reading.bead_height / 2)
    return halfway(*ends(piece.size, piece.posture, piece.centre, piece.heading or 0))


def outline(reading: Landscape, piece: Bead | Pyramid, ink: Ink | None = None) -> list[Stroke]:
    ink = ink or (INKS[piece.colour] if piece.sure else QUERY)
    if isinstance(piece, Bead):
        return [ring(piece.centre, reading.bead_height / 2, reading.bead_diameter / 2 + 0.04, ink, 0.6)]
    tip, *base = piece.vertices
    return [Stroke(points, ink, 0.6) for points in ([*base, base[0]], [base[0], tip, base[2]], [base[1], tip, base[3]])]


def _words(*words: str) -> str:
    return " ".join(word for word in words if word)


def _label(reading: Reading, piece: Bead | Pyramid, note: str) -> Label:
    """Letters say all that colour does: `17 r` is a red voter, `R1 L` a large red pyramid."""
    if isinstance(piece, Bead):
        radius, letter = reading.bead_diameter / 2 + 0.04, "" if piece.colour is Colour.CLEAR else piece.colour[0]
    else:
        radius, letter = piece.size.height_in * 0.42, piece.size.name[0]
    name = _words(piece.id, letter, "" if piece.sure else "?")
    text = f"{name}: {note}" if note else name
    return Label(middle(reading, piece), radius, text, INKS[piece.colour], minor=isinstance(piece, Bead))


def _on_table(reading: Reading, ids: tuple[str, ...]) -> list[Point3]:
    return [(*reading.piece(id).centre, 0) for id in ids]


def _camps(reading: Reading, camps: Camps) -> Iterator[Shape]:
    """Triangles overlap heavily, so only enough of the fullest are drawn to hold every voter who is in a camp."""
    shown: set[str] = set()
    for camp in sorted(camps.camps, key=lambda camp: -len(camp.voters)):
        if not shown.issuperset(camp.voters):
            shown.update(camp.voters)
            corners = _on_table(reading, camp.cornerstones)
            yield Wash(corners, INKS[camp.colour])
            yield Stroke([*corners, corners[0]], INKS[camp.colour])


def _sways(reading: Reading, camps: Camps, notes: dict[str, str]) -> Iterator[Shape]:
    """An arc on a voter for each colour that can sway it. Each colour keeps to its own quarter."""
    for call in camps.close_calls:
        yield Stroke(_on_table(reading, call.line), QUERY, 0.6)
        notes[call.voter] = "~"
    for sway in camps.swayable:
        whole = ring(
            reading.piece(sway.voter).centre,
            reading.bead_height / 2,
            reading.bead_diameter / 2 + 0.13,
            INKS[sway.by],
            1.3,
        )
        start = 6 * POLITICIANS.index(sway.by)
        yield replace(whole, points=whole.points[start : start + 6])


def _line(reading: Reading, ids: tuple[str, str], ink: Ink, weight: float) -> Stroke:
    return Stroke([reading.top(reading.piece(id)) for id in ids], ink, weight)


def _poll(reading: Reading, poll: Poll, notes: dict[str, str]) -> Iterator[Shape]:
    for voter in poll.voters:
        yield _line(reading, (poll.pyramid, voter.id), QUERY if voter.close else WHITE, 1.5 if voter.opinion else 0.6)
        notes[voter.id] = _words(
            f"{voter.die}/{voter.needs}+", "x2" if voter.weight == 2 else "", "~" if voter.close else ""
        )
    for beyond in poll.borderline:
        yield _line(reading, beyond.between, QUERY, 0.6)
        notes[beyond.between[1]] = "out ~"
    notes[poll.pyramid] = "poll"


def _measurement(reading: Reading, measured: Measurement) -> Iterator[Shape]:
    line = _line(reading, measured.between, QUERY if measured.close else WHITE, 1.5)
    yield line
    yield Label(halfway(*line.points), 0.1, _words(length(measured.distance), "~" if measured.close else ""), line.ink)


def _shift(reading: Reading, shift: Shift, notes: dict[str, str]) -> Iterator[Shape]:
    """A line from where each piece was to where it ends up."""
    run = shift.course
    yield Stroke([(*run.mover.centre, 0), (*run.end, 0)], INKS[run.mover.colour], 1.5)
    for piece in shift.change.pieces:
        yield Stroke([(*reading.piece(piece.id).centre, 0), (*piece.centre, 0)], WHITE, 0.6)
        notes[piece.id] = "moved"
    notes |= {piece.id: "falls" if piece.lying else "stands" for piece in shift.change.pyramids if run.struck}
    if run.beyond_pale:
        yield Label((*run.end, 0), 0.2, f"{run.mover.id} is beyond the pale", INKS[run.mover.colour])


def pale(table: Table) -> Stroke:
    points: list[Point3] = [(x, y, 0) for x, y in table.pale.outline_in().tolist()]
    return Stroke([*points, points[0]], PALE, 1.2)


def overlay(reading: Reading, ruling: Ruling | None = None, sways: bool = False) -> list[Shape]:
    """The pale, a ruling and the pieces, bottom first. With `sways`, camps also mark who could sway each voter."""
    shapes: list[Shape] = [pale(reading.table)]
    notes: dict[str, str] = {}
    match ruling:
        case Camps():
            shapes += _camps(reading, ruling)
            shapes += _sways(reading, ruling, notes) if sways else ()
        case Poll():
            shapes += _poll(reading, ruling, notes)
        case Measurement():
            shapes += _measurement(reading, ruling)
            notes = dict.fromkeys(ruling.between, "")
        case Shift():
            shapes += _shift(reading, ruling, notes)
            reading = reading.after(ruling.change)
    for piece in reading.pieces:
        shapes += outline(reading, piece)
        # Other rulings name only their own voters, which leaves room to read them.
        if isinstance(piece, Pyramid) or piece.id in notes or isinstance(ruling, Camps | None):
            shapes.append(_label(reading, piece, notes.get(piece.id, "")))
    for doubt in reading.doubts:
        shapes += [ring(doubt.centre, 0, 0.45, QUERY, 1), Label((doubt.x, doubt.y, 0), 0.45, "?", QUERY)]
    return shapes
