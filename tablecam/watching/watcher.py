"""Follows a table through the frames or photos of one or more cameras, and keeps the reading."""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tablecam.errors import TablecamError
from tablecam.grammar import sentence
from tablecam.landscape import Change, Either, Landscape
from tablecam.pieces import Point
from tablecam.reading import Reading
from tablecam.vision.photo import Photo
from tablecam.vision.reshaping import Reshaping
from tablecam.vision.size_evidence import SizeEvidence
from tablecam.vision.white_level import FULL_WHITE, in_full_range, white_level
from tablecam.watching.feed import Feed
from tablecam.watching.learned import Learned
from tablecam.watching.projecting import projected
from tablecam.watching.registration import LEAST_MATCHES, turned_towards
from tablecam.watching.searching import Found, SearchTimer, search
from tablecam.watching.sight import MESSAGES, Sight, View, fault_in, is_dark
from tablecam.watching.table_model import TableModel
from tablecam_calibration.camera import Camera
from tablecam_calibration.solve import Calibration
from tablecam_calibration.table_size import TableSize

HOST = ""
"""The id of the camera that is plugged in or named, as against a phone's."""
WARY_S = 8
"""How long video must show, from a new place, a table without the pour before that is believed."""
BLOCKED = "The camera has moved, or something is in its way."
UNMATCHED = "The pieces are not as they were last seen, so the table may be the wrong way round."
FLIPPED = "The picture had turned into its mirror image, and has been put right."
_IDLE_GAP_S = 0.12
_STALE_S = 3
_MOST_LOOKS = 3
_SAME_OUTLINE_IN = 0.5


@dataclass
class _Camera:
    """What is known of one camera, whether or not it has the table in view."""

    id: str
    reshaping: Reshaping
    corners: Sequence[Point] | None = None
    """Set by hand, in the pixels that it gives."""
    feed: Feed | None = None
    searches: SearchTimer | None = None
    view: View = View.NO_TABLE
    message: str = MESSAGES[View.NO_TABLE]
    time_s: float = -math.inf
    given_size_px: tuple[int, int] = (0, 0)
    white: int = FULL_WHITE
    hidden: frozenset[str] | None = None
    """None while it cannot see the table."""

    def say(self, view: View, message: str | None = None) -> None:
        if message or view is not self.view:
            self.view, self.message = view, message or MESSAGES[view]

    @property
    def outline(self) -> list[Point] | None:
        """Where the table last was, in the pixels that it gives."""
        if not self.feed:
            return list(self.corners) if self.corners else None
        handles_px = self.feed.monitor.calibration.handles_px
        return [(x, y) for x, y in self.reshaping.to_given(handles_px, self.given_size_px).round(1).tolist()]


