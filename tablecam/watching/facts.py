"""What whole scans say besides where the pieces are: the sizes of things, and what is wrong with the view."""

import math
from collections.abc import Sequence

import numpy as np

from tablecam.landscape import AnyPiece, Either
from tablecam.reading import Reading
from tablecam.vision.cautions import cover_cautions, size_caution
from tablecam.vision.scanning import Scan
from tablecam.vision.size_evidence import SizeEvidence, SizeVerdict, weigh_size
from tablecam.watching.registration import LEAST_MATCHES
from tablecam_calibration.camera import Camera

_MOST_SCANS = 50


def _widened(piece: AnyPiece, verdict: SizeVerdict, sign: int = 1) -> AnyPiece:
    """With the doubt about the table's size added to its error, or taken from it."""
    variance = piece.error_in**2 + sign * verdict.error_in**2
    return piece.model_copy(update={"error_in": round(math.sqrt(max(variance, 0.02**2)), 3)})


def _median(measures: Sequence[SizeEvidence]) -> SizeEvidence:
    """The weighted median of each estimate. A sleeve or a drink can fool one scan badly, which would spoil a mean."""
    chosen: dict[str, object] = {}
    for name in ("stretch_by_camera", "stretch_by_beads", "scale_by_pyramids"):
        if known := [(estimate, each) for each in measures if (estimate := getattr(each, name))]:
            values, weights = np.transpose([(estimate.value, estimate.spread**-2) for estimate, _ in known])
            estimate, source = known[(np.abs(values - values[:, None]) @ weights).argmin()]
            chosen |= {name: estimate, "stretch_in_scale": source.stretch_in_scale}
    return SizeEvidence.model_validate(chosen)


class Facts:
    """The evidence about the table's size is pooled over the whole game, in the game's axes."""

    def __init__(self, first: Scan, size_evidence: SizeEvidence) -> None:
        self._table, self._size = first.reading.table, first.calibration.table
        self._measures, self.size_evidence = [size_evidence], size_evidence
        self._view_warnings: tuple[str, ...] = ()
        self._size_beads(first.reading)

    def _size_beads(self, scanned: Reading) -> None:
        self._beads_sized, sizes = len(scanned.beads), scanned.model_dump(include={"bead_height", "bead_diameter"})
        self.bare_table = Reading(table=self._table, beads=(), pyramids=(), **sizes)

    def _verdict(self, evidence: SizeEvidence) -> SizeVerdict:
        return weigh_size(evidence, self._size.shape, self._table.assumed)

    def take(self, scan: Scan, camera: Camera, afresh: bool = False) -> None:
        """`camera` is the scan's, in the game's axes. Start `afresh` if the outline until now was wrong."""
        reading, evidence = scan.reading, scan.size_evidence
        # A set's beads keep their size, so it is measured again only from many more of them.
        if len(reading.beads) >= max(LEAST_MATCHES, 1.5 * self._beads_sized):
            self._size_beads(reading)
        verdict = weigh_size(evidence, self._size.shape, reading.table.assumed)
        outdated = {size_caution(self._size, evidence, verdict)[0], *cover_cautions(reading.covered)}
        self._view_warnings = tuple(warning for warning in reading.warnings if warning not in outdated)
        along, across = abs(camera.camera_from_table.T @ scan.camera.camera_from_table)[0, :2]
        self._measures = [
            *([] if afresh else self._measures[-_MOST_SCANS:]),
            evidence.turned() if across > along else evidence,
        ]
        self.size_evidence = _median(self._measures)

    @staticmethod
    def as_measured(scan: Scan) -> list[Either]:
        """A scan's pieces, with errors that leave out its doubt about the size, since that moves all alike."""
        verdict = weigh_size(scan.size_evidence, scan.reading.table.shape, scan.reading.table.assumed)
        return [_widened(piece, verdict, -1) for piece in scan.reading.pieces]

    def about(self, measured: Reading) -> Reading:
        """A reading of bare measurements, with its warnings, and with errors that carry the doubt about the size."""
        verdict = self._verdict(self.size_evidence)
        wrong_size, likely = size_caution(self._size, self.size_evidence, verdict)
        warnings = (*self._view_warnings, *cover_cautions(measured.covered), *filter(None, [wrong_size]))
        return measured.model_copy(
            update={
                "beads": tuple(_widened(bead, verdict) for bead in measured.beads),
                "pyramids": tuple(_widened(pyramid, verdict) for pyramid in measured.pyramids),
                "warnings": warnings,
                "likely_size": likely and (likely.width_in, likely.depth_in),
            }
        )
