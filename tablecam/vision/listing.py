"""Decides which placed sightings are pieces, which to ask about, and what each is called."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tablecam.landscape import Bead, Landscape, Pyramid
from tablecam.pieces import Colour
from tablecam.reading import Covered, Doubt, questions
from tablecam.vision.bead_size import BeadSize
from tablecam.vision.colours import glaring, judge_colours
from tablecam.vision.coverage import doubted_under, in_plain_view
from tablecam.vision.looking import Look
from tablecam.vision.networks import SHAPES, chance
from tablecam.vision.palette import Palette
from tablecam.vision.placing import Placed, PlacedBeads, PlacedPyramids, place_beads, place_pyramids
from tablecam.vision.pour import likeliest_missed, likeliest_pour
from tablecam.vision.sightings import survivors
from tablecam_calibration.camera import Floats
from tablecam_calibration.solve import Calibration

DOUBTED_CHANCE = 0.1
LISTED_CHANCE = 0.5
SURE_CHANCE = 0.95
MOST_STRAIN_IN = 0.25
_MOST_QUESTIONS_SHARE = 0.25
_MOST_QUESTIONS = 12
_OVERLAP = 0.8
"""Two sightings are of one thing if their centres are nearer than this share of their radii."""
_PLAIN_OVERLAP = 0.65
"""Beyond this they may yet be two that touch, one of them misplaced, so the loser is a doubt."""
_CONTESTED_CHANCE = 0.55
"""A rival says that something is on the spot, so it cannot be the reason to list nothing there."""
_SHADOW_REACH_IN, _SHADOW_LOGIT = 1, -2.5


@dataclass(frozen=True)
class Listing:
    beads: tuple[Bead, ...]
    pyramids: tuple[Pyramid, ...]
    doubts: tuple[Doubt, ...]

    @property
    def is_indistinct(self) -> bool:
        """So many are in question that the picture itself must be at fault."""
        pieces = (*self.beads, *self.pyramids)
        return len(questions(pieces, self.doubts)) > max(_MOST_QUESTIONS_SHARE * len(pieces), _MOST_QUESTIONS)


@dataclass(frozen=True)
class _Verdicts:
    placed: Placed
    chances: Floats
    calibration: Calibration
    size_error_in: float
    covered: tuple[Covered, ...]
    is_whole_pour: bool

    @cached_property
    def _within_pale_in(self) -> Floats:
        return self.calibration.table.pale.inside_in(self.placed.centres_in)

    @cached_property
    def _errors_in(self) -> Floats:
        return self.placed.errors_in(self.calibration)

    @cached_property
    def _listed(self) -> np.ndarray:
        chances = self.chances * (self._within_pale_in >= 0)
        if self.is_whole_pour:
            return likeliest_pour(chances, (chances > DOUBTED_CHANCE) & (chances <= SURE_CHANCE))
        return chances > LISTED_CHANCE

    def pieces(self, shape_chances: Floats) -> list[tuple[int, dict[str, Any]]]:
        """The index and common fields of each sighting that is a piece, in rows from the far side of the table."""
        seen = self.placed.sightings
        sure = self.chances * seen.colours.max(1) * shape_chances > SURE_CHANCE
        sure &= (self._within_pale_in > self._errors_in) & in_plain_view(seen, self.calibration.camera, self.covered)
        errors = np.hypot(self._errors_in, self.size_error_in)
        x, y = self.placed.centres_in.round(3).T
        colours = np.array(Colour, object)[seen.colours.argmax(1)]
        columns = {"x": x, "y": y, "colour": colours, "pixel": seen.middles_px.round(1), "sure": sure}
        fields = {name: column.tolist() for name, column in (columns | {"error_in": errors.round(3)}).items()}
        order = (index for index in np.lexsort((x, -(y // 3))).tolist() if self._listed[index])
        return [(index, {name: column[index] for name, column in fields.items()}) for index in order]

    def doubts(self) -> list[Doubt]:
        """Sightings that are not quite likely enough, or beyond the pale by less than their error."""
        chances = self.chances * (self._within_pale_in > -self._errors_in)
        doubted = ~self._listed & (chances > DOUBTED_CHANCE)
        if self.is_whole_pour:
            doubted |= likeliest_missed(chances, self._listed)
        centres, pixels = self.placed.centres_in[doubted].round(2), self.placed.sightings.middles_px[doubted].round(1)
        return [Doubt(x=x, y=y, pixel=pixel) for (x, y), pixel in zip(centres, pixels.tolist(), strict=True)]


def _shadow_logits(pyramids: PlacedPyramids) -> Floats:
    """The tinted shadow of a pyramid can pass for a small one of its colour that stands against it."""
    seen, centres = pyramids.sightings, pyramids.centres_in
    beside = np.linalg.norm(centres[:, None] - centres, axis=-1) < _SHADOW_REACH_IN
    casters = beside & (seen.presence > seen.presence[:, None])
    return _SHADOW_LOGIT * (casters * seen.chances * (seen.colours @ seen.colours.T)).max(1, initial=0)


def spot_takers(beads: PlacedBeads, pyramids: PlacedPyramids) -> list[Floats]:
    """Pieces cannot overlap, so the likeliest takes each spot. A rival of the other kind leaves it less sure."""
    both = (beads, pyramids)
    centres, radii = np.vstack([kind.centres_in for kind in both]), np.hstack([kind.radii_in for kind in both])
    logits = np.r_[beads.sightings.presence, pyramids.sightings.presence + _shadow_logits(pyramids)]
    gaps = np.linalg.norm(centres[:, None] - centres, axis=-1) / (radii[:, None] + radii)
    clash = gaps < _OVERLAP
    kept = survivors(clash, logits)
    is_bead = np.arange(len(logits)) < len(beads.centres_in)
    rivals = (clash & ~kept & (is_bead[:, None] != is_bead)) * np.logaddexp(0, logits)
    jostled = ~((gaps < _PLAIN_OVERLAP) & kept).any(1)
    shares = np.select([kept, jostled], [1, LISTED_CHANCE])
    chances = np.maximum(chance(logits - rivals.max(1, initial=0)), np.minimum(chance(logits), _CONTESTED_CHANCE))
    return np.split(chances * shares, [len(beads.centres_in)])


def _named_pyramids(placed: PlacedPyramids, verdicts: _Verdicts) -> tuple[Pyramid, ...]:
    pieces = verdicts.pieces(placed.shapes.max(1) * (placed.strains_in < MOST_STRAIN_IN))
    counts: Counter[Colour] = Counter()
    pyramids = []
    for index, fields in sorted(pieces, key=lambda piece: list(Colour).index(piece[1]["colour"])):
        colour, heading = fields["colour"], placed.headings_deg[index]
        posture, size = SHAPES[placed.shapes[index].argmax()]
        counts[colour] += 1
        fields |= {"size": size, "posture": posture, "heading": None if np.isnan(heading) else heading.round(1)}
        pyramids.append(Pyramid(id=f"{colour[0].upper()}{counts[colour]}", **fields))
    return tuple(pyramids)


def list_pieces(
    seen: Look,
    calibration: Calibration,
    palette: Palette,
    size_error_in: float,
    known: Landscape | None = None,
    covered: tuple[Covered, ...] = (),
) -> Listing:
    """From what was `seen` of a whole table, or of part of one that is otherwise `known`."""
    camera, size = calibration.camera, BeadSize.known(known) if known else BeadSize.seen(seen.beads)
    judged = [doubted_under(kind, camera, covered) for kind in judge_colours(seen.beads, seen.pyramids, palette, known)]
    beads, pyramids = place_beads(judged[0], camera, size), place_pyramids(judged[1], camera)
    on_beads, on_pyramids = (
        _Verdicts(placed, chances, calibration, size_error_in, covered, placed is beads and not known)
        for placed, chances in zip((beads, pyramids), spot_takers(beads, pyramids), strict=True)
    )
    voters = on_beads.pieces(beads.alike & ~glaring(beads.sightings))
    return Listing(
        tuple(Bead(id=str(number), **fields) for number, (_, fields) in enumerate(voters, 1)),
        _named_pyramids(pyramids, on_pyramids),
        (*on_beads.doubts(), *on_pyramids.doubts()),
    )
