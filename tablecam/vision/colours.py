"""The model of one table's colours.

The networks judge each spot as if a piece of any maker might lie there in any light. By Bayes' rule, this multiplies
their odds by how common each colour is on this table, and by how much a bead looks like the others of that colour.
"""

from collections.abc import Sequence

import numpy as np

from tablecam.landscape import Either, Landscape
from tablecam.pieces import Colour
from tablecam.vision.light import burnt_out
from tablecam.vision.makes import by_make
from tablecam.vision.networks import CLEAR_INDEX, TAUGHT_CLEAR_SHARE, BeadOutput, PyramidOutput
from tablecam.vision.palette import Palette
from tablecam.vision.sightings import Sightings
from tablecam.vision.similarity import FEWEST_REFERENCES, log_distances, trust_in
from tablecam_calibration.camera import Floats

_TAUGHT_SHARES = np.array([TAUGHT_CLEAR_SHARE if c is Colour.CLEAR else (1 - TAUGHT_CLEAR_SHARE) / 4 for c in Colour])
_IMAGINED_PIECES = 10
"""Shared out as in training and added to those counted, so that no colour is ever ruled out."""
_PLAIN_CHANCE = 0.97
_LOGITS_PER_ODDITY = 2
_MOST_ODDITY = 2
_UNSEEN_COLOUR_ODDITY = 0.7
"""A bead that is odder than this among every colour seen so far is likelier to be the first of another."""
_SPREAD_PER_MEDIAN, _LEAST_SPREAD = 1.5, 0.3
_USUAL_SPREADS, _LOGITS_PER_SPREAD, _MOST_LEAN_LOGITS = 1.5, 2, 7
"""The gain has a limit, for a clear bead may mirror a coloured neighbour."""
_LONE_COLOUR_ODDS = 0.1
_MOST_GLARING_SHARE = 1 / 3


def _plainly(pieces: Sightings) -> Floats:
    """How far each (n, colours) is plainly a piece of each colour. Many doubtful ones must not add up to one."""
    return pieces.chances[:, None] ** 8 * pieces.colours**2


def _by_looks(beads: Sightings, palette: Palette) -> Floats:
    """The log likelihood (n, colours) of each bead's tint among the plain beads and the examples of each colour."""
    if beads.portraits is None:
        return np.zeros(beads.colours.shape)
    distances = (beads.portraits + palette.portraits).tint_distances()
    references = np.vstack(
        [beads.chances[:, None] * beads.colours > _PLAIN_CHANCE, np.eye(len(Colour), dtype=bool)[palette.colours]]
    )
    oddities = np.full(references.shape, _UNSEEN_COLOUR_ODDITY)
    for colour in np.flatnonzero(references.sum(0) >= FEWEST_REFERENCES):
        logs = log_distances(distances, own := references[:, colour])
        oddities[:, colour] = np.clip(logs - np.median(logs[own]), 0, _MOST_ODDITY)
    return -_LOGITS_PER_ODDITY * trust_in(references.sum()) * oddities[: len(beads.said)]


def _seem_clear(beads: Sightings) -> np.ndarray:
    return (beads.colours.argmax(1) == CLEAR_INDEX) & (beads.chances > 0.5)


def _by_the_clear(beads: Sightings) -> Floats:
    """Logits (n, colours) for each bead that leans further towards a dye than the clear beads on this table do.

    The networks must allow for tinted glass and light, so they can take a pale red bead on green cloth for clear.
    """
    logits, clear = beads.said[:, BeadOutput.COLOUR], _seem_clear(beads)
    if not clear.any():
        return np.zeros(logits.shape)
    leans = logits - logits.mean(1, keepdims=True)
    leans -= np.median(leans[clear], axis=0)
    spreads = _SPREAD_PER_MEDIAN * np.median(np.abs(leans[clear]), axis=0) + _LEAST_SPREAD
    gains = np.clip(_LOGITS_PER_SPREAD * (leans / spreads - _USUAL_SPREADS), 0, _MOST_LEAN_LOGITS)
    gains[:, CLEAR_INDEX] = 0
    # In a strong tint, those that are read as clear are only the palest of them.
    return trust_in(np.sum(beads.colours[clear, CLEAR_INDEX] > _PLAIN_CHANCE)) * gains


def glaring(beads: Sightings) -> np.ndarray:
    """Which seem clear only because they mirror a lamp. If many are as bright, they are simply white."""
    if beads.portraits is None or (faces := beads.portraits.faces) is None:
        return np.zeros(len(beads.said), bool)
    clear = _seem_clear(beads)
    burnt = clear & (burnt_out(faces).mean(1) > 0.5)
    return burnt & (burnt.sum() <= _MOST_GLARING_SHARE * clear.sum())


def _odds_beside(others: Floats) -> Floats:
    """What the odds of a colour are multiplied by, when so many other pieces have it."""
    return (others + _LONE_COLOUR_ODDS) / (others + 1)


def _odds_among(pieces: Sightings, counts: Floats) -> Floats:
    """The same for each piece and colour (n, colours), given `counts` that include the piece itself."""
    return _odds_beside(np.maximum(counts[: pieces.colours.shape[1]] - _plainly(pieces), 0))


def _with_lone_colours_doubted(pieces: Sightings, counts: Floats) -> Sightings:
    """A thing of a colour that no other piece has is less likely to be a piece."""
    odds = (pieces.colours * _odds_among(pieces, counts)).sum(1)
    return pieces.plus(pieces.output.PRESENT, trust_in(counts.sum()) * np.log(odds))


def _counted(pieces: Sightings, known: Sequence[Either]) -> Floats:
    """How many there are of each colour that their kind can have."""
    counts = _plainly(pieces).sum(0)
    return counts + [sum(piece.colour is colour for piece in known) for colour in list(Colour)[: len(counts)]]


def judge_colours(
    beads: Sightings, pyramids: Sightings, palette: Palette, known: Landscape | None = None
) -> tuple[Sightings, Sightings]:
    """The beads and pyramids in the light of each other, the palette, and the rest of the table if that is `known`."""
    of_beads, of_pyramids = (kind.said[:, kind.output.COLOUR] for kind in (beads, pyramids))
    convictions = _counted(pyramids, known.pyramids if known else ())
    # It takes three stances of a colour to sway a voter to it.
    swayable = np.r_[trust_in(convictions.sum()) * np.log(_odds_beside(convictions)), 0]

    def counted(voters: Sightings) -> Floats:
        return _counted(voters, known.beads if known else ()) + np.r_[convictions, 0]

    leaning = _by_the_clear(beads) * _odds_among(beads, counted(beads))
    beads = beads.plus(BeadOutput.COLOUR, _by_looks(beads, palette) + leaning + swayable)
    counts = counted(beads)
    dyed = counts[:CLEAR_INDEX]
    pyramids = pyramids.plus(PyramidOutput.COLOUR, trust_in(dyed.sum()) * np.log(_odds_among(pyramids, counts)))
    # In a game that is being followed, every colour arrives as one lone pyramid.
    if not known and not palette.examples:
        pyramids = _with_lone_colours_doubted(pyramids, counts)
    beads = _with_lone_colours_doubted(beads, counts)
    beads = beads.plus(BeadOutput.COLOUR, np.log(counts / _TAUGHT_SHARES + _IMAGINED_PIECES))
    return by_make(beads, of_beads), by_make(pyramids, of_pyramids)
