"""Decides, frame by frame, whether the table can be read, and keeps the reading."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from calibration.table_size import TableSize
from tablecam.errors import TablecamError
from tablecam.landscape import Change, Landscape
from tablecam.pieces import Point
from tablecam.reading import Reading
from tablecam.vision.photo import Photo
from tablecam.vision.scanning import scan
from tablecam.watching.covers import Covers
from tablecam.watching.fingerprint import LEAST_MATCHES, aligned
from tablecam.watching.glimpses import glimpse
from tablecam.watching.learned import Learned
from tablecam.watching.matching import Either
from tablecam.watching.plan import Mask, Plan, area_in, grown, logs_of
from tablecam.watching.scene import Scene
from tablecam.watching.sight import MESSAGES, Sight, View, sentence
from tablecam.watching.stillness import Stillness
from tablecam.watching.vantage import KNOCK_IN

DARKEST = 28
"""Out of 255, for the brightest hundredth of the picture."""
RECHECK_S = 2.0
RESTLESS_S = 2.0
"""A view that has no hand in it is read after this long, even if it never stops moving."""
PARKED_S = 10.0
"""An arm that has lain in one place for this long hides only its own patch, as a mug does."""
_MOVING_CHECK_S = 0.6
_GLIMPSE_S = 0.15
_EDGE_LOST = 0.4
_THUMBNAIL_PX = 320
UNMATCHED = "The pieces are not as they were last seen, so the table may be the wrong way round."


def _dark(photo: Photo) -> bool:
    step = max(photo.size_px) // 48 + 1
    return bool(np.percentile(photo.pixels[::step, ::step].max(-1), 99) < DARKEST)


class Watcher:
    """Follows one table. `known` is a resumed game's record, whose axes are taken if enough of its pour is there."""

    def __init__(
        self,
        table: TableSize | None = None,
        corners: Sequence[Point] | None = None,
        known: Landscape | None = None,
        learned: Learned | None = None,
    ) -> None:
        self._table = table or (TableSize(known.table.width, known.table.depth) if known else None)
        self._corners, self._known, self._learned = corners, known, learned or Learned()
        self._scene: Scene | None = None
        self._stillness = Stillness()
        self._view, self._message = View.NO_TABLE, MESSAGES[View.NO_TABLE]
        self._fixed = False
        """Whether the scene's vantage is that of the video."""
        self._checked_s = self._glimpsed_s = self._searched_s = -math.inf
        self._read_s = self._calm_s = self._arm_s = -math.inf
        self._arm: Mask | None = None
        self._spots: tuple[Point, ...] = ()
        self._glimpsed: tuple[Either, ...] = ()

    @property
    def reading(self) -> Reading | None:
        return self._scene.ledger.reading if self._scene else None

    @property
    def hidden(self) -> frozenset[str]:
        return self._scene.ledger.hidden if self._scene else frozenset()

    @property
    def learned(self) -> Learned:
        return self._scene.learned if self._scene else self._learned

    def focus(self, spots: Sequence[Point]) -> None:
        """Measure the pieces near these spots in every sight. None stops it."""
        if tuple(spots) != self._spots:
            self._spots, self._glimpsed, self._glimpsed_s = tuple(spots), (), -math.inf

    def teach(self, landscape: Landscape) -> None:
        """Learn from the record, where it agrees with what is seen."""
        self._known = landscape
        if self._scene:
            self._scene.teach(landscape)

    def correct(self, change: Change) -> None:
        """Take a player's corrections, in the reading's ids. Each holds until its spot really changes."""
        if self._scene:
            self._scene.correct(change)

    def see_photo(self, photo: Photo, time_s: float = 0.0) -> Sight:
        """Read a hand-held photo from anywhere round the table."""
        self._fixed, self._glimpsed, news = False, (), False
        if _dark(photo):
            self._say(View.DARK)
        else:
            news = self._search(photo, View.NO_TABLE)
        if self._scene and self._spots and self._view is View.CLEAR:
            self._glimpsed = glimpse(self._scene, photo, self._spots)
        return replace(self._sight(photo, time_s, news), by_hand=True)

    def see(self, photo: Photo, time_s: float) -> Sight:
        """Take in the next frame of a video."""
        scene, news = self._scene, False
        if _dark(photo):
            self._say(View.DARK)
            self._stillness = Stillness()
        elif scene and self._fixed and photo.size_px == scene.vantage.calibration.camera.size_px:
            news = self._follow(scene, photo, time_s)
        else:
            news = self._acquire(photo, time_s)
        self._glimpse(photo, time_s)
        return self._sight(photo, time_s, news)

    def _say(self, view: View, message: str | None = None) -> None:
        self._view, self._message = view, message or MESSAGES[view]

    def _sight(self, photo: Photo, time_s: float, news: bool) -> Sight:
        placed = self._scene and (self._view is View.CLEAR or (self._fixed and self._view is not View.MOVED))
        camera = self._scene.vantage.calibration.camera if self._scene and placed else None
        message = self._message
        if self._view is View.CLEAR and (count := len(self.hidden)):
            message = f"The table is clear, but {count} {'piece is' if count == 1 else 'pieces are'} hidden."
        return Sight(self._view, message, time_s, photo, camera, self.reading, news, self.hidden, self._glimpsed)

    def _acquire(self, photo: Photo, time_s: float) -> bool:
        """With no vantage, wait for the whole picture to be still and search it."""
        self._fixed, waiting = False, View.MOVED if self._scene else View.NO_TABLE
        if self._view is not waiting or self._calm_s == -math.inf:
            self._say(waiting)
            self._calm_s = time_s
        shrink = _THUMBNAIL_PX / max(photo.size_px)
        logs = logs_of(cv2.resize(photo.pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA))
        self._stillness.add(photo, logs, np.ones(logs.shape[:2], bool), time_s)
        ready = self._stillness.settled(time_s) or time_s - self._calm_s >= RESTLESS_S
        return ready and self._search_video(time_s, waiting)

    def _search_video(self, time_s: float, failing: View) -> bool:
        if abs(time_s - self._searched_s) < RECHECK_S:
            return False
        news = self._search(self._stillness.combined(), failing)
        self._searched_s = -math.inf if self._view is View.CLEAR else time_s
        self._fixed |= self._view is View.CLEAR
        return news

    def _search(self, photo: Photo, failing: View) -> bool:
        """Find the table afresh and read all of it. Corners that were given hold only for the first view."""
        scene = self._scene
        try:
            found = scan(photo, self._table, None if scene else self._corners)
        except TablecamError as error:
            self._say(failing, sentence(error))
            return False
        known = [each for each in (self.reading, self._known) if each]
        found, matched = aligned(found, known, scene.vantage.calibration.camera if scene else None)
        if scene:
            news = scene.read_scan(found)
        else:
            self._scene, news = Scene(found, self._learned), True
        strange = not matched and known and min(len(known[0].pieces), len(found.reading.pieces)) >= 2 * LEAST_MATCHES
        self._say(View.CLEAR, UNMATCHED if strange else None)
        return news

    def _follow(self, scene: Scene, photo: Photo, time_s: float) -> bool:
        plan, stillness = scene.vantage.planner.plan(photo.pixels), self._stillness
        watched = plan.planner.top & ~grown(scene.covered, 0.5) if scene.covered.any() else plan.planner.top
        stillness.add(photo, plan.logs, watched, time_s)
        waited_s = abs(time_s - self._checked_s)
        if stillness.settled(time_s):
            if self._read_s == stillness.since_s and waited_s < RECHECK_S:
                return False
            self._read_s, self._checked_s, self._calm_s = stillness.since_s, time_s, time_s
            return self._read(scene, time_s)
        if stillness.since_s == time_s and (self._view is not View.HAND or waited_s >= _MOVING_CHECK_S):
            self._checked_s = time_s
            if self._obstructed(scene, plan, time_s):
                self._calm_s = time_s
            elif time_s - self._calm_s >= RESTLESS_S + RECHECK_S:
                self._calm_s = time_s - RECHECK_S
                return self._read(scene, time_s)
        return False

    def _obstructed(self, scene: Scene, plan: Plan, time_s: float) -> bool:
        """Say what is happening in a moving view, if it is more than the light."""
        covers, drift_in = Covers(plan, scene.bare), scene.vantage.drift_in(plan)
        if covers.edge_lost > _EDGE_LOST if drift_in is None else drift_in > KNOCK_IN:
            self._say(View.MOVED)
            return True
        return self._hand_in(scene, covers, time_s)

    def _hand_in(self, scene: Scene, covers: Covers, time_s: float) -> bool:
        arm = covers.arms(scene.covered)
        if not arm.any():
            self._arm = None
            return False
        if self._arm is None or area_in(arm & ~self._arm) > 2:
            self._arm, self._arm_s = grown(arm, 1), time_s
        if time_s - self._arm_s >= PARKED_S:
            return False
        self._say(View.HAND)
        return True

    def _read(self, scene: Scene, time_s: float) -> bool:
        photo = self._stillness.combined()
        plan = scene.vantage.follow(photo, scene.vantage.planner.plan(photo.pixels))
        covers = Covers(plan, scene.bare)
        if covers.edge_lost > _EDGE_LOST and scene.vantage.drift_in(plan) is None:
            if self._view is not View.MOVED:
                self._say(View.MOVED)
            return self._search_video(time_s, View.MOVED)
        if self._hand_in(scene, covers, time_s):
            return False
        self._say(View.CLEAR)
        return scene.read(photo, plan, covers)

    def _glimpse(self, photo: Photo, time_s: float) -> None:
        if not (self._scene and self._fixed and self._spots and self._view in (View.CLEAR, View.HAND)):
            self._glimpsed = ()
        elif abs(time_s - self._glimpsed_s) >= (_GLIMPSE_S if self._glimpsed_s < self._stillness.since_s + 1 else 1):
            self._glimpsed, self._glimpsed_s = glimpse(self._scene, photo, self._spots), time_s
