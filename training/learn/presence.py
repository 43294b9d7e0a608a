"""Fits the weights of `tablecam.vision.presence` to what the networks in use make of some rendered games."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from tablecam.landscape import Bead, Pyramid
from tablecam.reading import Reading
from tablecam.vision.coverage import spots_in_view
from tablecam.vision.looking import examined, glance
from tablecam.vision.networks import chance
from tablecam.vision.photo import Photo
from tablecam.vision.presence import FEATURES, Evidence
from tablecam_calibration.calibrate import from_corners
from tablecam_calibration.camera import Camera, Floats, at_height
from tablecam_calibration.solve import Calibration
from tablecam_calibration.table_size import TableSize
from training.learn.augmentation import augmented

VIEW_COUNTS = (1, 0.1, 0.1)
"""What each view of a game counts for: the render itself, and then two as worse cameras would take it.

Those hold most of the mistakes. Counted in full, they would teach that the networks are always too doubtful.
"""
_SAME_PIECE_IN = {"bead": 0.35, "pyramid": 0.6}
_TAKEN_SPOT_IN = 0.5
_FEW_BEADS = 12
"""The regression for a bead alone is used on tables with few, so each game's beads count as this many in it."""
_PYRAMID_COUNT = 2
"""Against a false one. Half of the games are on cluttered tables, where more things pass for pyramids than is usual."""
_USUAL_GAME_LOSS = 5


def logistic_fit(features: Floats, true: Floats, counts: Floats, games: np.ndarray) -> Floats:
    """Weights for features (n, k), by Newton's method. A unit Gaussian prior keeps them finite.

    Each game's loss counts by its logarithm, or a few hopeless ones, such as polka dots, would decide the weights.
    """
    weights = np.zeros(features.shape[1])
    for _ in range(60):
        logits = features @ weights
        chances, losses = chance(logits), np.bincount(games, counts * (np.logaddexp(0, logits) - true * logits))
        shares = counts / (1 + losses[games] / _USUAL_GAME_LOSS)
        curvature = (features.T * shares * chances * (1 - chances)) @ features + np.eye(len(weights))
        weights += np.linalg.solve(curvature, features.T @ (shares * (true - chances)) - weights)
    return weights


def _gaps_in(places_in: Floats, pieces: tuple[Bead | Pyramid, ...], camera: Camera) -> Floats:
    true_in = camera.locate(np.reshape([piece.pixel or (0, 0) for piece in pieces], (-1, 2)))
    return np.linalg.norm(places_in[:, None] - true_in, axis=-1)


def _rows(evidence: Evidence, truth: Reading, calibration: Calibration, count: float) -> Iterator[tuple[str, Floats]]:
    """For each regression that applies: its features, whether each sighting is a piece, and what it counts for.

    Only a piece's likeliest sighting is true. Others on a piece are left out, for they would lose its spot to that.
    """
    camera, size = calibration.camera, calibration.table
    kind, places = evidence.seen.output.NETWORK, camera.locate(evidence.seen.middles_px)
    near = _gaps_in(places, truth.beads if kind == "bead" else truth.pyramids, camera) < _SAME_PIECE_IN[kind]
    merits = evidence.features["mean_logit"]
    true = np.isin(np.arange(len(places)), np.where(near, merits[:, None], -np.inf).argmax(0)[near.any(0)])
    free = (_gaps_in(places, truth.pieces, camera).min(1) > _TAKEN_SPOT_IN) & ~near.any(1)
    true_counts = {"bead": _FEW_BEADS / len(truth.beads), "pyramid": _PYRAMID_COUNT}
    for name, features in FEATURES.items():
        if name.startswith(kind) and evidence.features.keys() >= set(features):
            counts = count * np.where(true, true_counts.get(name, 1), 1)
            rows = np.column_stack([*(evidence.features[feature] for feature in features), true, counts])
            yield name, rows[true | free & size.pale.contains(places)]


def _degraded(rng: Generator, picture: Floats, px_per_in: float) -> Floats:
    """A landscape picture as a worse camera would take it, at its own size."""
    height, width = picture.shape[:2]
    square = cv2.copyMakeBorder(picture, 0, width - height, 0, 0, cv2.BORDER_REPLICATE)
    return cv2.resize(augmented(rng, square, px_per_in).pixels, (width, width))[:height]


def _game_rows(rng: Generator, path: Path) -> Iterator[tuple[str, Floats]]:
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
            yield from _rows(examined(found, part, camera), truth, calibration, count)


def fit_presence(games: list[Path], seed: int, out: Path) -> dict[str, int]:
    """Write the weights to `out`. Returns how many sightings each regression was fitted to."""
    parts = defaultdict(list)
    for number, path in enumerate(games):
        for name, rows in _game_rows(np.random.default_rng([seed, number]), path):
            parts[name].append(np.c_[rows, np.full(len(rows), number)])
    fitted, sightings = {}, {}
    for name, features in FEATURES.items():
        rows = np.vstack([np.empty((0, len(features) + 3)), *parts[name]])
        weights = logistic_fit(rows[:, :-3], rows[:, -3], rows[:, -2], rows[:, -1].astype(int))
        fitted[name], sightings[name] = dict(zip(features, weights.round(3).tolist(), strict=True)), len(rows)
    out.write_text(json.dumps(fitted, indent=2) + "\n")
    return sightings
