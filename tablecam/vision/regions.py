"""From masks to shapes on the table, and from those to the covered areas of a reading."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import cv2
import numpy as np
import shapely

from tablecam.reading import Covered
from tablecam_calibration.camera import Floats

_NO_PARENT = -1
_LEAST_AREA_SQ_IN = 1
_LEAST_HOLE_SQ_IN = 16
"""A smaller gap, as between fingers or round a dark piece in glare, shows too little to count."""


def traced(mask: np.ndarray, places_in: Callable[[Floats], Floats], px_per_in: float) -> Iterator[shapely.Polygon]:
    """Each connected part of a mask, in inches. It may have holes, as a ring of arms has."""

    def within(contour: Floats, grown_px: float) -> shapely.Polygon:
        middles = shapely.make_valid(shapely.Polygon(places_in(contour[:, 0])))
        return middles.buffer(grown_px / px_per_in, 2).simplify(0.1)

    contours, links = cv2.findContours(mask.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    children: dict[int, list[int]] = defaultdict(list)
    for number, contour in enumerate(contours):
        if len(contour) > 3:
            children[links[0, number, 3]].append(number)
    for outer in children[_NO_PARENT]:
        holes = [within(contours[number], -0.5) for number in children[outer]]
        yield within(contours[outer], 0.5) - shapely.union_all([h for h in holes if h.area >= _LEAST_HOLE_SQ_IN])


def covered_by(cause: str, region: shapely.Geometry) -> Iterator[Covered]:
    """An area has only an outline, so a part with a hole is cut in two through it."""
    for part in (each for each in shapely.get_parts(region) if each.area >= _LEAST_AREA_SQ_IN):
        if not part.interiors:
            yield Covered(cause=cause, outline=np.round(part.simplify(0.05).exterior.coords[:-1], 2).tolist())
            continue
        left, bottom, _, top = part.bounds
        half = shapely.box(left, bottom, part.interiors[0].centroid.x, top)
        yield from (*covered_by(cause, part & half), *covered_by(cause, part - half))
