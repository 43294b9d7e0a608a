"""Shows the finder the straightened table, then shows each thing that it finds to a network of its kind."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from cv2.typing import MatLike

from tablecam.pieces import POLITICIANS, Colour, Point, Size
from tablecam.vision.bead_size import BeadSize
from tablecam.vision.cells import pooled
from tablecam.vision.close_ups import CloseUps
from tablecam.vision.light import dye_strengths
from tablecam.vision.networks import BeadOutput, Output, PyramidOutput, ask, close_up_px
from tablecam.vision.palette import NO_PALETTE, Palette
from tablecam.vision.presence import Evidence
from tablecam.vision.sightings import Sightings
from tablecam.vision.similarity import Similarity
from tablecam.vision.views import HEIGHT_IN, PX_PER_IN, STRIDE_PX, Overhead, Reduced, tones
from tablecam.vision.waists import agreed, centred, overruled
from tablecam_calibration.camera import Camera, Floats, at_height

_MARGIN_IN = 1.2
_MOST_LEAN_IN = 3
_AS_DEEP_IN = 0.3
"""Two views place one thing this far apart at most."""
_FRAME = np.array([(x, y) for x in (0, 0.5, 1) for y in (0, 0.5, 1)])
_FINDERS_PLACING = 0.3
"""What the finder's points count for beside a close-up's, where they expect the same miss."""
_FINDERS_SAY = 0.25
"""Its share in judging a piece's colour and shape."""
_SETTLED_IN, _RETAKEN_LOGIT = 0.04, -3
_HOPELESS_LOGITS: dict[type[BeadOutput | PyramidOutput], float] = {BeadOutput: -5.5, PyramidOutput: -4}
"""The finder's sightings below this get no close-up. It is less sure of faint beads than their own network is."""
_DOUBTFUL_LOGITS = (-4, 4)
_MOST_LOGIT = 10
_THUMBNAIL_PX, _BODY = (16, 12), np.s_[:, 4:8, 5:10]
"""A tiny close-up of a pyramid, and the part that its body fills."""
_AROUND = np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])


class Look(NamedTuple):
    beads: Sightings
    pyramids: Sightings


def _overhead(camera: Camera, spots_in: Floats) -> Overhead:
    """The view of the table round some points (n, 3). It takes in the tips that lean out over the far edge."""
    places = spots_in[:, :2]
    tips = camera.locate(camera.project(at_height(places, Size.LARGE.height_in / 2)), HEIGHT_IN)
    both = np.vstack([places, np.clip(tips, places - _MOST_LEAN_IN, places + _MOST_LEAN_IN)])
    strides = np.ceil((np.ptp(both, axis=0) + 2 * _MARGIN_IN) * PX_PER_IN / STRIDE_PX).astype(int)
    width, depth = (strides * STRIDE_PX).tolist()
    return Overhead(both.min(0) - _MARGIN_IN, np.eye(2) / PX_PER_IN, (width, depth))


def _found(output: Output, views: list[tuple[Overhead, Floats]], camera: Camera, least_logit: float) -> Sightings:
    """From what was said of each view. Where they overlap, a thing is taken from those that show most round it."""
    rows, places_in = [], []
    for number, (overhead, said) in enumerate(views):
        own_rows, points_in = pooled(output, said, least_logit)
        own_in = overhead.places_in(overhead.cells_px[0, 0] + points_in * PX_PER_IN)
        depths_in = np.minimum([each.inside_in(own_in.mean(1)) for each, _ in views], _MARGIN_IN)
        best = depths_in[number] > depths_in.max(0) - _AS_DEEP_IN
        rows.append(own_rows[best])
        places_in.append(own_in[best])
    points_px = camera.project(at_height(np.vstack(places_in), HEIGHT_IN))
    return Sightings(output, np.vstack(rows), points_px).distinct(camera)


