"""How large the table is, by things of known size that lie on it."""

from os import PathLike

import numpy as np

from tablecam.errors import TablecamError
from tablecam.vision.guessing import Guess, rescaled
from tablecam.vision.looking import measured_log_heights
from tablecam.vision.networks import LOG_HEIGHTS, PyramidOutput, nearest_size
from tablecam.vision.photo import Photo
from tablecam.vision.roundness import stretch_by_beads
from tablecam.vision.size_evidence import Estimate, SizeEvidence
from tablecam.vision.views import Reduced
from tablecam_calibration import sheet
from tablecam_calibration.camera import Camera, Floats
from tablecam_calibration.errors import CalibrationError
from tablecam_calibration.shape import Shape
from tablecam_calibration.solve import Calibration
from tablecam_calibration.table_size import TableSize

_GUESS_SPREAD = 0.1
_CAMERA_SPREAD = 0.005
"""A table is never quite a rectangle, nor a lens quite like its model."""
_SETTLED_STRETCH = 0.04
"""Where the camera holds the proportions nearer than this, the beads can add nothing."""
_SHARED_SPREAD = 0.013
"""Blur and light make all the pyramids in a picture seem larger or smaller together."""
_IMAGINED_PYRAMIDS = 3
_TRIED_LOG_SCALES = np.linspace(-0.32, 0.32, 65)
_HEIGHT_SPREAD = 0.03
_STRAY_ODDS = 0.05
_SURPRISE_PER_LOG_SCALE = 8


def _misses(log_heights: Floats) -> Floats:
    """The log of how much taller each seems than the nearest size."""
    return log_heights - LOG_HEIGHTS[nearest_size(log_heights)]


def _merit(log_heights: Floats, log_scale: float) -> float:
    fits = np.log(np.exp(-((_misses(log_heights) / _HEIGHT_SPREAD) ** 2) / 2) + _STRAY_ODDS)
    return float(fits.sum() - _SURPRISE_PER_LOG_SCALE * abs(log_scale))


def _scale_by_pyramids(photo: Photo, camera: Camera, guess: Guess) -> Estimate | None:
    """The log of how much larger the table is than the camera was solved for.

    The sizes differ only in scale, so pyramids of one size alone can pass for the next, and the least change from the
    `guess` is preferred. The network measures them best at their true scale.
    """
    plain = guess.seen.pyramids.only(guess.seen.pyramids.chances > 0.9)
    if not (count := len(plain.said)):
        return Estimate(value=np.log(guess.scale), spread=_GUESS_SPREAD) if guess.scale != 1 else None
    heights = plain.said[:, PyramidOutput.LOG_HEIGHT]
    log_scale = max(_TRIED_LOG_SCALES.tolist(), key=lambda log_scale: _merit(heights + log_scale, log_scale))
    heights = heights + log_scale
    if abs(log_scale) > _HEIGHT_SPREAD:
        nearer = rescaled(camera, guess.scale * np.exp(log_scale))
        heights = measured_log_heights(photo.pixels, nearer, plain.plus(PyramidOutput.LOG_HEIGHT, log_scale))
    misses = _misses(heights)
    scatter = 1.5 * np.median(np.abs(misses - np.median(misses)))
    # The scatter of a few says little, so it is pooled with that of some imagined ones.
    variance = (count * scatter**2 + _IMAGINED_PYRAMIDS * _HEIGHT_SPREAD**2) / (count + _IMAGINED_PYRAMIDS)
    spread = np.sqrt(_SHARED_SPREAD**2 + 1.5 * variance / count)
    return Estimate(value=np.log(guess.scale) + log_scale - np.median(misses), spread=spread)


def size_evidence(photo: Photo, calibration: Calibration, guess: Guess) -> SizeEvidence:
    """What one picture says of the table's size. The calibration should know of the pyramids that stand in it."""
    camera = calibration.camera
    by_camera = by_beads = None
    if calibration.table.shape is Shape.RECTANGLE:
        stretch, spread = calibration.proportions
        by_camera = Estimate(value=stretch, spread=np.hypot(spread, _CAMERA_SPREAD))
        if abs(stretch) + spread > _SETTLED_STRETCH:
            by_beads = stretch_by_beads(Reduced(photo.pixels), rescaled(camera, guess.scale), guess.seen.beads)
    right_x, right_y, _ = camera.camera_from_table[0]
    # Where the camera takes up a stretch by tilting, only the scale from left to right in the picture stays true.
    tilt = 1 - camera.camera_from_table[2, 2] ** 8
    return SizeEvidence(
        stretch_by_camera=by_camera,
        stretch_by_beads=by_beads,
        scale_by_pyramids=_scale_by_pyramids(photo, camera, guess),
        stretch_in_scale=tilt * (right_x**2 - right_y**2) / 2,
    )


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
