"""Reads a photo: solves the camera, finds candidates, looks at each twice and lists the pieces."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike, fspath

import numpy as np
from pydantic import ValidationError

from calibration.calibrate import CalibrationError, from_corners, from_edges, settle_width
from calibration.camera import Camera, Floats, at_height
from calibration.solve import Calibration
from calibration.table_size import TableSize
from tablecam.errors import TablecamError
from tablecam.landscape import Landscape, Table
from tablecam.pieces import CARD_TABLE_IN, Point
from tablecam.reading import Reading, first_fault
from tablecam.vision.candidates import Candidates, find_candidates, overhead_of
from tablecam.vision.cautions import cautions, check_readable, spots_in_view
from tablecam.vision.listing import Listing, list_pieces
from tablecam.vision.networks import BeadOutput, PyramidOutput, shipped
from tablecam.vision.photo import Photo
from tablecam.vision.placing import place_beads, place_pyramids, uprights_among
from tablecam.vision.sightings import Output, look, look_again
from tablecam.vision.views import CLOSE_UP_PX_PER_IN, OVERHEAD_HEIGHT_IN, OVERHEAD_PX_PER_IN, Reduced

_MARGIN_IN = 1.0


@dataclass(frozen=True)
class Scan:
    """A reading with the photo and the camera that it came from, which drawing on the photo needs."""

    reading: Reading
    photo: Photo
    calibration: Calibration

    @property
    def camera(self) -> Camera:
        return self.calibration.camera


def _calibrate(photo: Photo, table: TableSize, corners_px: Sequence[Point] | None) -> Calibration:
    try:
        if corners_px is None:
            return from_edges(photo.pixels, table, photo.focal_px)
        return from_corners(corners_px, photo.size_px, table, photo.focal_px)
    except CalibrationError as error:
        raise TablecamError(str(error)) from error


def _candidates(picture: Reduced, camera: Camera, spots_in: Floats) -> list[Candidates]:
    """Possible beads, then pyramids. The view takes in the tips that lean out over the far edge."""
    tips = camera.locate(camera.project(at_height(spots_in[:, :2], 1)), OVERHEAD_HEIGHT_IN)
    both = np.vstack([spots_in[:, :2], np.clip(tips, spots_in[:, :2] - 3, spots_in[:, :2] + 3)])
    overhead = overhead_of(both.min(0) - _MARGIN_IN, both.max(0) + _MARGIN_IN)
    return find_candidates(shipped("finder"), picture, camera, overhead)


def _size(table: TableSize | str | None) -> TableSize:
    try:
        return TableSize.parse(table) if isinstance(table, str) else table or TableSize(CARD_TABLE_IN, CARD_TABLE_IN)
    except ValueError as error:
        raise TablecamError(str(error)) from error


def scan(
    path: str | PathLike[str] | Photo, table: TableSize | str | None = None, corners: Sequence[Point] | None = None
) -> Scan:
    """Find the pale and every piece in a photo.

    `table` is its size, such as "34x34" or "86x86cm"; without it a card table is assumed, and the reading says so.
    `corners` are four pixels in order round the table, the first two along its width; without them they are found.
    """
    size, photo = _size(table), path if isinstance(path, Photo) else Photo.open(path)
    calibration = _calibrate(photo, size, corners)
    camera, (spots, _) = calibration.camera, spots_in_view(calibration)
    px_per_in = float(np.median(camera.px_per_in(spots)))
    check_readable(photo, px_per_in)
    fine = Reduced(photo.pixels).by(px_per_in / CLOSE_UP_PX_PER_IN)
    maybe_beads, maybe_pyramids = _candidates(fine.by(px_per_in / OVERHEAD_PX_PER_IN), camera, spots)

    # With an edge missing, the camera starts far out and only the pyramids' lean can bring it in.
    for _ in range(4 if calibration.evidence.edge_missing else 1):
        glimpsed = look(PyramidOutput, fine, camera, maybe_pyramids).distinct(camera)
        calibration = calibration.with_uprights(uprights_among(place_pyramids(glimpsed, camera), camera))
        camera = calibration.camera
    calibration, width_known = (calibration, True) if corners is not None else settle_width(calibration)
    camera = calibration.camera
    pyramids = place_pyramids(look_again(glimpsed, fine, camera), camera)
    glimpsed = look(BeadOutput, fine, camera, maybe_beads).distinct(camera)
    beads = place_beads(look_again(glimpsed, fine, camera), camera)

    listing = list_pieces(beads, pyramids, calibration)
    solved_px = calibration.corners_px.round(1).tolist()
    try:
        reading = Reading(
            file=None if isinstance(path, Photo) else fspath(path),
            table=Table(width=size.width_in, depth=size.depth_in, corners=solved_px, assumed=table is None),
            bead_height=round(beads.height_in, 3),
            bead_diameter=round(beads.diameter_in, 2),
            beads=listing.beads,
            pyramids=listing.pyramids,
            doubts=listing.doubts,
            warnings=tuple(cautions(photo, calibration, pyramids, width_known)),
        )
    except ValidationError as error:
        raise TablecamError(f"the table holds more than a game does: {first_fault(error)}") from error
    return Scan(reading, photo, calibration)


def read_patch(photo: Photo, calibration: Calibration, spots_in: Floats, known: Landscape) -> Listing:
    """The pieces round some table points (n, 3), with the camera already solved and beads like those of `known`."""
    camera = calibration.camera
    px_per_in = float(np.median(camera.px_per_in(spots_in)))
    fine = Reduced(photo.pixels).by(px_per_in / CLOSE_UP_PX_PER_IN)
    candidates = _candidates(fine.by(px_per_in / OVERHEAD_PX_PER_IN), camera, spots_in)
    outputs: tuple[Output, Output] = (BeadOutput, PyramidOutput)
    beads, pyramids = (
        look_again(look(output, fine, camera, spots).distinct(camera), fine, camera)
        for output, spots in zip(outputs, candidates, strict=True)
    )
    size_in = (known.bead_height, known.bead_diameter)
    return list_pieces(place_beads(beads, camera, size_in), place_pyramids(pyramids, camera), calibration)
