"""Reads a photo: solves the camera, finds candidates, looks at each twice and lists the pieces."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike, fspath

import numpy as np
from pydantic import ValidationError

from calibration.calibrate import CalibrationError, from_corners, from_edges, settle_width
from calibration.camera import Camera, Floats
from calibration.solve import Calibration
from calibration.table_size import TableSize
from tablecam.errors import TablecamError
from tablecam.landscape import Landscape, Table
from tablecam.pieces import CARD_TABLE_IN, Point
from tablecam.reading import Reading, first_fault
from tablecam.vision.candidates import Search, search
from tablecam.vision.cautions import cautions, check_colour, check_scale, spots_in_view
from tablecam.vision.kinship import BeadSet
from tablecam.vision.listing import Listing, list_pieces
from tablecam.vision.networks import BeadOutput, PyramidOutput
from tablecam.vision.photo import Photo
from tablecam.vision.placing import PlacedBeads, PlacedPyramids, place_beads, place_pyramids, uprights_among
from tablecam.vision.sightings import Sightings, look, look_again
from tablecam.vision.sizing import likely_size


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


def parse_size(table: TableSize | str | None) -> TableSize:
    """A size as it was given or typed; with none, a card table's."""
    try:
        return TableSize.parse(table) if isinstance(table, str) else table or TableSize(CARD_TABLE_IN, CARD_TABLE_IN)
    except ValueError as error:
        raise TablecamError(str(error)) from error


def _place(
    found: Search, pyramids: Sightings, camera: Camera, bead_set: BeadSet | None = None
) -> tuple[PlacedBeads, PlacedPyramids]:
    pyramids = look_again(pyramids, found.picture, camera)
    beads = look_again(look(BeadOutput, found.picture, camera, found.beads), found.picture, camera)
    return place_beads(beads, camera, bead_set or BeadSet.seen(beads, pyramids)), place_pyramids(pyramids, camera)


def scan(
    path: str | PathLike[str] | Photo, table: TableSize | str | None = None, corners: Sequence[Point] | None = None
) -> Scan:
    """Find the pale and every piece in a photo.

    `table` is its size, such as "34x34" or "86x86cm"; without it a card table is assumed, and the reading says so.
    `corners` are four pixels in order round the table, the first two along its width; without them they are found.
    """
    size, photo = parse_size(table), path if isinstance(path, Photo) else Photo.open(path)
    check_colour(photo)
    calibration = _calibrate(photo, size, corners)
    camera, (spots, _) = calibration.camera, spots_in_view(calibration)
    check_scale(float(np.median(camera.px_per_in(spots))))
    found = search(photo.pixels, camera, spots)
    # With an edge missing, the camera starts far out and only the pyramids' lean can bring it in.
    for _ in range(4 if calibration.evidence.edge_missing else 1):
        glimpsed = look(PyramidOutput, found.picture, camera, found.pyramids)
        calibration = calibration.with_uprights(uprights_among(place_pyramids(glimpsed, camera), camera))
        camera = calibration.camera
    calibration, width_known = (calibration, True) if corners is not None else settle_width(calibration)
    beads, pyramids = _place(found, glimpsed, calibration.camera)

    listing = list_pieces(beads, pyramids, calibration)
    suggested = likely_size(size, pyramids.sightings, found.picture, calibration.camera)
    solved_px = calibration.corners_px.round(1).tolist()
    try:
        reading = Reading(
            file=None if isinstance(path, Photo) else fspath(path),
            table=Table(width=size.width_in, depth=size.depth_in, corners=solved_px, assumed=table is None),
            bead_height=round(beads.set.height_in, 3),
            bead_diameter=round(beads.set.diameter_in, 2),
            beads=listing.beads,
            pyramids=listing.pyramids,
            doubts=listing.doubts,
            warnings=tuple(cautions(photo, calibration, width_known, suggested)),
            likely_size=suggested,
        )
    except ValidationError as error:
        raise TablecamError(f"the table holds more than a game does: {first_fault(error)}") from error
    return Scan(reading, photo, calibration)


def place_around(
    photo: Photo, camera: Camera, spots_in: Floats, bead_set: BeadSet | None = None
) -> tuple[PlacedBeads, PlacedPyramids]:
    """Everything that may be a piece round some table points (n, 3), with the camera already solved."""
    found = search(photo.pixels, camera, spots_in)
    return _place(found, look(PyramidOutput, found.picture, camera, found.pyramids), camera, bead_set)


def read_patch(photo: Photo, calibration: Calibration, spots_in: Floats, known: Landscape) -> Listing:
    """The pieces round some table points (n, 3), with the camera already solved and beads like those of `known`."""
    return list_pieces(*place_around(photo, calibration.camera, spots_in, BeadSet.known(known)), calibration)
