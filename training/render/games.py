"""Seeded whole games with their truth: some to choose between networks, and others to fit weights to."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator

from tablecam.cases import write_case
from tablecam.landscape import Bead, Pyramid, Table
from tablecam.pieces import POLITICIANS, Colour, Point, Posture, Size
from tablecam.reading import Reading
from tablecam.vision.photo import Photo
from tablecam_calibration.camera import Camera, at_height
from tablecam_calibration.table_size import TableSize
from training.render import things, tops, unseen
from training.render.bare_tables import BareTable, any_table
from training.render.scene import Part
from training.render.tables import render_table
from training.render.things import Thing

_FITTING_SEEDS_FROM = 1_000_000
_USUAL_CLUTTER = (things.ruler, *(things.die, things.die, things.coin) * 2)
_HEAVY_CLUTTER = (things.oddment, things.die, things.coin) * 4


class _Scatter:
    """Finds free places, thicker towards the table's middle, where some beads touch."""

    def __init__(self, rng: Generator, size: TableSize) -> None:
        self._rng, self._far_in, self._taken = rng, np.array([size.width_in, size.depth_in]), np.empty((0, 3))

    def place(self, radius_in: float) -> Point:
        while True:
            at = self._rng.normal(0.5, self._rng.choice([0.08, 0.3]), 2) * self._far_in
            free = (np.linalg.norm(self._taken[:, :2] - at, axis=1) > self._taken[:, 2] + radius_in).all()
            if free and (np.minimum(at, self._far_in - at) > radius_in + 0.5).all():
                self._taken = np.vstack([self._taken, [*at, radius_in]])
                return at[0], at[1]


def _game(rng: Generator, size: TableSize, camera: Camera, scatter: _Scatter) -> Reading:
    players = POLITICIANS[: rng.integers(2, 5)]
    diameter, height = rng.uniform(0.58, 0.8), 0.1 if rng.random() < 0.12 else rng.uniform(0.3, 0.39)

    def fields(number: str, radius_in: float, middle_in: float) -> dict[str, object]:
        x, y = scatter.place(radius_in)
        pixel = camera.project([x, y, middle_in]).round(1).tolist()
        return {"id": number, "x": x, "y": y, "pixel": pixel, "colour": players[rng.integers(len(players))]}

    pyramids = []
    for number in range(rng.integers(8, 26)):
        strength, posture = Size(int(rng.integers(1, 4))), Posture.LYING if rng.random() < 0.3 else Posture.STANDING
        radius = 0.67 * strength.length_in if posture is Posture.LYING else 0.71 * strength.base_in
        shape = {"size": strength, "posture": posture, "heading": rng.uniform(0, 360)}
        pyramids.append(Pyramid.model_validate(fields(f"P{number}", radius, 0.4) | shape))
    beads = [
        Bead.model_validate(fields(str(n), diameter / 2, height / 2) | ({"colour": Colour.CLEAR} if n % 2 else {}))
        for n in range(20 * len(players))
    ]
    corners = camera.project(at_height(size.corners_in)).tolist()
    table = Table(width=size.width_in, depth=size.depth_in, corners=corners)
    return Reading(table=table, bead_height=height, bead_diameter=diameter, beads=(*beads,), pyramids=(*pyramids,))


def _played(
    rng: Generator, size: TableSize, camera: Camera, makers: Sequence[Callable[[Generator], Thing]]
) -> tuple[Reading, list[Part]]:
    scatter = _Scatter(rng, size)
    clutter = [
        (thing.solid.placed(*scatter.place(thing.outline.length / 5), rng.uniform(0, 360)), thing.stuff)
        for thing in (make(rng) for make in makers)
    ]
    return _game(rng, size, camera, scatter), clutter


def _usual_game(seed: int, size_px: tuple[int, int]) -> tuple[Camera, Reading, list[Part]]:
    rng = np.random.default_rng([seed, 1])
    size = any_table(rng).size
    angles = rng.uniform(45, 88), 90 * rng.integers(4) + rng.normal(0, 15), rng.normal(0, 3)
    camera = BareTable(size).view(*angles, size_px, rng.uniform(0.6, 0.85), rng.uniform(-0.04, 0), fill=0.93)
    return camera, *_played(rng, size, camera, _USUAL_CLUTTER)


def _crowded_game(seed: int) -> tuple[Camera, Reading, list[Part]]:
    rng, size = np.random.default_rng([seed, 1]), TableSize(20, 20)
    angles = rng.uniform(40, 88), 90 * rng.integers(4) + rng.normal(0, 6)
    camera = BareTable(size).view(*angles, size_px=(736, 736), focal=rng.uniform(0.9, 1.6), fill=0.99)
    return camera, *_played(rng, size, camera, _HEAVY_CLUTTER)


def write_held_out_game(seed: int, folder: Path) -> None:
    """As a case: a table as a webcam or a phone sees it, with surfaces and lights that are new to training."""
    camera, game, clutter = _usual_game(seed, [(1920, 1080), (1920, 1080), (2400, 1800), (1280, 960)][seed % 4])
    picture = render_table(game, camera, seed, clutter, samples=16)
    write_case(Photo(np.asarray(picture, np.uint8)), game, folder / f"table-{seed:02}.json")


def write_fitting_game(number: int, folder: Path, samples: int) -> Path:
    """As a case, from other seeds, unless it is already there.

    Odd numbers are like the held-out games. Even ones are small, crowded tables, most with busy or printed surfaces.
    """
    if not (path := folder / f"{number:04}.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        count, is_usual = divmod(number, 2)
        seed, size_px = _FITTING_SEEDS_FROM + count, [(1280, 960), (1920, 1080)][count % 2]
        camera, game, clutter = _usual_game(seed, size_px) if is_usual else _crowded_game(seed)
        surfaces = unseen.surface if bool(count % 3) == is_usual else tops.any_surface
        picture = render_table(game, camera, seed, clutter, samples, surfaces)
        write_case(Photo(np.asarray(picture, np.uint8)), game, path)
    return path
