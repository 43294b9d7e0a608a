"""Twenty voters are poured for each player, and a sway swaps one for another, so their number is nearly known."""

from itertools import compress

import numpy as np

from tablecam.landscape import Landscape, centres_in
from tablecam.pieces import POLITICIANS, VOTERS_EACH, Point
from tablecam_calibration.camera import Floats

_POURS = VOTERS_EACH * np.arange(2, len(POLITICIANS) + 1)
_LOG_ODDS_OF_ONE_FEWER, _LOG_ODDS_OF_ONE_MORE = -1.4, -3
"""Against a whole pour. A bead is more often hidden or lost than spare."""
_LOG_ODDS_OF_ANY = -3.5
_LOG_ODDS_PAST_ALL = -2
"""For each bead past the most that a game has."""
_LEAST_CHANCE = 0.01
_CLUMP_DIAMETERS = 1.3


def _log_odds(counts: np.ndarray) -> Floats:
    spare = counts[:, None] - _POURS
    each = np.where(spare > 0, _LOG_ODDS_OF_ONE_MORE, _LOG_ODDS_OF_ONE_FEWER) * np.abs(spare)
    return np.maximum(each.max(1), _LOG_ODDS_OF_ANY + _LOG_ODDS_PAST_ALL * np.maximum(spare[:, -1], 0))


def likeliest_pour(chances: Floats, in_question: np.ndarray) -> np.ndarray:
    """Which sightings (n) are beads. Their number settles only those `in_question`, which a player is asked about."""
    beads = (chances > 0.5) & ~in_question
    order = np.flatnonzero(in_question)[np.argsort(-chances[in_question])]
    evidence = np.r_[0, np.cumsum(np.log(chances[order]) - np.log1p(-chances[order]))]
    beads[order[: np.argmax(evidence + _log_odds(beads.sum() + np.arange(len(evidence))))]] = True
    return beads


def _shortfall(beads: int) -> int:
    """How many more would make a pour, if so many are somewhat short of one."""
    return next((int(gap) for gap in _POURS - beads if 0 <= gap < VOTERS_EACH / 2), 0)


def hiding_places(landscape: Landscape) -> list[Point]:
    """Where to look again if the voters fall short of a pour: most that the finder passes over touch another."""
    if not _shortfall(len(landscape.beads)):
        return []
    centres = centres_in(landscape.beads)
    near = np.linalg.norm(centres[:, None] - centres, axis=-1) < _CLUMP_DIAMETERS * landscape.bead_diameter
    return [bead.centre for bead in compress(landscape.beads, near.sum(1) > 1)]


def likeliest_missed(chances: Floats, beads: np.ndarray) -> np.ndarray:
    """If the `beads` (n) fall somewhat short of a pour, which other sightings are worth asking about."""
    likeliest = np.argsort(np.where(beads, np.inf, -chances))[: _shortfall(beads.sum())]
    return np.isin(np.arange(len(beads)), likeliest) & ~beads & (chances > _LEAST_CHANCE)
