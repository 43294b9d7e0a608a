"""Finds out why a picture does not fit the size that was given: the size is wrong, or the picture is squashed.

Each explanation is put to the test by reading the picture again as if it were true.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from tablecam.errors import TablecamError
from tablecam.vision.cautions import resized
from tablecam.vision.looking import clarity
from tablecam.vision.palette import Palette
from tablecam.vision.photo import Photo
from tablecam.vision.reshaping import Reshaping
from tablecam.vision.size_evidence import SizeEvidence, SizeVerdict, weigh_size
from tablecam.vision.survey import Survey, calibrate, survey
from tablecam_calibration.camera import Floats
from tablecam_calibration.shape import Shape
from tablecam_calibration.solve import Calibration
from tablecam_calibration.table_size import TableSize

_SENSOR_SHAPES = (16 / 9, 4 / 3)
"""A squashed picture was one of these, long side over short, before it was fitted to another frame."""
_LOG_WIDENINGS = (0.04, 0.6)
"""The least that matters, and the most that is tried."""
_RIM_STRETCHES = (1.06, 1 / 1.06)
"""A size that is wrong by about this can be made to fit by taking the inside of a rim for the edge."""
_SUSPECT_CHANCE, _SUSPECT_SUPPORT = 0.2, -3
_NEAR_LOG_SCALE, _NEAR_LOG_STRETCH = 0.08, 0.01
_USUAL_FOCALS = (0.42, 1)
"""In diagonals. A squashed picture can pass for one taken from another height with an unusual lens."""
_FITTING_SPREADS = 3
_FITTING_STRETCH = 0.03
_PLAIN_CLARITY = 4
_SQUASH_COST = 3
"""The log of the odds against a picture being squashed."""
_MERIT_PER_CLARITY = 7


@dataclass(frozen=True)
class Request:
    """A picture with all that its user said of it. `corners_px` are in its own pixels."""

    photo: Photo
    table: TableSize
    assumed: bool
    corners_px: Floats | None
    palette: Palette

    def calibrated(self, reshaping: Reshaping, table: TableSize) -> tuple[Photo, Calibration]:
        photo = reshaping.apply(self.photo)
        corners_px = None if self.corners_px is None else reshaping.from_given(self.corners_px, self.photo.size_px)
        return photo, calibrate(photo, table, corners_px)

    def surveyed(self, photo: Photo, calibration: Calibration) -> Survey:
        # Four corners say which side is the width, but points on a rim do not say which way a round table is tilted.
        return survey(photo, calibration, self.palette, self.corners_px is None or len(self.corners_px) > 4)

    def trial(self, reshaping: Reshaping, table: TableSize) -> Survey | None:
        """A survey, if the edges are found and are near enough to these proportions to be worth one."""
        with suppress(TablecamError):
            photo, calibration = self.calibrated(reshaping, table)
            stretch, spread = calibration.proportions
            if abs(stretch) < _FITTING_SPREADS * spread + _FITTING_STRETCH:
                return self.surveyed(photo, calibration)
        return None

    def verdict(self, found: Survey) -> SizeVerdict:
        return weigh_size(found.evidence, self.table.shape, self.assumed)


def _at_better_size(request: Request, reshaping: Reshaping, first: Survey) -> Survey | None:
    """A wrong size bends the camera and misleads the networks, so it is measured best from a size that is near."""
    given, verdict = request.table, request.verdict(first)
    if verdict.chance_wrong > _SUSPECT_CHANCE or verdict.log_support < _SUSPECT_SUPPORT:
        likely, (width, depth) = resized(given, verdict.factors), np.log(verdict.factors)
        is_near = abs(width) < _NEAR_LOG_SCALE and abs(width - depth) < _NEAR_LOG_STRETCH
        return request.trial(reshaping, likely) if likely and not is_near else None
    if first.calibration.in_doubt and request.corners_px is None and given.shape is Shape.RECTANGLE:
        sizes = filter(None, (resized(given, (stretch, 1)) for stretch in _RIM_STRETCHES))
        trials = filter(None, (request.trial(reshaping, size) for size in sizes))
        return next((found for found in trials if found.calibration.misfit < first.calibration.misfit), None)
    return None


def _about_given_size(second: Survey, first: Survey) -> SizeEvidence:
    """The second's evidence, about the first's size and in its axes. What it did not measure is the first's."""
    one, other = first.calibration, second.calibration
    across = np.diff(one.camera.locate(other.corners_px[:2]), axis=0)[0]
    turned = bool(abs(across[1]) > abs(across[0]))
    width, depth = np.log(other.table.pale.size_in[:: -1 if turned else 1] / one.table.pale.size_in).tolist()
    better = (second.evidence.turned() if turned else second.evidence).rebased((width + depth) / 2, width - depth)
    return first.evidence.model_copy(update={name: value for name, value in better if value is not None})


def _has_odd_lens(found: Survey) -> bool:
    camera = found.calibration.camera
    shortest, longest = np.hypot(*camera.size_px) * np.array(_USUAL_FOCALS)
    return not (found.photo.focal_px or shortest < camera.focal_px < longest)


def _may_be_squashed(request: Request, found: Survey) -> bool:
    return _has_odd_lens(found) or not found.calibration.is_firm or not request.verdict(found).is_explained


def _widenings(photo: Photo) -> list[float]:
    """Those that would give the picture a sensor's shape."""
    (width, height), (least, most) = photo.size_px, _LOG_WIDENINGS
    shapes = _SENSOR_SHAPES if width >= height else tuple(1 / shape for shape in _SENSOR_SHAPES)
    return [each for each in (shape * height / width for shape in shapes) if least < abs(np.log(each)) < most]


def _unsquashed(request: Request, reshaping: Reshaping, least_merit: float) -> tuple[Reshaping, Survey] | None:
    """The way of stretching the picture, if there is one, in which it shows a table of the given size much better."""
    best = None
    for stretched in (replace(reshaping, widening=widening) for widening in _widenings(request.photo)):
        found = request.trial(stretched, request.table)
        if found and not _has_odd_lens(found) and (verdict := request.verdict(found)).chance_wrong < 0.5:
            merit = verdict.log_support + _MERIT_PER_CLARITY * clarity(found.seen) - _SQUASH_COST
            if merit > least_merit:
                best, least_merit = (stretched, found), merit
    return best


def diagnose(request: Request, reshaping: Reshaping) -> tuple[Reshaping, Survey]:
    """The picture at its given size, unsquashed if that explains it best, with the best evidence about that size."""
    try:
        first = request.surveyed(*request.calibrated(reshaping, request.table))
    except TablecamError:
        # With nothing to compare it with, a squash is believed only if plain pieces bear it out.
        if mended := _unsquashed(request, reshaping, _MERIT_PER_CLARITY * _PLAIN_CLARITY):
            return mended
        raise
    suspect = _may_be_squashed(request, first)
    if second := _at_better_size(request, reshaping, first):
        # Sightings are in pixels, so the clearer ones serve either camera.
        clearer = max(first.seen, second.seen, key=clarity)
        first = replace(first, seen=clearer, evidence=_about_given_size(second, first))
    merit = request.verdict(first).log_support + _MERIT_PER_CLARITY * clarity(first.seen)
    return (_unsquashed(request, reshaping, merit) if suspect else None) or (reshaping, first)
