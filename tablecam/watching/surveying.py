"""Scans the whole table again now and then, for what patches cannot tell: a better outline, and the sizes of things."""

import cv2

from tablecam.landscape import Bead, Pyramid
from tablecam.reading import Reading
from tablecam.vision.scanning import Scan, survey_table
from tablecam.watching.monitor import Monitor
from tablecam.watching.outlining import Outliner, has_shifted
from tablecam.watching.registration import LEAST_MATCHES, turned_towards
from tablecam.watching.tracker import Tracker
from tablecam_calibration.solve import Calibration

_FIRST_GAP_S, _LONGEST_GAP_S = 1, 16
_OTHER_LIGHT = 1.5


def _brightness(monitor: Monitor) -> float:
    return max(cv2.mean(monitor.view.pixels[::4, ::4])) + 1


class Surveyor:
    """For one camera in one place, starting from the scan that found it there."""

    def __init__(self, monitor: Monitor, scanned: Reading, time_s: float) -> None:
        self._beads, self._pyramids, self._brightness = len(scanned.beads), len(scanned.pyramids), _brightness(monitor)
        self._time_s, self._gap_s, self._covered = time_s, _FIRST_GAP_S, monitor.visibility.covered
        self._outliner = Outliner(monitor.view.grid, monitor.visibility)

    def is_due(self, monitor: Monitor, tracker: Tracker, time_s: float) -> bool:
        """While some of the edge has not been seen, after an upset, or when there is more to measure by."""
        if time_s - max(self._time_s, monitor.moved_s) < _FIRST_GAP_S:
            return False
        calibration, brightness = monitor.calibration, _brightness(monitor)
        # The pour is surveyed before it is reported, so that a game starts from the best outline.
        beads = sum(isinstance(track.anchor, Bead) for track in tracker.tracks)
        pyramids = sum(isinstance(piece, Pyramid) for piece in tracker.pieces)
        disputed = not calibration.is_firm or self._outliner.rival
        if not (
            ((disputed or calibration.partly_traced) and time_s - self._time_s >= self._gap_s)
            or (disputed and has_shifted(self._covered, monitor.visibility.covered))
            or monitor.upset_s > self._time_s
            or beads >= max(LEAST_MATCHES, 1.5 * self._beads)
            or pyramids > 1.4 * self._pyramids
            or max(brightness / self._brightness, self._brightness / brightness) > _OTHER_LIGHT
        ):
            return False
        self._beads, self._pyramids, self._brightness = beads, max(pyramids, self._pyramids), brightness
        self._time_s, self._gap_s = time_s, min(2 * self._gap_s, _LONGEST_GAP_S)
        self._covered = monitor.visibility.covered
        return True

    def survey(self, monitor: Monitor, by_hand: bool) -> tuple[Calibration, Scan]:
        """The best calibration, and a scan of the whole table. An outline that was set `by_hand` is left as it is."""
        photo, present = monitor.frames.mean(), monitor.calibration
        best = present if by_hand else self._outliner.best(present, photo, monitor.visibility)
        seen = survey_table(photo, best, monitor.palette)
        return turned_towards(seen.calibration, best.camera), seen
