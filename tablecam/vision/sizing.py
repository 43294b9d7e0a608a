"""How large the table is, by things of known size that lie on it."""

from dataclasses import replace
from os import PathLike

import numpy as np

from calibration import sheet
from calibration.calibrate import CalibrationError
from calibration.camera import Camera, Floats
from calibration.table_size import LARGEST_SIDE_IN, SMALLEST_SIDE_IN, TableSize
from tablecam.errors import TablecamError
from tablecam.pieces import Point, Size
from tablecam.vision.candidates import Candidates
from tablecam.vision.networks import PyramidOutput
from tablecam.vision.photo import Photo
from tablecam.vision.sightings import Sightings, look
from tablecam.vision.views import Reduced

MOST_SIZE_ERROR = 0.05
_LOG_HEIGHTS = np.log([size.height_in for size in Size])
_FEWEST_PYRAMIDS = 4
_MOST_PYRAMIDS = 12
_SUSPECT_MISS = 0.022
_TRIED_SCALES = np.exp(np.linspace(-0.32, 0.32, 9))
_HEIGHT_SPREAD = 0.025
_STRAY_ODDS = 0.05
_SURPRISE_PER_LOG_SCALE = 8
_CONVINCING = 3
"""A log likelihood ratio."""


def _misses(pyramids: Sightings) -> Floats:
    """The log of how much taller each seems than the nearest size."""
    misses = pyramids.said[:, PyramidOutput.LOG_HEIGHT, None] - _LOG_HEIGHTS
    return misses[np.arange(len(misses)), np.abs(misses).argmin(1)]


def _merit(pyramids: Sightings, scale: float) -> float:
    fits = np.log(np.exp(-((_misses(pyramids) / _HEIGHT_SPREAD) ** 2) / 2) + _STRAY_ODDS)
    return float((fits - np.log(_STRAY_ODDS)).sum() - _SURPRISE_PER_LOG_SCALE * abs(np.log(scale)))


def likely_size(given: TableSize, pyramids: Sightings, picture: Reduced, camera: Camera) -> Point | None:
    """The table's width and depth by its pyramids, if `given` is plainly wrong.

    The network leans towards the true sizes, so it is asked again at other scales until nothing is left over. The sizes
    differ only in scale, so pyramids of one size alone can pass for the next, and the least change is preferred.
    """
    plain = pyramids.only(np.argsort(-pyramids.presence)[: min(np.sum(pyramids.chances > 0.9), _MOST_PYRAMIDS)])
    if len(misses := _misses(plain)) < _FEWEST_PYRAMIDS:
        return None
    if abs(np.median(misses)) < _SUSPECT_MISS / 2 and np.median(np.abs(misses)) < _SUSPECT_MISS:
        return None

    def seen_at(scale: float) -> Sightings:
        scaled = replace(camera, position_in=camera.position_in * scale)
        return look(PyramidOutput, picture, scaled, Candidates(plain.middles_px, plain.marks))

    scale = max(_TRIED_SCALES.tolist(), key=lambda scale: _merit(seen_at(scale), scale))
    for _ in range(3):
        misses = _misses(seen := seen_at(scale))
        scale /= float(np.exp(np.median(misses) if len(misses) else 0))
    sides = round(given.width_in * scale, 1), round(given.depth_in * scale, 1)
    wrong = abs(1 / scale - 1) > MOST_SIZE_ERROR and _merit(seen, scale) - _merit(plain, 1) > _CONVINCING
    return sides if wrong and all(SMALLEST_SIDE_IN <= side <= LARGEST_SIDE_IN for side in sides) else None


def measure_table(path: str | PathLike[str] | Photo, paper: str = "letter") -> TableSize:
    """The size of a table, longer side first, from a photo of it with a sheet of "letter" or "a4" paper on it."""
    try:
        kind = sheet.Paper(paper.strip().lower())
    except ValueError as error:
        raise TablecamError(f"'{paper}' is not a size of paper: use {' or '.join(sheet.Paper)}") from error
    photo = path if isinstance(path, Photo) else Photo.open(path)
    try:
        return sheet.measure_table(photo.pixels, kind, photo.focal_px)
    except CalibrationError as error:
        raise TablecamError(str(error)) from error
