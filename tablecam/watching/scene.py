"""The table that is being watched: how it last looked, and what is on it."""

from dataclasses import replace

import numpy as np

from calibration.camera import at_height
from tablecam.landscape import Bead, Change, Landscape, Pyramid
from tablecam.reading import Doubt, Reading
from tablecam.vision.photo import Photo
from tablecam.vision.scanning import Scan, scan
from tablecam.watching import corrections, tints
from tablecam.watching.covers import Covers
from tablecam.watching.fingerprint import LEAST_MATCHES
from tablecam.watching.learned import Learned
from tablecam.watching.ledger import Ledger, Look
from tablecam.watching.matching import Either, pair_up, same_name
from tablecam.watching.patches import Patches
from tablecam.watching.plan import Mask, Plan, grown
from tablecam.watching.stirring import Stirring
from tablecam.watching.vantage import Vantage


class Scene:
    """Starts from one scan, and takes in each later look at the table."""

    def __init__(self, first: Scan, learned: Learned) -> None:
        self.vantage, self.learned = Vantage(first.calibration, first.photo), learned
        self.last = self.bare = self.vantage.planner.plan(first.photo.pixels)
        """The latest clear look, and the same with what was last seen under each thing that covers the table."""
        self.covered: Mask = np.zeros_like(self.vantage.planner.top)
        self.ledger = Ledger(first.reading.model_copy(update={"beads": (), "pyramids": ()}))
        pieces = self._as_learned(list(first.reading.pieces), self.last, None)
        self.ledger.amend(Change.of(*map(self.ledger.named, pieces)))
        self._redraw()

    def stirring(self, plan: Plan) -> Stirring:
        return Stirring(self.last, plan, self.ledger.visible)

    def read(self, photo: Photo, plan: Plan, covers: Covers) -> bool:
        """Read what has changed in a clear view from the same vantage, and say whether it is news."""
        stirring, known = self.stirring(plan), self.ledger.reading
        hidden = [piece for piece in known.pieces if piece.id in self.ledger.hidden]
        where = stirring.where
        if hidden:
            where = where | (plan.planner.under(*hidden) & ~covers.things(np.zeros_like(where)))
        if not where.any():
            self._remember(plan, covers.things(np.zeros_like(where)) & grown(self.covered, 1))
            self._redraw()
            return False
        patches = Patches(photo, self.vantage.calibration, plan.planner, where, known)
        if len(known.beads) < LEAST_MATCHES <= sum(isinstance(piece, Bead) for piece in patches.pieces):
            self._size_beads(scan(photo, plan.planner.table, self.vantage.calibration.corners_px.tolist()).reading)
            patches = Patches(photo, self.vantage.calibration, plan.planner, where, self.ledger.reading)
        return self._enter(Look(patches.pieces, patches.doubts, patches.take_in, lambda _: False, stirring), covers)

    def read_scan(self, new: Scan) -> bool:
        """Take in a scan from a new vantage, in the game's axes, and say whether it is news."""
        self.vantage = Vantage(new.calibration, new.photo)
        planner, reading = self.vantage.planner, new.reading
        plan = planner.plan(new.photo.pixels)
        if len(self.ledger.reading.beads) < LEAST_MATCHES:
            self._size_beads(reading)
        self.ledger.reading = self.ledger.reading.model_copy(update={"warnings": reading.warnings})
        stirring = Stirring(self.last, plan, self.ledger.visible, elsewhere=True)
        look = Look(reading.pieces, reading.doubts, lambda _: True, lambda _: False, stirring)
        return self._enter(look, Covers(plan, self.bare))

    def _size_beads(self, reading: Reading) -> None:
        sizes = {"bead_height": reading.bead_height, "bead_diameter": reading.bead_diameter}
        self.ledger.reading = self.ledger.reading.model_copy(update=sizes)

    def _enter(self, look: Look, covers: Covers) -> bool:
        plan, planner = covers.now, covers.now.planner
        pieces = self._as_learned(list(look.pieces), plan, look.stirring)
        things = covers.things(planner.under(*pieces, *self.ledger.reading.pieces))
        blind = grown(things, 0.25) | ~planner.in_view

        def covered(piece: Either) -> bool:
            return bool(blind[planner.spot(piece)].mean() > 0.3)

        doubts = [doubt for doubt in look.doubts if not planner.marks(blind, doubt)]
        news = self.ledger.enter(replace(look, pieces=pieces, doubts=doubts, covered=covered))
        self._remember(plan, things)
        self._redraw()
        return news

    def _remember(self, plan: Plan, things: Mask) -> None:
        under = grown(things, 0.5)
        if under.any() and (around := plan.planner.top & ~under).any():
            lit = self.bare.logs + np.median((plan.logs - self.bare.logs)[around][::16], axis=0)
            self.bare = Plan(plan.planner, np.where(under[..., None], lit, plan.logs))
        else:
            self.bare = plan
        self.last, self.covered = plan, things
        self.vantage.renew(plan)

    def _as_learned(self, seen: list[Either], plan: Plan, stirring: Stirring | None) -> list[Either]:
        """What was read, in the light of this set's colours and of the corrections that still hold."""
        seen = [tints.recoloured(p, plan, self.learned.tints) if isinstance(p, Bead) else p for p in seen]
        hidden = self.ledger.hidden
        holding = tuple(
            each
            for each in self.learned.corrections
            if (each.meant and each.meant.id in hidden) or corrections.holds(each, seen, stirring)
        )
        self.learned = self.learned.model_copy(update={"corrections": holding})
        return corrections.applied(holding, seen)

    def _redraw(self) -> None:
        """Give the table's corners and every piece their pixels in the present view."""
        calibration, reading = self.vantage.calibration, self.ledger.reading

        def drawn(thing: Either | Doubt) -> Either | Doubt:
            middle = at_height((thing.x, thing.y), reading.bead_height / 2)
            if isinstance(thing, Pyramid):
                middle = (np.array(thing.vertices[0]) + np.mean(thing.vertices[1:], axis=0)) / 2
            return thing.model_copy(update={"pixel": tuple(calibration.camera.project(middle).round(1).tolist())})

        corners = tuple(map(tuple, calibration.corners_px.round(1).tolist()))
        fields = {
            name: tuple(drawn(each) if corners != reading.table.corners or not each.pixel else each for each in things)
            for name, things in (("beads", reading.beads), ("pyramids", reading.pyramids), ("doubts", reading.doubts))
        }
        table = reading.table.model_copy(update={"corners": corners})
        self.ledger.reading = reading.model_copy(update={**fields, "table": table})

    def teach(self, record: Landscape) -> None:
        """Pieces that the record agrees with are certain, and its beads show how each colour looks."""
        agreed = [seen for seen, _ in pair_up(self.ledger.visible, record.pieces, alike=same_name)[0]]
        self.ledger.amend(Change.of(*(piece.model_copy(update={"sure": True}) for piece in agreed)))
        found = tints.learn([piece for piece in agreed if isinstance(piece, Bead)], self.last)
        self.learned = self.learned.model_copy(update={"tints": self.learned.tints | found})

    def correct(self, change: Change) -> None:
        noted = corrections.noted(self.learned.corrections, self.ledger.reading, change)
        self.learned = self.learned.model_copy(update={"corrections": noted})
        self.ledger.amend(Change.of(*(piece.but(sure=True) for piece in change.pieces), removed=change.removed))
        self.ledger.drop_doubts()
        self._redraw()
