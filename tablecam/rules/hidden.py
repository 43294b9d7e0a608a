"""Whether a ruling on one picture could be changed by what that picture does not show."""

import shapely

from tablecam.game.telling import voters_named
from tablecam.grammar import listed, sentence
from tablecam.pieces import DIE_SIDES, POLITICIANS, Size
from tablecam.reading import Reading
from tablecam.rules import room
from tablecam.rules.camps import Camps
from tablecam.rules.polls import Poll
from tablecam.rules.shifting import Shift

_CAUSES = {
    "object": "an arm or some other thing covers part of the table",
    "lettering": "lettering on the picture covers part of the table",
    "glare": "glare hides part of the table",
    "frame": "part of the table is out of the picture",
}


def _for_camps(reading: Reading, unseen: shapely.Geometry) -> str:
    """One more stance anywhere can make a triangle, so every hidden spot matters."""
    colours = []
    for colour in POLITICIANS:
        corners = [each.centre for each in reading.pyramids if each.colour is colour and not each.lying]
        if len(corners) >= 3 and shapely.MultiPoint(corners).convex_hull.intersects(unseen):
            colours.append(colour)
    what = f"a voter in the {listed(colours)} triangles, or a stance," if colours else "a stance"
    return f"{what} there could change the camps and who can be swayed"


def _for_poll(reading: Reading, poll: Poll, unseen: shapely.Geometry) -> str | None:
    pyramid = reading.pyramid(poll.pyramid)
    x, y, height_in = pyramid.tip
    if shapely.distance(unseen, shapely.Point(x, y)) ** 2 + (height_in - reading.bead_height) ** 2 < DIE_SIDES**2:
        return f"a voter there could be in range of {pyramid.id}"
    single = [each.id for each in poll.voters if each.opinion and each.weight == 1 and each.colour is pyramid.colour]
    if single and not pyramid.lying:
        return f"a {pyramid.colour} stance there could make {voters_named(single)} count double"
    return None


def _for_shift(shift: Shift, unseen: shapely.Geometry) -> str | None:
    mover = shift.course.mover
    swept = [mover, room.put(mover, complex(*shift.course.end)), *shift.change.pieces]
    ground = shapely.GeometryCollection([room.outline(piece) for piece in swept]).convex_hull
    if shapely.dwithin(ground, unseen, room.WIDEST_IN):
        return f"a piece there could be in the way of {mover.id}"
    return None


def _effect(reading: Reading, ruling: Camps | Poll | Shift, unseen: shapely.Geometry) -> str | None:
    match ruling:
        case Camps():
            return _for_camps(reading, unseen)
        case Poll():
            return _for_poll(reading, ruling, unseen)
    return _for_shift(ruling, unseen)


def could_change(reading: Reading, ruling: Camps | Poll | Shift) -> list[str]:
    """A sentence for each cause of a hidden spot that matters to the ruling."""
    room_for_a_piece, warnings = reading.table.pale.region(Size.SMALL.base_in / 2), []
    for cause in dict.fromkeys(each.cause for each in reading.covered):
        outlines = [shapely.Polygon(each.outline) for each in reading.covered if each.cause == cause]
        unseen = shapely.union_all(shapely.make_valid(outlines)).intersection(room_for_a_piece)
        if not unseen.is_empty and (effect := _effect(reading, ruling, unseen)):
            warnings.append(sentence(f"{_CAUSES.get(cause, _CAUSES['object'])}, and {effect}"))
    return warnings
