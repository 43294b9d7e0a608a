"""All that is known of the table, whichever camera saw it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from tablecam.landscape import Bead, Change, Either, Landscape, Pyramid
from tablecam.reading import Reading
from tablecam.vision.scanning import Scan
from tablecam.watching import corrections
from tablecam.watching.facts import Facts
from tablecam.watching.learned import Correction, Learned
from tablecam.watching.matching import partners, same_name
from tablecam.watching.registration import Match, relocated
from tablecam.watching.straightening import Grid
from tablecam.watching.top_view import MARGIN_IN, PX_PER_IN
from tablecam.watching.tracker import Look, Tracker
from tablecam.watching.unseen import Unseen
from tablecam_calibration.camera import Camera, at_height
from tablecam_calibration.solve import Calibration

_OTHER_EDGE_IN = 0.3
"""Two outlines that are further apart than this follow different lines, so their mean is neither."""
_MOST_OUTLINES = 4


def _weight(calibration: Calibration) -> float:
    """The inverse variance of where it puts the corners of the table."""
    box = calibration.table.pale.box_in
    pixels = calibration.camera.project(at_height(box))
    return 1 / (sum(float(((rival.locate(pixels) - box) ** 2).mean()) for rival in calibration.rivals) + 1e-4)


class TableModel:
    """Starts with no pieces. `calibration` is that of the `first` scan, in the game's axes."""

    def __init__(self, first: Scan, calibration: Calibration, learned: Learned, expected: Sequence[Either]) -> None:
        self.facts, self.corrections = Facts(first, learned.size_evidence), learned.corrections
        self.tracker = Tracker(expected)
        self.grid = Grid(calibration.table.pale, PX_PER_IN, MARGIN_IN)
        self.unseen, self._outline_weight = Unseen(first, calibration.camera, self.grid), _weight(calibration)

    @property
    def measured(self) -> Reading:
        """With no pixels or warnings, and with errors that take the table's size for granted."""
        pieces = self.tracker.pieces
        beads, pyramids = (tuple(piece for piece in pieces if isinstance(piece, kind)) for kind in (Bead, Pyramid))
        listed = {"beads": beads, "pyramids": pyramids, "doubts": self.tracker.open_doubts}
        return self.facts.bare_table.model_copy(update={**listed, "covered": self.unseen.areas})

    def take_in(self, look: Look, camera: str) -> dict[str, bool]:
        """As `Tracker.update`, in the light of the corrections that still hold."""
        self.corrections = tuple(each for each in self.corrections if corrections.holds(each, look))
        showing = [each for each in self.corrections if not look.covered(each.piece)]
        return self.tracker.update(replace(look, pieces=corrections.applied(showing, look.pieces)), camera)

    def align(self, match: Match, last: Calibration | None) -> Calibration:
        """Pool a new view's outline with those before it, and give the camera that fits the result.

        An outline that is overruled has given a wrong lens too, so that camera's `last` calibration is the better.
        """
        if last:
            # Surveys may have made it far better than it was when it was found.
            self._outline_weight = max(self._outline_weight, _weight(last))
        weight, as_known = _weight(match.calibration), match.aligned()
        share = weight / (weight + self._outline_weight)
        if as_known.apart_in(match.calibration) > _OTHER_EDGE_IN:
            share = float(share > 2 / 3)
            if not share and last and (knocked := match.knocked(last)):
                return knocked
        self._outline_weight = min(self._outline_weight + weight, max(self._outline_weight, _MOST_OUTLINES * weight))
        pooled = match.aligned(share)
        self.carry(as_known.camera, pooled.camera)
        return pooled

    def carry(self, seen_by: Camera, camera: Camera) -> float:
        """Move all that one camera placed to where a better one puts it. Give the furthest move, in inches."""
        move, before = partial(relocated, seen_by=seen_by, camera=camera), self.tracker.pieces
        self.tracker.carry(move)
        self.corrections = tuple(
            Correction(read=each.read and move(each.read), meant=each.meant and move(each.meant))
            for each in self.corrections
        )
        moves = (math.dist(old.centre, new.centre) for old, new in zip(before, self.tracker.pieces, strict=True))
        return float(np.max([0, *moves]))

    def teach(self, record: Landscape) -> bool:
        """Pieces that the record agrees with are certain. Say whether any was not before."""
        unsure = [track for track in self.tracker.tracks if track.piece and not track.piece.sure]
        agreed = partners([track.anchor for track in unsure], record.pieces, alike=same_name)
        for track in (unsure[index] for index in agreed):
            track.vouch()
        return bool(agreed)

    def correct(self, change: Change) -> None:
        self.corrections = corrections.noted(self.corrections, self.tracker.pieces, change)
        self.tracker.amend(Change.of(*(piece.but(sure=True) for piece in change.pieces), removed=change.removed))

    def named(self, seen: Sequence[Either]) -> tuple[Either, ...]:
        """Fresh measurements, corrected. One that is where a known piece is has its id; any other's starts with ?."""
        misread = [each for each in self.corrections if each.read]
        pieces: list[Either | None] = list(seen)
        for one, other in partners([each.read for each in misread if each.read], seen, alike=same_name).items():
            meant = misread[one].meant
            pieces[other] = meant and meant.but(x=seen[other].x, y=seen[other].y)
        corrected, known = [piece for piece in pieces if piece], self.tracker.pieces
        ids = {other: known[one].id for one, other in partners(known, corrected).items()}
        return tuple(piece.model_copy(update={"id": ids.get(n, f"?{n + 1}")}) for n, piece in enumerate(corrected))
