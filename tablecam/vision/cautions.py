"""What is wrong with a view as a whole, in sentences for a player."""

from collections.abc import Iterator

import numpy as np

from tablecam.reading import Covered
from tablecam.vision.coverage import spots_in_view
from tablecam.vision.light import CLIPPED, DARKEST, is_burnt_out, table_colours
from tablecam.vision.occlusion import Cause
from tablecam.vision.photo import Photo
from tablecam.vision.placing import POLL_REACH_IN
from tablecam.vision.size_evidence import SizeEvidence, SizeVerdict
from tablecam_calibration.solve import Calibration
from tablecam_calibration.table_size import LARGEST_SIDE_IN, SMALLEST_SIDE_IN, TableSize

GOOD_PX_PER_IN = 15
LOWEST_ELEVATION_DEG = 33
INDISTINCT = "Many pieces are hard to make out, so others may be missed. The picture may be blurred, shaken or too dim."
_MOST_CLIPPED_SHARE = 0.2
_WIDE_SPREAD_IN = 0.0625
_PROBABLY_WRONG = 0.8
_MEASURED_SPREAD = 0.05
"""A scale that is known no better than this is not worth giving."""
_COVERS = {
    Cause.OBJECT: "A hand, an arm or some other thing covers part of the table, so pieces there may be hidden.",
    Cause.LETTERING: "Lettering lies over the table, so pieces there may be hidden. Turn off the camera's clock.",
    Cause.GLARE: "Part of the table is too bright to see, so pieces there may be hidden. Shade it, or move the lamp.",
}


def view_cautions(photo: Photo, calibration: Calibration, width_known: bool) -> Iterator[str]:
    camera, (spots, share) = calibration.camera, spots_in_view(calibration)
    middle = spots.mean(0, keepdims=True)
    if calibration.evidence.edge_missing:
        yield "One edge of the table is not in the picture, or cannot be made out, so it is only where it ought to be."
    if share < 0.995:
        yield f"{1 - share:.0%} of the table is outside the picture, and pieces there are not listed."
    if camera.px_per_in(middle)[0] < GOOD_PX_PER_IN:
        yield "The table is small in the picture, so pieces may be misread. Move closer or use more pixels."
    if camera.elevation_deg(middle)[0] < LOWEST_ELEVATION_DEG:
        yield "The view is low, so pieces may hide each other. Raise the camera."
    if len(colours := table_colours(photo, calibration)):
        if np.median(colours.max(1)) < DARKEST:
            yield "The table is very dark in the picture, so pieces may be misread. Add light."
        if np.mean(colours.max(1) >= CLIPPED) > _MOST_CLIPPED_SHARE and not is_burnt_out(colours):
            yield "The table is too bright for the camera, so pieces may be misread or misplaced. Lower the exposure."
    if calibration.in_doubt:
        yield f"Not sure of the edges of this {calibration.table} table. Check the outline on the photo."
    elif (spread := calibration.spread_in(middle, POLL_REACH_IN)[0]) > _WIDE_SPREAD_IN:
        yield f"This view fixes distances only to about {2 * spread:.2f} in. Get the whole edge in the picture."
    if not width_known:
        yield "This view leaves open which way the table lies. Take it from a corner or from higher up."


def cover_cautions(covered: tuple[Covered, ...]) -> Iterator[str]:
    return (sentence for cause, sentence in _COVERS.items() if any(area.cause == cause for area in covered))


def resized(given: TableSize, factors: tuple[float, float]) -> TableSize | None:
    """The size with its width and depth multiplied, unless no table could have it."""
    width, depth = (round(side, 1) for side in (given.pale.size_in * factors).tolist())
    possible = min(width, depth) >= SMALLEST_SIDE_IN and max(width, depth) <= LARGEST_SIDE_IN
    return TableSize(width, depth, given.shape) if possible else None


def size_caution(given: TableSize, evidence: SizeEvidence, verdict: SizeVerdict) -> tuple[str | None, TableSize | None]:
    """A sentence if the size is probably wrong, and the size to use if the pyramids have measured it."""
    if verdict.chance_wrong < _PROBABLY_WRONG:
        misfit = f"The edges and the pieces do not quite fit a {given} table. Check its size."
        return None if verdict.is_explained else misfit, None
    scale, (width, depth), likely = evidence.scale_by_pyramids, verdict.factors, resized(given, verdict.factors)
    if scale and scale.spread < _MEASURED_SPREAD and likely:
        return f"By its pyramids this table is about {likely}, not {given}. Check its size.", likely
    if width == depth:
        too = "small" if width > 1 else "large"
        return f"The pieces look far too {too} for a {given} table. Check its size.", None
    ratio = given.width_in * width / (given.depth_in * depth)
    sides = f"one side looks {max(ratio, 1 / ratio):.2f} times the other"
    return f"This table does not have the proportions of {given}: {sides}. Check its size.", None


def hidden_edge_caution(calibration: Calibration, covered: tuple[Covered, ...]) -> str | None:
    """The other cause of a table that seems not to be its size."""
    arm_over_table = any(area.cause == Cause.OBJECT for area in covered)
    if calibration.partly_traced and arm_over_table and not calibration.in_doubt:
        return "Part of the edge is hidden, and an arm may have been taken for it. Check the outline before the size."
    return None


def squash_caution(widening: float) -> str:
    way = "from side to side" if widening > 1 else "from top to bottom"
    return f"The picture is squashed {way}, and was stretched back to be read. Set the camera to its own resolution."
