"""One attempt at a picture: the camera for a given size, all that may be a piece, and what they say of that size."""

from dataclasses import dataclass

import numpy as np

from tablecam.errors import TablecamError
from tablecam.vision.coverage import check_scale, spots_in_view
from tablecam.vision.guessing import guess_scale
from tablecam.vision.light import in_glare
from tablecam.vision.looking import Look
from tablecam.vision.palette import Palette
from tablecam.vision.photo import Photo
from tablecam.vision.placing import place_pyramids, rods_among
from tablecam.vision.size_evidence import SizeEvidence
from tablecam.vision.sizing import size_evidence
from tablecam.vision.tint import look_in_best_tint
from tablecam_calibration.calibrate import from_corners, from_edges, settle_width
from tablecam_calibration.camera import Camera, Floats
from tablecam_calibration.errors import CalibrationError
from tablecam_calibration.solve import Calibration
from tablecam_calibration.table_size import TableSize

_MOST_LOOKS = 4
_MOST_CAMERA_SHIFT = 0.1
"""As a share of its height."""


@dataclass(frozen=True)
class Survey:
    photo: Photo
    calibration: Calibration
    seen: Look
    evidence: SizeEvidence
    width_known: bool = True


def calibrate(photo: Photo, table: TableSize, corners_px: Floats | None) -> Calibration:
    try:
        if corners_px is None:
            return from_edges(photo.pixels, table, photo.focal_px)
        return from_corners(corners_px, photo.size_px, table, photo.focal_px)
    except CalibrationError as error:
        raise TablecamError(str(error)) from error


def _is_far(one: Camera, other: Camera) -> bool:
    """Whether a view straightened by one would mislead the networks about the other's."""
    return bool(np.linalg.norm(one.position_in - other.position_in) > _MOST_CAMERA_SHIFT * one.position_in[2])


def _look_over(photo: Photo, calibration: Calibration, palette: Palette) -> Look:
    camera, (spots, _) = calibration.camera, spots_in_view(calibration)
    check_scale(float(np.median(camera.px_per_in(spots))))
    return look_in_best_tint(photo, camera, spots, palette)


def _measurable(seen: Look, photo: Photo, camera: Camera) -> Look:
    """Glare eats into the outlines of the pyramids in it, which would pass for another lens or a larger table."""
    return seen._replace(pyramids=seen.pyramids.only(~in_glare(photo, camera, seen.pyramids.middles_px)))


def survey(photo: Photo, calibration: Calibration, palette: Palette, may_turn: bool) -> Survey:
    """Look, and correct the camera by the pyramids, until it stays put. The table `may_turn` the other way."""
    for _ in range(_MOST_LOOKS):
        camera, seen = calibration.camera, _look_over(photo, calibration, palette)
        measurable = _measurable(seen, photo, camera)
        calibration = calibration.with_rods(rods_among(place_pyramids(measurable.pyramids, camera), camera))
        calibration, width_known = settle_width(calibration) if may_turn else (calibration, True)
        if not _is_far(camera, calibration.camera):
            break
    guess = guess_scale(measurable, photo.pixels, calibration)
    return Survey(photo, calibration, seen, size_evidence(photo, calibration, guess), width_known)
