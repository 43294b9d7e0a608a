"""One camera's part in watching: finds the table, keeps hold of it, and passes what it reads to the table's model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tablecam.landscape import Either
from tablecam.pieces import Point
from tablecam.reading import questions
from tablecam.vision.photo import Photo
from tablecam.vision.pour import hiding_places
from tablecam.vision.scanning import Scan
from tablecam.watching.background import Background
from tablecam.watching.facts import Facts
from tablecam.watching.matching import near
from tablecam.watching.monitor import Monitor
from tablecam.watching.reporting import ReportTimer
from tablecam.watching.sight import View
from tablecam.watching.surveying import Surveyor
from tablecam.watching.table_model import TableModel
from tablecam.watching.tracker import Look
from tablecam.watching.unseen import Unseen
from tablecam_calibration.solve import Calibration

_MISPLACED_IN = 0.25
"""Pieces that a better outline moves by this much were wrongly placed, and perhaps misread."""
_GLIMPSE_IN = 3
_SPARE_LOOKS = 4


@dataclass
class Feed:
    """`by_hand` says that the outline was set by hand."""

    camera: str
    model: TableModel
    monitor: Monitor
    reports: ReportTimer
    surveyor: Surveyor
    by_hand: bool
    spare_looks: int = _SPARE_LOOKS
    """How many more times what is in doubt will be read, before the table next changes."""
    taught: bool = False
    """The colours of the beads have been learned since the table or the light last changed."""

    @classmethod
    def start(
        cls,
        camera: str,
        model: TableModel,
        seen: Scan,
        calibration: Calibration,
        background: Background | None,
        by_hand: bool,
        time_s: float,
        only_picture: bool,
    ) -> "Feed":
        """A scan is the first look. `calibration` is its camera in the model's axes."""
        monitor = Monitor(seen.photo, calibration, model.grid, background)
        feed = cls(camera, model, monitor, ReportTimer(time_s), Surveyor(monitor, seen.reading, time_s), by_hand)
        feed._take_in(look := feed._look_of(seen))
        if only_picture:
            # A second look at the same picture would say the same of what is sure.
            sure = [piece for piece in look.pieces if piece.sure]
            feed._take_in(replace(look, pieces=sure, doubts=(), takes_in=lambda thing: bool(near(thing, sure))))
        return feed

    @property
    def hidden(self) -> frozenset[str]:
        return self.monitor.hidden(self.model.tracker.pieces)

    @property
    def is_busy(self) -> bool:
        """A change may be about to be reported, so every frame counts."""
        hands = self.monitor.hands
        return not hands.in_the_way and (hands.uncovering or any(track.dissent for track in self.model.tracker.tracks))

    def _settle(self) -> None:
        tracker = self.model.tracker
        self.model.unseen.shrink(self.monitor.settle(tracker.pieces, [track.anchor for track in tracker.disputed]))

    def _look_of(self, seen: Scan) -> Look:
        """A scan of the present view. It finds faint beads that draw no look to their own spots."""
        return self.monitor.look_of(Facts.as_measured(seen), seen.reading.doubts, seen.camera)

    def _take_in(self, look: Look) -> None:
        self.monitor.count_look(self.model.take_in(look, self.camera), look.pieces)
        self._settle()
        self.taught &= not self.monitor.surveying

    def see(self, photo: Photo, time_s: float) -> View:
        view = self.monitor.see(photo, time_s)
        self.monitor.check_light(self.model.tracker.pieces, time_s)
        self.model.tracker.interrupt(self.camera, self.monitor.is_moving)
        return view

    def read(self) -> bool:
        """Look at whatever needs it in the monitor's present view, and say whether anything did."""
        tracker, known = self.model.tracker, self.model.measured
        if not (self.taught or self.monitor.agenda.owes_a_look or any(track.rival for track in tracker.disputed)):
            self.monitor.learn_colours([track.piece for track in tracker.tracks if track.piece and not track.dissent])
            self.taught = True
        undecided = [track.anchor.centre for track in tracker.disputed if track.undecided]
        if self.spare_looks and not tracker.disputed:
            undecided = [*questions(tracker.pieces, known.doubts), *hiding_places(known)]
            self.spare_looks -= 1
        undecided += [piece.centre for piece in tracker.expected if not self.monitor.is_crowded(piece)]
        if look := self.monitor.look(undecided, known):
            self._take_in(look)
        return look is not None

    def confirm(self, hidden: frozenset[str]) -> bool:
        """Act on the evidence, and say whether the table has changed."""
        news = self.model.tracker.confirm(hidden)
        self.monitor.missed -= self.model.tracker.just_confirmed
        self._settle()
        if news:
            self.taught, self.spare_looks = False, _SPARE_LOOKS
        return news

    def survey_if_due(self, time_s: float) -> bool:
        """Say whether pieces have been put in other places."""
        model, old = self.model, self.monitor.calibration
        if self.monitor.hands.in_the_way or not self.surveyor.is_due(self.monitor, model.tracker, time_s):
            return False
        calibration, seen = self.surveyor.survey(self.monitor, self.by_hand)
        hidden, moved_in = self.hidden, model.carry(old.camera, calibration.camera)
        misplaced = max(moved_in, calibration.apart_in(old) / 2) >= _MISPLACED_IN
        model.facts.take(seen, calibration.camera, afresh=misplaced)
        if poured := bool(seen.reading.beads) and not model.measured.beads:
            # A pour is read as a first view is: some of it may have rolled behind a head, to where the table was bare.
            model.unseen = Unseen(seen, calibration.camera, model.grid)
        if misplaced:
            model.tracker.start_again(hidden)
            self.monitor = Monitor(self.monitor.frames.mean(), calibration, model.grid, None)
            self.reports = ReportTimer(time_s)
            return True
        self.monitor.recalibrate(calibration)
        if poured:
            self.monitor.agenda.start_over()
            self._take_in(self._look_of(seen))
        return False

    def glimpse(self, photo: Photo, spots: Sequence[Point]) -> tuple[Either, ...]:
        """Quick measurements of the pieces near some spots, for guiding a hand."""
        where = self.model.grid.discs(spots, _GLIMPSE_IN) & self.monitor.view.in_view
        pieces, _ = self.monitor.read(photo, where, self.model.measured)
        return self.model.named(pieces)
