"""Fits the weights of `tablecam.vision.presence` to what the networks in use make of some rendered games."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from tablecam.landscape import Bead, Pyramid
from tablecam.reading import Reading
from tablecam.vision.coverage import spots_in_view
from tablecam.vision.looking import examined, glance
from tablecam.vision.photo import Photo
from tablecam.vision.presence import AMONG_OTHERS, Evidence
from tablecam_calibration.calibrate import from_corners
from tablecam_calibration.camera import Camera, Floats, at_height
from tablecam_calibration.solve import Calibration
from tablecam_calibration.table_size import TableSize
from training.learn.augmentation import augmented
from training.learn.perceptron import Cases, fit_perceptron

VIEW_COUNTS = (1, 0.1, 0.1)
"""What each view of a game counts for: the render itself, and then two as worse cameras would take it.

Those hold most of the mistakes. Counted in full, they would teach that the networks are always too doubtful.
"""
_SAME_PIECE_IN = {"bead": 0.35, "pyramid": 0.6}
_TAKEN_SPOT_IN = 0.5
_FEW_BEADS = 12
"""The perceptron for a bead alone is used on tables with few, so each game's beads count as this many in it."""
_TRUE_COUNTS = {"pyramid": 2, AMONG_OTHERS: 3}
"""Against a false one. Half of the games are cluttered, and most false beads are later struck out by their colour, a
likelier piece on the same spot or the number in the pour."""
_UNITS = {AMONG_OTHERS: 8}


def _gaps_in(places_in: Floats, pieces: tuple[Bead | Pyramid, ...], camera: Camera) -> Floats:
    true_in = camera.locate(np.reshape([piece.pixel or (0, 0) for piece in pieces], (-1, 2)))
    return np.linalg.norm(places_in[:, None] - true_in, axis=-1)


def _cases(
    evidence: Evidence, truth: Reading, calibration: Calibration, count: float, game: int
) -> Iterator[tuple[str, Cases]]:
    """Only a piece's likeliest sighting is true. Others on a piece are left out, for they would lose its spot.

    Not so a bead on a pyramid, which may well take the spot of a small one.
    """
    camera, size = calibration.camera, calibration.table
    kind, places = evidence.seen.output.NETWORK, camera.locate(evidence.seen.middles_px)
    own, rivals = (truth.beads, truth.beads) if kind == "bead" else (truth.pyramids, truth.pieces)
    near = _gaps_in(places, own, camera) < _SAME_PIECE_IN[kind]
    merits = evidence.seen.presence
    true = np.isin(np.arange(len(places)), np.where(near, merits[:, None], -np.inf).argmax(0)[near.any(0)])
    free = (_gaps_in(places, rivals, camera) > _TAKEN_SPOT_IN).all(1) & ~near.any(1)
    used = true | free & size.pale.contains(places)
    for name, features in ((kind, evidence.alone), (AMONG_OTHERS, evidence.among_others)):
        if features:
            counts = count * np.where(true[used], _TRUE_COUNTS.get(name, _FEW_BEADS / len(truth.beads)), 1.0)
            columns = {feature: values[used] for feature, values in features.items()}
            yield name, Cases(columns, true[used], counts, np.full(len(counts), game))


def _degraded(rng: Generator, picture: Floats, px_per_in: float) -> Floats:
    """A landscape picture as a worse camera would take it, at its own size."""
    height, width = picture.shape[:2]
    square = cv2.copyMakeBorder(picture, 0, width - height, 0, 0, cv2.BORDER_REPLICATE)
    return cv2.resize(augmented(rng, square, px_per_in).pixels, (width, width))[:height]


def _game_cases(rng: Generator, path: Path, number: int) -> Iterator[tuple[str, Cases]]:
    truth, photo = Reading.load(path), Photo.open(path.with_suffix(".jpg"))
    for view, count in enumerate(VIEW_COUNTS):
        # The camera is never solved exactly, and the table's size may be a little wrong.
        zoom, corners_px = float(np.exp(rng.normal(0, 0.03))), rng.normal(np.array(truth.table.corners))
        size = TableSize(truth.table.width * zoom, truth.table.depth * zoom)
        calibration = from_corners(corners_px, photo.size_px, size)
        camera, picture = calibration.camera, photo.pixels
        if view:
            picture = _degraded(rng, picture, float(camera.px_per_in(at_height(size.pale.middle_in))))
        both, part = glance(picture, camera, spots_in_view(calibration)[0])
        for found in (kind for kind in both if len(kind.said)):
            yield from _cases(examined(found, part, camera), truth, calibration, count, number)


def _joined(parts: list[Cases]) -> Cases:
    features, *rest = zip(*parts, strict=True)
    joined = {name: np.concatenate([each[name] for each in features]) for name in features[0]}
    return Cases(joined, *map(np.concatenate, rest))


def _gathered(games: list[Path], seed: int) -> dict[str, Cases]:
    """For each perceptron."""
    parts = defaultdict(list)
    for number, path in enumerate(games):
        for name, cases in _game_cases(np.random.default_rng([seed, number]), path, number):
            parts[name].append(cases)
    return {name: _joined(each) for name, each in parts.items()}


def fit_presence(games: list[Path], seed: int, out: Path) -> dict[str, int]:
    """Write the weights to `out`. Returns how many sightings each perceptron was fitted to."""
    cases = _gathered(games, seed)
    fitted = {name: asdict(fit_perceptron(each, _UNITS.get(name, 0), seed)) for name, each in cases.items()}
    out.write_text(json.dumps(fitted) + "\n")
    return {name: len(each.true) for name, each in cases.items()}
