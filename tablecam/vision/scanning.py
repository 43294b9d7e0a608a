"""Reads a photo: solves the camera, looks over the table and lists the pieces."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike, fspath

import numpy as np
from pydantic import ValidationError

from tablecam.errors import TablecamError
from tablecam.landscape import AnyPiece, Landscape, Table, centres_in
from tablecam.pieces import CARD_TABLE_IN, Point
from tablecam.reading import Reading, first_fault
from tablecam.vision.bead_size import BeadSize
from tablecam.vision.cautions import (
    INDISTINCT,
    cover_cautions,
    hidden_edge_caution,
    size_caution,
    squash_caution,
    view_cautions,
)
from tablecam.vision.coverage import covered_areas
from tablecam.vision.diagnosis import Request, diagnose
from tablecam.vision.light import FADED, check_usable, is_faded, picture_fault
from tablecam.vision.listing import Listing, list_pieces
from tablecam.vision.looking import look
from tablecam.vision.palette import NO_PALETTE, Palette
from tablecam.vision.photo import Photo
from tablecam.vision.reshaping import AS_GIVEN, Reshaping
from tablecam.vision.size_evidence import NO_EVIDENCE, SizeEvidence, weigh_size
from tablecam.vision.survey import Survey, survey
from tablecam.vision.tint import NONE_CLEAR, balanced, lacks_clear
from tablecam.vision.white_level import in_full_range, white_level
from tablecam_calibration.camera import Camera, Floats
from tablecam_calibration.solve import Calibration
from tablecam_calibration.table_size import TableSize


@dataclass(frozen=True)
class Scan:
    """A reading with the photo and the camera that it came from, which drawing on the photo needs.

    All three are in the pixels of `photo`, which is the picture that was given after its `reshaping`.
    """

    reading: Reading
    photo: Photo
    calibration: Calibration
    reshaping: Reshaping = AS_GIVEN
    given_size_px: tuple[int, int] | None = None
    size_evidence: SizeEvidence = NO_EVIDENCE

    @property
    def camera(self) -> Camera:
        return self.calibration.camera

    @property
    def reading_as_given(self) -> Reading:
        """The reading in the pixels of the picture that was given."""
        if self.reshaping == AS_GIVEN:
            return self.reading
        size_px = self.given_size_px or self.photo.size_px
        return self.reading.with_pixels(lambda pixel: tuple(self.reshaping.to_given(pixel, size_px).round(1).tolist()))


def parse_size(table: TableSize | str | None) -> TableSize:
    """A size as it was given or typed; with none, a card table's."""
    try:
        return TableSize.parse(table) if isinstance(table, str) else table or TableSize(CARD_TABLE_IN, CARD_TABLE_IN)
    except ValueError as error:
        raise TablecamError(str(error)) from error


def _fault(found: Survey, listing: Listing) -> str | None:
    """What is so wrong with the picture that nothing in it is sure."""
    if fault := picture_fault(found.photo, found.calibration):
        return fault
    photo, camera, pyramids_in = found.photo, found.calibration.camera, centres_in(listing.pyramids)
    if is_faded(photo, camera, pyramids_in):
        # A tint alone can make pyramids of the opposite colour look grey.
        return FADED if is_faded(balanced(photo, camera, centres_in(listing.beads)), camera, pyramids_in) else None
    return None


def _unsure(pieces: tuple[AnyPiece, ...]) -> tuple[AnyPiece, ...]:
    return tuple(piece.model_copy(update={"sure": False}) for piece in pieces)


def _scan_of(found: Survey, palette: Palette, assumed: bool, reshaping: Reshaping = AS_GIVEN) -> Scan:
    photo, calibration, size = found.photo, found.calibration, found.calibration.table
    verdict, covered = weigh_size(found.evidence, size.shape, assumed), covered_areas(photo, calibration)
    bead_size = BeadSize.seen(found.seen.beads)
    listing = list_pieces(found.seen, calibration, palette, verdict.error_in, covered=covered)
    wrong_size, likely = size_caution(size, found.evidence, verdict)
    fault, none_clear = _fault(found, listing), lacks_clear(listing.beads)
    warnings = [
        fault or (INDISTINCT if listing.is_indistinct else None),
        NONE_CLEAR if none_clear and not fault else None,
        None if reshaping.widening == 1 else squash_caution(reshaping.widening),
        *view_cautions(photo, calibration, found.width_known),
        *cover_cautions(covered),
        hidden_edge_caution(calibration, covered) if wrong_size else None,
        wrong_size,
    ]
    beads = _unsure(listing.beads) if fault or none_clear else listing.beads
    corners = calibration.corners_px.round(1).tolist()
    try:
        reading = Reading(
            table=Table(width=size.width_in, depth=size.depth_in, shape=size.shape, corners=corners, assumed=assumed),
            bead_height=round(bead_size.height_in, 3),
            bead_diameter=round(bead_size.diameter_in, 2),
            beads=beads,
            pyramids=_unsure(listing.pyramids) if fault else listing.pyramids,
            doubts=listing.doubts,
            covered=covered,
            warnings=tuple(filter(None, warnings)),
            likely_size=(likely.width_in, likely.depth_in) if likely else None,
        )
    except ValidationError as error:
        raise TablecamError(f"the table holds more than a game does: {first_fault(error)}") from error
    return Scan(reading, photo, calibration, reshaping, size_evidence=found.evidence)


def scan(
    path: str | PathLike[str] | Photo,
    table: TableSize | str | None = None,
    corners: Sequence[Point] | None = None,
    *,
    mirrored: bool = False,
    palette: Palette = NO_PALETTE,
) -> Scan:
    """Find the pale and every piece in a photo.

    `table` is its size, such as "34x34", "86x86cm" or "36 round"; without it a card table is assumed, and the reading
    says so. `corners` are four pixels in order round the table, the first two along its width, or five or more on a
    round one's rim; without them the edges are found. A `mirrored` photo, as from a front camera, is flipped first.
    """
    size, photo = parse_size(table), path if isinstance(path, Photo) else Photo.open(path)
    check_usable(photo)
    photo = in_full_range(photo, white_level(photo))
    request = Request(photo, size, table is None, None if corners is None else np.array(corners, float), palette)
    reshaping, found = diagnose(request, Reshaping(mirrored))
    scanned = _scan_of(found, palette, request.assumed, reshaping)
    reading = scanned.reading.model_copy(update={"file": None if isinstance(path, Photo) else fspath(path)})
    return replace(scanned, reading=reading, given_size_px=photo.size_px)


def survey_table(photo: Photo, calibration: Calibration, palette: Palette = NO_PALETTE) -> Scan:
    """Every piece, from a camera that is already solved. The pyramids correct it, and may turn a traced table."""
    return _scan_of(survey(photo, calibration, palette, not calibration.evidence.by_hand), palette, assumed=False)


def read_patch(
    photo: Photo, calibration: Calibration, spots_in: Floats, known: Landscape, palette: Palette = NO_PALETTE
) -> Listing:
    """The pieces round some table points (n, 3), with the camera already solved and beads like those of `known`.

    Groups of points (k, n, 3) are read together, without the table between them. The pieces' errors take the table's
    size for granted. A photo that may be tinted is given its `best_balance` first.
    """
    seen = look(photo.pixels, calibration.camera, spots_in, palette, BeadSize.known(known))
    return list_pieces(seen, calibration, palette, 0, known)
