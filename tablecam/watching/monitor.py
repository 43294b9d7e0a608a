"""Watches the table through one camera whose place is known, and reads each spot that has changed and is still."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import compress

import numpy as np

from tablecam.landscape import Bead, Either, Landscape, centres_in
from tablecam.pieces import Colour, Point
from tablecam.reading import Doubt
from tablecam.vision.looking import likeliest_dye
from tablecam.vision.palette import NO_PALETTE
from tablecam.vision.photo import Photo
from tablecam.vision.teaching import learn_palette
from tablecam.vision.tint import Balance, best_balance
from tablecam.watching.agenda import Agenda
from tablecam.watching.averaging import RecentFrames
from tablecam.watching.background import Background
from tablecam.watching.focus import MOST_BLUR_IN
from tablecam.watching.hands import Hands
from tablecam.watching.motion import SETTLING_S, Motion
from tablecam.watching.patches import read_patches
from tablecam.watching.pose import Keyframe, Pose
from tablecam.watching.registration import match, relocated
from tablecam.watching.sight import View, fault_in
from tablecam.watching.straightening import Grid, Mask
from tablecam.watching.top_view import TopView, grown
from tablecam.watching.tracker import Look
from tablecam.watching.visibility import Visibility
from tablecam_calibration.camera import Camera
from tablecam_calibration.solve import Calibration

_KNOCK_IN = 0.12
"""How far the table slides in the picture before glints and shadows fall differently."""
_SWUNG_IN = 1
"""A camera that moves this far in one frame smears it, and ends up with a new view."""
_REACH_IN = 0.6
"""How far a piece's centre can be from a pixel of it that changed."""
_LONGEST_BLUR_S = 10
_SEEN_IN = 3
"""How far round a spot the networks see."""
_RECHECK_S = 1
"""A still view is checked this often, for changes too faint or slow to be motion."""