class Watcher:
    """Follows one table. `known` is a resumed game's record, whose axes are taken if enough of its pour is there.

    `corners`, which are pixels of the picture as it is given, and `mirrored` are about the `camera` that was set up.
    They outrank those in `learned`.
    """

    def __init__(
        self,
        table: TableSize | None = None,
        corners: Sequence[Point] | None = None,
        known: Landscape | None = None,
        learned: Learned | None = None,
        mirrored: bool | None = None,
        camera: str | None = None,
    ) -> None:
        self._table = table or (TableSize.of(known.table) if known else None)
        self._known, self._learned = known, (learned := learned or Learned())
        reshaping = Reshaping(learned.mirrored if mirrored is None else mirrored)
        camera = learned.camera if camera is None else camera
        self._set_up = self._latest = _Camera(camera, reshaping, corners or learned.corners)
        self._cameras = {camera: self._set_up}
        self._model: TableModel | None = None
        self._reading: Reading | None = None
        self._published: tuple[Reading, Camera, SizeEvidence] | None = None
        self._spots: tuple[Point, ...] = ()
        self._glimpsed: tuple[Either, ...] = ()

    @property
    def reading(self) -> Reading | None:
        return self._reading

    @property
    def hidden(self) -> frozenset[str]:
        """The pieces that no camera can see now."""
        live = [each for each in self._cameras.values() if abs(self._latest.time_s - each.time_s) < _STALE_S]
        ids = frozenset(piece.id for piece in self._reading.pieces) if self._reading else frozenset()
        return ids.intersection(*(each.hidden for each in live if each.hidden is not None))

    @property
    def learned(self) -> Learned:
        camera, model = self._set_up, self._model
        corners = camera.outline if camera.feed and camera.feed.by_hand else camera.corners
        return Learned(
            corrections=(model or self._learned).corrections,
            size_evidence=(model.facts if model else self._learned).size_evidence,
            camera=camera.id,
            corners=tuple(corners) if corners else None,
            mirrored=camera.reshaping.mirrored,
        )

    def focus(self, spots: Sequence[Point]) -> None:
        """Measure the pieces near these spots in every sight. No spots stops it."""
        if tuple(spots) != self._spots:
            self._spots, self._glimpsed = tuple(spots), ()

    def teach(self, landscape: Landscape) -> None:
        """Learn from the record, where it agrees with what is seen."""
        self._known = landscape
        if self._model and self._model.teach(landscape):
            self._amended()

    def correct(self, change: Change) -> None:
        """Take a player's corrections, in the reading's ids. Each holds until its spot really changes."""
        if self._model:
            self._model.correct(change)
            self._amended()

    def forget(self, camera: str) -> None:
        """Let go of a camera that has left."""
        if self._cameras.pop(camera, None) and self._model:
            self._model.tracker.interrupt(camera, lambda _: True)

    def see_photo(self, photo: Photo, time_s: float | None = None, camera: str = HOST) -> Sight:
        """Read a hand-held photo from anywhere round the table."""
        state, news = self._camera(camera, self._latest.time_s if time_s is None else time_s), False
        if feed := self._search(state, photo, View.NO_TABLE, only_picture=True):
            # Once for what has changed, and once for what that leaves in doubt, as the next frames of a video would.
            for _ in range(2):
                for _ in range(_MOST_LOOKS):
                    feed.read()
                news |= self._confirm(feed)
        return replace(self._sight(state, photo, news), time_s=time_s or 0.0, by_hand=True)

    def see(self, photo: Photo, time_s: float, camera: str = HOST) -> Sight:
        """Take in the next frame of a video."""
        state = self._cameras.get(camera)
        if state and 0 <= time_s - state.time_s < _IDLE_GAP_S and not (state.feed and state.feed.is_busy):
            sight = self._sight(state, in_full_range(photo, state.white), news=False, looked=False)
            if state.feed and sight.photo:
                state.feed.monitor.frames.add(sight.photo)
            return replace(sight, time_s=time_s)
        state = self._camera(camera, time_s)
        state.white = white_level(photo)
        photo = in_full_range(photo, state.white)
        return self._sight(state, photo, self._take_frame(state, photo))

    def _camera(self, id: str, time_s: float) -> _Camera:
        self._latest = self._cameras.setdefault(id, self._set_up if id == self._set_up.id else _Camera(id, Reshaping()))
        self._latest.time_s = time_s if math.isfinite(time_s) else 0
        return self._latest

    def _take_frame(self, state: _Camera, photo: Photo) -> bool:
        feed, time_s = state.feed, state.time_s
        view = feed.see(state.reshaping.apply(photo), time_s) if feed else View.NO_TABLE
        state.say(view)
        if view in (View.NO_TABLE, View.MOVED):
            state.searches = state.searches or SearchTimer(time_s)
            if state.searches.is_due(photo, time_s):
                self._search(state, photo, view, wary=time_s - state.searches.since_s < WARY_S)
            return False
        state.searches = None
        if not (feed and view in (View.CLEAR, View.HAND)):
            return False
        if not feed.monitor.hands.in_the_way:
            feed.read()
        if feed.survey_if_due(time_s):
            return False
        first = self._reading is None
        return feed.reports.is_due(feed.monitor, feed.model.tracker, time_s, first) and self._confirm(feed)

    def _confirm(self, feed: Feed) -> bool:
        first = self._reading is None
        news = feed.confirm(feed.hidden)
        self._publish(feed)
        return news or first

    def _search(
        self, state: _Camera, photo: Photo, failing: View, wary: bool = False, only_picture: bool = False
    ) -> Feed | None:
        """Find the table afresh. If `wary`, a table in a new place and without the pour is taken for something else."""
        known = [each.pieces for each in (self._reading, self._known) if each]
        outlines = [None, state.outline] if state.feed else [state.corners, None] if state.corners else [None]
        try:
            found = search(photo, self._table, outlines, known, state.reshaping.mirrored)
        except TablecamError as error:
            if is_dark(photo):
                state.say(View.DARK)
                return None
            state.say(failing, f"{BLOCKED} {sentence(error)}" if failing is View.MOVED else sentence(error))
            return None
        last = state.feed.monitor.calibration if state.feed else None
        calibration = self._in_games_axes(found, last)
        unmatched = not found.match and bool(known) and len(known[0]) >= 2 * LEAST_MATCHES
        # Video will bring a better picture of edges that are in doubt.
        wary |= calibration.in_doubt and not only_picture
        if unmatched and wary and self._reading and not (last and _same_outline(calibration, last)):
            state.say(failing, BLOCKED)
            return None
        seen = found.scan
        if fault := fault_in(seen.photo, calibration):
            state.say(fault)
            return None
        expected = self._known.pieces if self._known and found.match else ()
        self._model = self._model or TableModel(seen, calibration, self._learned, expected)
        # A photo of some other table says nothing of this one.
        if not (unmatched and self._reading):
            self._model.facts.take(seen, calibration.camera)
        feeds = [each.feed for each in (state, *self._cameras.values()) if each.feed]
        background = copy.deepcopy(feeds[0].monitor.background) if feeds else None
        by_hand = not found.by_edges and (state.feed.by_hand if state.feed else True)
        state.feed = Feed.start(
            state.id, self._model, seen, calibration, background, by_hand, state.time_s, only_picture
        )
        notice = UNMATCHED if unmatched and len(seen.reading.pieces) > LEAST_MATCHES else MESSAGES[View.CLEAR]
        state.say(View.CLEAR, FLIPPED if seen.reshaping.mirrored != state.reshaping.mirrored else notice)
        state.reshaping, state.given_size_px, state.searches = seen.reshaping, photo.size_px, None
        return state.feed

    def _in_games_axes(self, found: Found, last: Calibration | None) -> Calibration:
        if found.match:
            own_outline = found.by_edges and self._model and self._reading
            return self._model.align(found.match, last) if own_outline and self._model else found.match.aligned()
        return turned_towards(found.scan.calibration, last.camera) if last else found.scan.calibration

    def _amended(self) -> None:
        for feed in (each.feed for each in self._cameras.values() if each.feed):
            feed.taught = False
        if self._reading and self._model and self._latest.feed:
            self._publish(self._latest.feed)

    def _publish(self, feed: Feed) -> None:
        """The reading stays the same object for as long as it is the same."""
        model, calibration = feed.model, feed.monitor.calibration
        if (source := (model.measured, calibration.camera, model.facts.size_evidence)) != self._published:
            self._reading, self._published = projected(model.facts.about(source[0]), calibration), source

    def _sight(self, state: _Camera, given: Photo, news: bool, looked: bool = True) -> Sight:
        feed, photo = state.feed if state.view in (View.CLEAR, View.HAND) else None, state.reshaping.apply(given)
        if feed and photo.size_px != feed.monitor.calibration.camera.size_px:
            feed = None
        if looked:
            state.hidden = feed.hidden if feed else None
            self._glimpsed = feed.glimpse(photo, self._spots) if feed and self._spots else ()
            if feed and self._reading and not feed.model.tracker.is_starting_again:
                self._publish(feed)
        message, hidden = state.message, self.hidden
        if message == MESSAGES[View.CLEAR] and hidden:
            message = f"Watching the table. {len(hidden)} {'piece is' if len(hidden) == 1 else 'pieces are'} hidden."
        camera = feed.monitor.calibration.camera if feed else None
        seen = Sight(state.view, message, state.time_s, photo, camera, self._reading, news, hidden, self._glimpsed)
        return replace(seen, camera_id=state.id, reshaping=state.reshaping, given=given)


def _same_outline(one: Calibration, other: Calibration) -> bool:
    return one.camera.size_px == other.camera.size_px and one.apart_in(other) < _SAME_OUTLINE_IN
