"""Puts a new view into the game's axes. The pour is the table's fingerprint: no two ways round look alike."""

import math
from dataclasses import dataclass
from typing import TypeVar, cast

import cv2
import numpy as np

from tablecam.landscape import Either, Pyramid
from tablecam.reading import Doubt
from tablecam.vision.views import HEIGHT_IN
from tablecam_calibration.camera import Camera, Floats, at_height
from tablecam_calibration.drift import reposed, turned
from tablecam_calibration.pale import Pale
from tablecam_calibration.solve import Calibration

LEAST_MATCHES = 5
_MATCH_IN = 0.25
_REACH_IN = 4.0
"""How far out a view may be, after a knock or through taking a rim for the edge."""
_MOST_TURNS = 4

Thing = TypeVar("Thing", bound=Either | Doubt)


def relocated(thing: Thing, seen_by: Camera, camera: Camera) -> Thing:
    """Something that one camera placed, where another puts the same pixels."""
    heading = math.radians(getattr(thing, "heading", None) or 0)
    ends = np.add(thing.centre, [(0, 0), (math.cos(heading), math.sin(heading))])
    centre, ahead = camera.locate(seen_by.project(at_height(ends, HEIGHT_IN)), HEIGHT_IN)
    fields = dict(zip("xy", centre.round(3).tolist(), strict=True))
    if isinstance(thing, Pyramid) and thing.heading is not None:
        fields["heading"] = round(math.degrees(math.atan2(*(ahead - centre)[::-1])) % (360 if thing.lying else 90), 1)
    return cast(Thing, thing.model_copy(update=fields))


def _nearest_turn_deg(pale: Pale, turn_deg: float) -> float:
    turns = np.array(pale.turns_deg(0.01, _REACH_IN / 4))
    return float(turns[np.cos(np.radians(turns - turn_deg)).argmax()])


def turned_towards(calibration: Calibration, last: Camera) -> Calibration:
    """With no pour to go by, the camera is taken to have turned as little as may be from where it was last."""
    (a, b), (c, d) = (last.camera_from_table.T @ calibration.camera.camera_from_table)[:2, :2]
    return turned(calibration, _nearest_turn_deg(calibration.table.pale, math.degrees(math.atan2(c - b, a + d))))


@dataclass(frozen=True)
class Match:
    """Pieces that are known to be at `known_in` (n, 2) show at `pixels`. The outline alone gave the `calibration`."""

    calibration: Calibration
    pixels: Floats
    known_in: Floats

    @property
    def seen_in(self) -> Floats:
        return self.calibration.camera.locate(self.pixels, HEIGHT_IN)

    def aligned(self, share: float = 0) -> Calibration:
        """The camera that sees the pieces where they are known to be, or a share of the way to where it puts them."""
        seen, box = at_height(self.seen_in, 1), at_height(self.calibration.table.pale.box_in, 1)
        places = self.known_in + share * (self.seen_in - self.known_in)
        # The corners hold the camera steady where the pieces are all in one part of the table.
        corners = box[:, :2] + (places - seen[:, :2]).mean(0)
        if len(seen) > 2 * LEAST_MATCHES:
            corners = box @ np.linalg.lstsq(seen, places)[0]
        points = np.vstack([at_height(places, HEIGHT_IN), at_height(corners)])
        return reposed(self.calibration, points, np.vstack([self.pixels, self.calibration.corners_px]))

    def knocked(self, last: Calibration) -> Calibration | None:
        """What was `last` known of the lens and the edge, posed by the pieces alone, unless the camera has gone far."""
        if last.camera.size_px != self.calibration.camera.size_px or last.apart_in(self.calibration) > _REACH_IN:
            return None
        return reposed(last, at_height(self.known_in, HEIGHT_IN), self.pixels)


def _coinciding(seen_in: Floats, known_in: Floats) -> tuple[np.ndarray, np.ndarray]:
    """Which of places (n, 2) and (m, 2) coincide: a Hough vote for the shift, then iterative closest point."""
    offsets = (known_in - seen_in[:, None]).reshape(-1, 2)
    edges = np.arange(-_REACH_IN, _REACH_IN, _MATCH_IN / 2)
    votes = cv2.GaussianBlur(np.histogramdd(offsets, bins=(edges, edges))[0], (0, 0), 1)
    shift = edges[np.array(np.unravel_index(votes.argmax(), votes.shape))] + _MATCH_IN / 4
    moved, terms = seen_in + shift, at_height(seen_in, 1)
    for slack in (1.6, 1.6, 1.3, 1):
        gaps = np.linalg.norm(moved[:, None] - known_in, axis=-1)
        ones = np.flatnonzero(gaps.min(1) < slack * _MATCH_IN)
        others = gaps.argmin(1)[ones]
        if len(ones) > 2 * LEAST_MATCHES:
            moved = terms @ np.linalg.lstsq(terms[ones], known_in[others])[0]
    return ones, others


def _likely_turns_deg(pale: Pale, seen_in: Floats, known_in: Floats) -> list[float]:
    """Of the turns that map the table on to itself, a few that are far apart and bring the most pieces together."""
    turns = np.array(pale.turns_deg(1, _REACH_IN / 4))
    likely: list[float] = []
    known = known_in @ [1, 1j]
    met = np.array(
        [(np.abs((pale.turned(seen_in, t) @ [1, 1j])[:, None] - known) < 2 * _MATCH_IN).sum() for t in turns]
    )
    while len(turns) and len(likely) < _MOST_TURNS:
        likely.append(float(turns[met.argmax()]))
        apart = np.cos(np.radians(turns - likely[-1])) < math.cos(math.radians(20))
        turns, met = turns[apart], met[apart]
    return likely


def match(calibration: Calibration, seen_in: Floats, known_in: Floats) -> Match | None:
    """Turn a view so that the pieces that it places (n, 2) fall on known ones (m, 2), if enough of them do."""
    pale, fewer = calibration.table.pale, min(len(seen_in), len(known_in))
    if fewer < LEAST_MATCHES:
        return None
    tried = [_coinciding(pale.turned(seen_in, turn), known_in) for turn in _likely_turns_deg(pale, seen_in, known_in)]
    (ones, others), (rival, _), *_ = sorted(tried, key=lambda pair: -len(pair[0]))
    # A tight heap matches in part whichever way it is turned.
    if len(ones) < max(LEAST_MATCHES, 0.4 * fewer, 1.3 * len(rival)):
        return None
    seen, known = ((places - places.mean(0)) @ [1, 1j] for places in (seen_in[ones], known_in[others]))
    turn_deg = _nearest_turn_deg(pale, float(np.angle(np.vdot(seen, known), deg=True)))
    pixels = calibration.camera.project(at_height(seen_in[ones], HEIGHT_IN))
    return Match(turned(calibration, turn_deg), pixels, known_in[others])