def glance(
    picture: MatLike, camera: Camera, spots_in: Floats, least_logit: float | None = None
) -> tuple[Look, Reduced]:
    """What the finder alone sees round some table points (n, 3) or groups (k, n, 3), and that part of the picture."""
    overheads = [_overhead(camera, group) for group in spots_in.reshape(-1, *spots_in.shape[-2:])]
    frame_in = np.vstack([each.places_in(_FRAME * each.size_px) for each in overheads])
    part = Reduced.around(picture, camera.project(at_height(frame_in, HEIGHT_IN)))
    part = part.for_views(camera, spots_in)
    said = [ask("finder", tones(each.cut(part, camera))[None], each.leans(camera)[None])[0] for each in overheads]
    views = list(zip(overheads, said, strict=True))
    leasts = _HOPELESS_LOGITS if least_logit is None else dict.fromkeys(_HOPELESS_LOGITS, least_logit)
    return Look(*(_found(kind, views, camera, least) for kind, least in leasts.items())), part


def close_up(first: Sightings, picture: Reduced, camera: Camera, mirrored: bool = False) -> Sightings:
    """What the network of their kind makes of some sightings."""
    output, views = first.output, CloseUps.of(first.output, camera, first.points_px, first.said)
    views = views.mirrored() if mirrored else views
    said = ask(output.NETWORK, tones(views.cut(picture, close_up_px(output))), views.hints)
    # A low view stretches an error on the table.
    said[:, output.LOG_ERRORS] += np.log((1 + views.uprights[:, 2:] ** -2) / 2) / 2
    return Sightings(output, said, views.pixels(said[:, output.POINTS].reshape(first.points_px.shape)))


def _pooled(first: Sightings, second: Sightings, placing: float = 1, say: float = 0.5) -> Sightings:
    """Two looks as one. The first's points count `placing` times, and it has a share `say` in the classes."""
    output, said = first.output, (first.said + second.said) / 2
    classes = np.s_[:, output.COLOUR.start : output.POINTS.start]
    said[classes] = say * first.said[classes] + (1 - say) * second.said[classes]
    share = placing * second.misses_in**2 / (first.misses_in**2 + placing * second.misses_in**2)
    said[:, output.LOG_ERRORS] = np.log(share * first.misses_in + (1 - share) * second.misses_in)
    return Sightings(output, said, second.points_px + share[..., None] * (first.points_px - second.points_px))


def _examined_beads(
    found: Sightings, picture: Reduced, camera: Camera, palette: Palette, size: BeadSize | None
) -> Evidence:
    """The finder cannot tell which way up a bead lies, so its places count for nothing.

    A doubtful bead has a second close-up, centred and in a mirror, on whether it is one.
    """
    waists = close_up(found, picture, camera)
    similarity = Similarity.of(picture, camera, waists.middles_px, palette)
    swayed = agreed(waists, similarity)
    seen = _pooled(found, centred(swayed, camera, overruled(waists, swayed)), 0, _FINDERS_SAY)
    logits, (low, high) = np.c_[found.presence, waists.presence], _DOUBTFUL_LOGITS
    if (doubtful := (waists.presence > low) & (logits.min(1) < high)).any():
        logits[doubtful, 1] = (logits[doubtful, 1] + close_up(seen.only(doubtful), picture, camera, True).presence) / 2
    return Evidence.of_beads(seen, logits, similarity, size)


def _seen_closely(found: Sightings, picture: Reduced, camera: Camera) -> Sightings:
    """Pyramids are few and the hardest to place, so they have a second close-up: centred, and in a mirror.

    Where the two disagree, the first was badly framed, and is taken again.
    """
    first = close_up(found, picture, camera)
    second = close_up(_pooled(found, first, _FINDERS_PLACING), picture, camera, mirrored=True)
    px_per_in = camera.px_per_in(at_height(camera.locate(second.middles_px)))
    gaps_in = np.linalg.norm(first.points_px - second.points_px, axis=-1).max(1) / px_per_in
    if (unsettled := (gaps_in > _SETTLED_IN) & (second.presence > _RETAKEN_LOGIT)).any():
        again = close_up(second.only(unsettled), picture, camera)
        first.said[unsettled], first.points_px[unsettled] = again.said, again.points_px
    return _pooled(first, second)


