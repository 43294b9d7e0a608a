"""The table that is being watched: how it last looked, and what is on it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from tablecam.errors import TablecamError
from tablecam.landscape import Bead, Change, Either, Landscape, Pyramid
from tablecam.pieces import Point
from tablecam.reading import Doubt, Reading
from tablecam.vision.photo import Photo
from tablecam.vision.scanning import Scan, scan
from tablecam.watching import corrections, tints
from tablecam.watching.covers import Covers
from tablecam.watching.fingerprint import LEAST_MATCHES
from tablecam.watching.learned import Learned
from tablecam.watching.ledger import Ledger, Look
from tablecam.watching.matching import centres_of, pair_up, same_name
from tablecam.watching.memory import Memory
from tablecam.watching.patches import Patches
from tablecam.watching.plan import Mask, Plan, grown
from tablecam.watching.projecting import projected
from tablecam.watching.stirring import Stirring
from tablecam.watching.vantage import Vantage


class Scene:
    """Starts from one scan, and takes in each later look at the table. `spots` are those in focus."""

    def __init__(self, first: Scan, learned: Learned, spots: Sequence[Point] = ()) -> None:
        self.vantage, self.learned, self.spots = Vantage(first.calibration, first.photo), learned, spots
        self.memory = Memory(self.vantage.planner.plan(first.photo.pixels))
        self.ledger = Ledger(first.reading.model_copy(update={"beads": (), "pyramids": ()}))
        pieces = self._as_learned(first.reading.pieces, self.memory.last, None, self.memory.covered)
        self.ledger.amend(Change.of(*map(self.ledger.named, pieces)))
        self._project()

    def read(self, photo: Callable[[], Photo], covers: Covers) -> bool:
        """Read what has changed in a clear view from about the same vantage, and say whether it is news."""
        plan, planner, known, last = covers.now, covers.now.planner, self.ledger.reading, self.memory.last
        stirring = Stirring(last, plan, self.ledger.visible, knocked=planner.far_from(last.planner))
        things = covers.things(np.zeros_like(planner.top))
        where = stirring.where | (planner.under(*map(known.piece, self.ledger.hidden)) & ~things)
        if not where.any():
            self.memory.keep(plan, things & grown(self.memory.covered, 1))
            self._project()
            return False
        patches = Patches(photo(), self.vantage.calibration, planner, where, known)
        if len(known.beads) < LEAST_MATCHES <= sum(isinstance(piece, Bead) for piece in patches.pieces):
            # Only a scan measures the size of the beads that have now been poured.
            self._take_from_scan(photo(), self.vantage.calibration.corners_px.tolist(), "bead_height", "bead_diameter")
            patches = Patches(photo(), self.vantage.calibration, planner, where, self.ledger.reading)
        elif stirring.sweeping and (known.warnings or stirring.dimmed):
            self._take_from_scan(photo(), None, "warnings")
        missing = [piece for piece in pair_up(self.ledger.visible, patches.pieces)[1] if stirring.stirred(piece)]
        doubted = [np.array([doubt.x, doubt.y]) for doubt in patches.doubts]
        patches.look_again([*stirring.unexplained([*known.pieces, *patches.pieces]), *centres_of(missing), *doubted])
        unknown = pair_up(patches.pieces, known.pyramids, alike=same_name)[1]
        patches.confirm([piece for piece in unknown if isinstance(piece, Pyramid)])
        return self._enter(Look(patches.pieces, patches.doubts, stirring, patches.take_in), covers)

    def read_scan(self, new: Scan) -> bool:
        """Take in a scan from a new vantage, in the game's axes, and say whether it is news."""
        self.vantage = Vantage(new.calibration, new.photo)
        plan, reading = self.vantage.planner.plan(new.photo.pixels), new.reading
        sizes = ("bead_height", "bead_diameter") if len(self.ledger.reading.beads) < LEAST_MATCHES else ()
        self._take_from(reading, "warnings", *sizes)
        stirring = Stirring(self.memory.last, plan, self.ledger.visible, elsewhere=True)
        return self._enter(Look(reading.pieces, reading.doubts, stirring), Covers(plan, self.memory.bare))

    def teach(self, record: Landscape) -> None:
        """Pieces that the record agrees with are certain, and its beads show how each colour looks."""
        agreed = [seen for seen, _ in pair_up(self.ledger.visible, record.pieces, alike=same_name)[0]]
        self.ledger.amend(Change.of(*(piece.model_copy(update={"sure": True}) for piece in agreed)))
        found = tints.learn([piece for piece in agreed if isinstance(piece, Bead)], self.memory.last)
        self.learned = self.learned.model_copy(update={"tints": self.learned.tints | found})

    def correct(self, change: Change) -> None:
        noted = corrections.noted(self.learned.corrections, self.ledger.reading, change)
        self.learned = self.learned.model_copy(update={"corrections": noted})
        self.ledger.amend(Change.of(*(piece.but(sure=True) for piece in change.pieces), removed=change.removed))
        self.ledger.drop_doubts()
        self._project()

    def _take_from(self, reading: Reading, *fields: str) -> None:
        self.ledger.reading = self.ledger.reading.model_copy(update={name: getattr(reading, name) for name in fields})

    def _take_from_scan(self, photo: Photo, corners_px: Sequence[Point] | None, *fields: str) -> None:
        """If the scan fails, what is known still serves."""
        with suppress(TablecamError):
            self._take_from(scan(photo, self.vantage.calibration.table, corners_px).reading, *fields)

    def _enter(self, look: Look, covers: Covers) -> bool:
        plan, planner = covers.now, covers.now.planner
        things = covers.things(planner.under(*look.pieces, *self.ledger.reading.pieces))
        blind = grown(things, 0.25) | ~planner.in_view

        def covered(piece: Either) -> bool:
            return bool(blind[planner.spot(piece)].mean() > 0.1)

        def takes_in(thing: Either | Doubt) -> bool:
            return look.takes_in(thing) or not planner.marks(planner.in_view, thing)

        pieces = self._as_learned(look.pieces, plan, look.stirring, blind)
        doubts = [doubt for doubt in look.doubts if not planner.marks(blind, doubt)]
        seen = replace(look, pieces=pieces, doubts=doubts, covered=covered, takes_in=takes_in, spots=self.spots)
        since_covered = Stirring(covers.bare, plan, self.ledger.visible, elsewhere=look.stirring.elsewhere)
        news = self.ledger.enter(replace(seen, since_covered=since_covered))
        self.memory.keep(plan, things)
        self.vantage.renew(plan)
        self._project()
        return news

    def _as_learned(self, seen: Sequence[Either], plan: Plan, stirring: Stirring | None, blind: Mask) -> list[Either]:
        """What was read, in the light of this set's colours and of the corrections that still hold."""
        seen = [tints.recoloured(p, plan, self.learned.tints) if isinstance(p, Bead) else p for p in seen]
        # A mug that comes or goes is no change to what is under it.
        unproven, marks = blind | grown(self.memory.covered, 0.25), plan.planner.marks
        made = self.learned.corrections
        holding = tuple(each for each in made if marks(unproven, each.piece) or corrections.holds(each, seen, stirring))
        self.learned = self.learned.model_copy(update={"corrections": holding})
        return corrections.applied([each for each in holding if not marks(blind, each.piece)], seen)

    def _project(self) -> None:
        self.ledger.reading = projected(self.ledger.reading, self.vantage.calibration)