class Monitor:
    """Starts from a picture and its calibration, and reads all of it. `background` is what was seen before."""

    def __init__(self, photo: Photo, calibration: Calibration, grid: Grid, background: Background | None) -> None:
        self.pose, self._grid, self.palette = Pose(calibration, grid), grid, NO_PALETTE
        self.view = view = self.pose.view(photo)
        self.frames, self.visibility = RecentFrames(photo), Visibility(view, calibration.camera)
        self._take_keyframe()
        self.background = background or Background(view)
        self.background.view_changed()
        self.motion, self.hands = Motion(view), Hands(view, self.visibility.maybe_hands)
        self.missed: set[str] = set()
        """The ids of pieces that were not there when their spots were last read, though neither was bare table."""
        self.moved_s, self._checked_s, self._blurred_s = -math.inf, -math.inf, math.inf
        self._knocked_from, self._knocked = calibration, False
        self.upset_s = -math.inf
        """When a knock, a lamp or the focus last changed how all of the table looks."""
        self._differs, self._read = np.ones(grid.shape, bool), np.zeros(grid.shape, bool)
        self._handled = np.zeros(grid.shape, bool)
        """Where a hand may have been since the spot's background was kept."""
        self.agenda, self._look_number = Agenda(grid), 0
        self._balance: Balance | None = None
        """It is judged again whenever the table may look different."""

    @property
    def calibration(self) -> Calibration:
        return self.pose.calibration

    @property
    def surveying(self) -> bool:
        """The last look took in most of the table."""
        return bool(self._read.mean() > 0.5 * (self._grid.inside_in > 0).mean())

    @property
    def _restless(self) -> Mask:
        """What changes all the time: beside someone who fidgets, or in a trembling hand."""
        return self.visibility.beside_cover | (self._checked_s - self.moved_s < SETTLING_S)

    def see(self, photo: Photo, time_s: float) -> View:
        """Take in a frame. Of one in which nothing moves, little needs working out."""
        if photo.size_px != self.calibration.camera.size_px:
            return View.MOVED
        blur_in = self._keyframe.focus.blur_in(photo, self.calibration.camera)
        self._blurred_s = min(self._blurred_s, time_s) if blur_in > MOST_BLUR_IN else math.inf
        if 0 <= time_s - self._blurred_s < _LONGEST_BLUR_S:
            return View.BLURRED
        view = self.pose.view(photo)
        if abs(blur_in) > MOST_BLUR_IN:
            # A picture that stays soft is in the end the best that there is. One that is far sharper is a new view.
            self.frames, self.view = RecentFrames(photo), view
            self._take_keyframe()
            self._view_changed(view, time_s, wholly=True)
        moving, overdue, swung = self.motion.moving(view), abs(time_s - self._checked_s) >= _RECHECK_S, False
        differs = self._differs
        if overdue or moving.any():
            if fault := fault_in(photo, self.calibration):
                self._checked_s = -math.inf
                return fault
            differs, self._balance = self.background.differs(view), None
        # Faint marks can all jump without passing for motion.
        upset = self._keyframe.is_upset_by(moving | (differs & ~self._differs))
        if overdue or upset or time_s - self.moved_s < SETTLING_S:
            stood, followed = self.calibration, self.pose.follow(photo, view, self._keyframe)
            if followed is None:
                self._checked_s = -math.inf
                return View.MOVED
            if followed is not view:
                moving, differs = self.motion.moving(followed, shaken=True), self.background.differs(followed)
                self.moved_s = time_s
                if swung := self.calibration.apart_in(stood) > _SWUNG_IN:
                    moving[:] = False
                    self.motion.smear(time_s)
                if self.calibration.apart_in(self._knocked_from) > _KNOCK_IN:
                    self._knocked_from, self._knocked = self.calibration, True
                    self._view_changed(followed, time_s, wholly=swung)
            view, self._checked_s = followed, time_s
        if time_s - self.moved_s < SETTLING_S:
            self.frames = RecentFrames(photo)
        else:
            self.frames.add(photo)
        self.view, self._read = view, np.zeros_like(self._read)
        self.motion.see(view, moving, time_s)
        self._differs = differs
        if swung or moving.any() or (overdue and (differs.any() or self.visibility.covered.any())):
            self.visibility = Visibility(view, self.calibration.camera)
            self._handled |= self.visibility.beside_cover
        self.hands.see(view, self.visibility.maybe_hands, moving, time_s)
        self.agenda.see(moving, self._restless, self.hands.uncovered_s == time_s, time_s)
        if self.pose.worn and not self.hands.uncovering:
            self._take_keyframe()
        return View.HAND if self.hands.reaching else View.CLEAR

    def _take_keyframe(self) -> None:
        self._keyframe = Keyframe(self.frames.latest, self.calibration.camera, self.view, self.visibility.covered)
        self.pose.worn = False

    def check_light(self, pieces: Sequence[Either], time_s: float) -> None:
        if self.background.is_relit(self.view, self._differs & self.motion.still & ~self.visibility.buried, pieces):
            self._view_changed(self.view, time_s, wholly=True)

    def _view_changed(self, view: TopView, time_s: float, wholly: bool) -> None:
        """All has jumped, and none of that is a hand or a move. Unless `wholly`, the top looks much as it did."""
        self.upset_s = time_s
        self.background.view_changed()
        self.agenda.disturb_all()
        self.hands.rebase(view, top_too=wholly)
        if wholly:
            self.agenda.start_over()

    def recalibrate(self, calibration: Calibration) -> None:
        """Take a slightly better calibration of the same view."""
        self.pose, self._knocked_from, self._knocked = Pose(calibration, self._grid), calibration, False
        self.view = self.pose.view(self.frames.latest)
        self._take_keyframe()
        self.motion.rebase(self.view)

    def is_moving(self, piece: Either) -> bool:
        return not self._grid.at(self.motion.still, piece.centre)

    def is_crowded(self, piece: Either) -> bool:
        return bool(self._grid.at(self.visibility.beside_cover, piece.centre))

    def hidden(self, pieces: Sequence[Either]) -> frozenset[str]:
        """A piece that looks just as it did when it was read is not hidden, whatever seems to be over it."""
        upset = grown(self._differs, 0.25) | self.agenda.unread | ~self.view.in_view
        obscured = self.visibility.blocked | ~self.motion.still | self.hands.intruding_in(self.view)
        lost = self._grid.at(upset & obscured, centres_in(pieces))
        return frozenset(piece.id for piece, is_lost in zip(pieces, lost, strict=True) if is_lost) | self.missed

    def _picture_of(self, where: Mask) -> Photo:
        return self.frames.mean(self.calibration.camera.project(self._grid.box_in(where, _SEEN_IN)))

    def read(self, picture: Photo, where: Mask, known: Landscape, look: int = 0) -> tuple[list[Either], list[Doubt]]:
        """As `read_patches`, with this view's camera, tint and colours."""
        self._balance = self._balance or best_balance(picture, self.calibration.camera, known.beads)
        return read_patches(
            self._balance.apply(picture), self.calibration, self._grid, where, known, self.palette, look
        )

    def look(self, undecided: Sequence[Point], known: Landscape) -> Look | None:
        """Read what has changed, and the spots that are undecided, as far as they can be seen."""
        free = self.motion.still & ~self.visibility.buried
        if not (due := self.agenda.due(self.view, free, self._differs, known.pieces, undecided)).any():
            return None
        self._look_number += 1
        where = grown(due, _REACH_IN) & self.view.in_view
        stood, (pieces, doubts) = self.calibration, self.read(self._picture_of(where), where, known, self._look_number)
        # Many of the marks are glints, which a knock or a new light moves. The pieces themselves stay where they were.
        if self._knocked and (found := match(stood, centres_in(pieces), centres_in(known.pieces))):
            self.recalibrate(found.aligned())
        return self.look_of(pieces, doubts, stood.camera, where)

    def look_of(
        self, pieces: Sequence[Either], doubts: Sequence[Doubt], seen_by: Camera, where: Mask | None = None
    ) -> Look:
        """What some estimate of the camera placed in part of the present view, or in all of it."""
        if seen_by is not self.calibration.camera:
            move = partial(relocated, seen_by=seen_by, camera=self.calibration.camera)
            pieces, doubts = [*map(move, pieces)], [*map(move, doubts)]
        self._read = read = self.motion.still if where is None else self.motion.still & where
        unread, grid = self.agenda.unread.copy(), self._grid
        return Look(
            pieces,
            doubts,
            takes_in=lambda thing: bool(grid.at(read, thing.centre)),
            is_new=lambda piece: bool(grid.at(unread, piece.centre)),
            covered=self.visibility.hides,
            buried=self.visibility.buries,
            on_a_hand=lambda piece: bool(grid.at(self.visibility.maybe_hands, piece.centre)),
            crowded=self.is_crowded,
            difference=partial(self.background.difference, self.view),
            swapped=self._is_swapped,
            dye=lambda bead: likeliest_dye(self.frames.latest.pixels, self.calibration.camera, bead.centre),
            vacated=partial(self.background.vacated, self.view),
        )

    def _is_swapped(self, was: Bead, read: Either) -> bool:
        """A swap can be plain in the pixels where the networks read both beads alike. So can a new glint."""
        return bool(self._grid.at(self._handled, was.centre)) and self.background.is_swapped(self.view, was, read)

    def count_look(self, shown: dict[str, bool], found: Sequence[Either]) -> None:
        """After a look, note which pieces it has `shown`, by id, and all that it `found`."""
        self.missed = {id for id in self.missed | shown.keys() if not shown.get(id)}
        self.agenda.count(self._read, self._restless, found)

    def settle(self, pieces: Sequence[Either], disputed: Sequence[Either]) -> Mask:
        """Take all that has been read enough and is not in dispute as how the table now looks. Give that part.

        Where a piece was missed, the table goes on differing, so it is read again now and then.
        """
        missed = [piece for piece in pieces if piece.id in self.missed]
        self.missed = {piece.id for piece in missed}
        plain = ~self.visibility.covered & ~self._grid.discs(centres_in(disputed), 1.2)
        puzzling = self._grid.discs(centres_in(missed), 1.2)
        settled = self.agenda.settle(plain, self._restless | puzzling, self.visibility.beside_cover, pieces)
        self.background.keep(self.view, renewed := settled & ~puzzling)
        self._differs &= ~renewed
        self._handled &= ~renewed
        return settled

    def learn_colours(self, pieces: Sequence[Either]) -> None:
        """Take the beads that look as they did when they were read for examples of this set in this light.

        Dark glass can leave every bead of a colour in doubt, and each is read better beside the others. The networks
        err towards clear, so a clear bead must be sure.
        """
        plain = self._grid.at(~grown(self._differs, 0.25) & ~self.visibility.blocked, centres_in(pieces))
        beads = [p for p in compress(pieces, plain) if isinstance(p, Bead) and p.id not in self.missed]
        examples = sorted(
            (bead for bead in beads if bead.sure or bead.colour is not Colour.CLEAR), key=lambda b: not b.sure
        )
        picture = self._picture_of(self._grid.discs(centres_in(examples), 0))
        self.palette = learn_palette(picture, self.calibration, examples, self.palette)
