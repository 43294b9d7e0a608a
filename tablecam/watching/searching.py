"""Finds the table afresh, when watching starts or the camera has been moved."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from tablecam.errors import TablecamError
from tablecam.landscape import Either, centres_in
from tablecam.pieces import Point
from tablecam.vision.photo import Photo
from tablecam.vision.scanning import Scan, scan
from tablecam.watching.registration import LEAST_MATCHES, Match, match
from tablecam_calibration.camera import Floats
from tablecam_calibration.table_size import TableSize

_THUMBNAIL_PX = (160, 120)
_STEADY_PX_PER_S = 10
_STEADY_LIGHT_PER_S = 0.25
_LONGEST_GAP_S = 2


@dataclass(frozen=True)
class Found:
    scan: Scan
    by_edges: bool
    """Rather than by corners that were given."""
    match: Match | None


def search(
    photo: Photo,
    table: TableSize | None,
    outlines: Sequence[Sequence[Point] | None],
    known: Sequence[Sequence[Either]],
    mirrored: bool,
) -> Found:
    """Scan by the first outline, where None is the table's edges, unless only a later one shows the known pieces.

    If they show in a mirror, the picture is flipped.
    """
    patterns = [centres_in(pieces) for pieces in known if len(pieces) >= LEAST_MATCHES]
    outcomes: list[Found | TablecamError] = []
    for corners in outlines if patterns else outlines[:1]:
        try:
            seen = scan(photo, table, corners, mirrored=mirrored)
        except TablecamError as error:
            outcomes.append(error)
            continue
        if found := _matched(seen, patterns):
            return Found(seen, corners is None, found)
        if _matched(seen, [pattern * [-1, 1] + (seen.reading.table.width, 0) for pattern in patterns]):
            seen = scan(photo, table, corners, mirrored=not mirrored)
            return Found(seen, corners is None, _matched(seen, patterns))
        outcomes.append(Found(seen, corners is None, None))
    if isinstance(outcomes[0], TablecamError):
        raise outcomes[0]
    return outcomes[0]


def _matched(seen: Scan, patterns: Sequence[np.ndarray]) -> Match | None:
    matches = (match(seen.calibration, centres_in(seen.reading.pieces), pattern) for pattern in patterns)
    return next(filter(None, matches), None)


def _is_steady(last: Floats, now: Floats, gap_s: float) -> bool:
    """A camera in the hand sways, and one that has just been opened is still finding its exposure."""
    shift_px, _ = cv2.phaseCorrelate(last.copy(), now.copy(), cv2.createHanningWindow(_THUMBNAIL_PX, cv2.CV_32F))
    brightening = np.median(np.log((now + 1) / (last + 1)))
    return bool(math.hypot(*shift_px) < _STEADY_PX_PER_S * gap_s and abs(brightening) < _STEADY_LIGHT_PER_S * gap_s)


class SearchTimer:
    """Says when a search of video is worth its cost: once the camera is steady, and less often after each failure."""

    def __init__(self, time_s: float) -> None:
        self.since_s = self._time_s = self._searched_s = time_s
        self._gap_s = 0.0
        self._thumbnail: Floats | None = None

    def is_due(self, photo: Photo, time_s: float) -> bool:
        step = max(photo.size_px[0] // (3 * _THUMBNAIL_PX[0]), 1)
        green = cv2.resize(photo.pixels[::step, ::step, 1], _THUMBNAIL_PX, interpolation=cv2.INTER_AREA)
        last, self._thumbnail = self._thumbnail, green.astype(np.float32)
        steady = last is not None and _is_steady(last, self._thumbnail, time_s - self._time_s)
        self._time_s = time_s
        if abs(time_s - self._searched_s) < (self._gap_s if steady else _LONGEST_GAP_S):
            return False
        self._searched_s, self._gap_s = time_s, min(self._gap_s + 0.3, _LONGEST_GAP_S)
        return True