def _examined_pyramids(found: Sightings, picture: Reduced, camera: Camera) -> Evidence:
    close = _seen_closely(found, picture, camera)
    seen = _pooled(found, close, _FINDERS_PLACING, _FINDERS_SAY)
    # Only the finder is taught faces, and it rounds heights to the sizes.
    seen.said[:, PyramidOutput.FACE] = found.said[:, PyramidOutput.FACE]
    seen.said[:, PyramidOutput.LOG_HEIGHT] = close.said[:, PyramidOutput.LOG_HEIGHT]
    bodies = CloseUps.of(PyramidOutput, camera, seen.points_px, seen.said).cut(picture, _THUMBNAIL_PX)[_BODY]
    return Evidence.of_pyramids(seen, np.c_[found.presence, close.presence], dye_strengths(bodies))


def examined(
    found: Sightings, picture: Reduced, camera: Camera, palette: Palette = NO_PALETTE, size: BeadSize | None = None
) -> Evidence:
    """What the finder found, pooled with close-ups."""
    if found.output is BeadOutput:
        return _examined_beads(found, picture, camera, palette, size)
    return _examined_pyramids(found, picture, camera)


def look(
    picture: MatLike, camera: Camera, spots_in: Floats, palette: Palette = NO_PALETTE, size: BeadSize | None = None
) -> Look:
    """All that may be a piece round some table points, as `glance` takes them. The beads' `size` may be known."""
    found, part = glance(picture, camera, spots_in)
    return Look(
        *(
            examined(kind, part, camera, palette, size).weighed().distinct(camera) if len(kind.said) else kind
            for kind in found
        )
    )


def clarity(seen: Sequence[Sightings]) -> float:
    """The networks' mean logit for the pieces and their colours, which falls when those are out of shape or tinted."""
    presence = np.concatenate([kind.presence for kind in seen])
    colour = np.concatenate([np.diff(np.sort(kind.said[:, kind.output.COLOUR]))[:, -1] for kind in seen])
    logits = np.minimum(np.minimum(presence, colour), _MOST_LOGIT)
    return float(logits[presence > 0].sum() / (np.count_nonzero(presence > -2) + 1))


def _part_around(picture: MatLike, camera: Camera, places_in: Floats, reach_in: float) -> Reduced:
    part = Reduced.around(picture, camera.project(at_height(places_in[:, None] + reach_in * _AROUND)).reshape(-1, 2))
    return part.for_views(camera, at_height(places_in, HEIGHT_IN))


def close_ups_at(picture: MatLike, camera: Camera, places_in: Floats) -> tuple[Sightings, Reduced]:
    """What the bead network makes of beads at known places (n, 2), and that part of the picture."""
    part, middles_px = _part_around(picture, camera, places_in, 1), camera.project(at_height(places_in, HEIGHT_IN))
    known = Sightings(BeadOutput, np.zeros((len(places_in), BeadOutput.WIDTH)), middles_px[:, None])
    return close_up(known, part, camera), part


def measured_log_heights(picture: MatLike, camera: Camera, pyramids: Sightings) -> Floats:
    """The log of how tall some pyramids would stand, from two close-ups of each."""
    part = _part_around(picture, camera, camera.locate(pyramids.middles_px), _MOST_LEAN_IN)
    both = close_up(pyramids, part, camera), close_up(pyramids, part, camera, mirrored=True)
    return _pooled(*both).said[:, PyramidOutput.LOG_HEIGHT]


def likeliest_dye(picture: MatLike, camera: Camera, place_in: Point) -> Colour:
    """The colour of a bead that is known not to be clear."""
    [chances] = close_ups_at(picture, camera, np.array([place_in]))[0].colours
    return max(POLITICIANS, key=dict(zip(Colour, chances, strict=True)).__getitem__)
