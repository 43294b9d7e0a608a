"""Lays out, renders and stores numbered patches. The number is the seed."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import shapely
from cv2.typing import MatLike
from numpy.random import Generator
from shapely import affinity

from calibration.camera import Camera, unit
from training.render import sky, surfaces, things
from training.render.solids import Mesh
from training.render.things import Stuff, Thing

SIDE_PX = 256
PX_PER_IN = 27
TABLE_IN = 14
HELD_OUT_EVERY = 40
"""Patches whose number is a multiple of this are for validation only."""
TOPS = 3
"""How many table tops each patch is shaded with."""

Label = dict[str, Any]


@dataclass(frozen=True)
class Patch:
    """The truth of one stored patch."""

    path: Path
    camera: Camera
    labels: list[Label]

    @classmethod
    def load(cls, path: Path) -> "Patch":
        truth = json.loads(path.read_text())
        return cls(path.with_suffix(".jpg"), _camera(truth["camera"]), truth["labels"])

    @cached_property
    def pictures(self) -> list[MatLike]:
        """The RGB picture over each of the tops."""
        return np.vsplit(np.asarray(cv2.imread(str(self.path), cv2.IMREAD_COLOR_RGB)), TOPS)


def _camera(position_in: list[float]) -> Camera:
    return Camera.looking_at((0, 0, 0), position_in, (SIDE_PX, SIDE_PX), PX_PER_IN * float(np.linalg.norm(position_in)))


def _choose(rng: Generator) -> list[Thing]:
    crowd = rng.uniform(0.4, 1.1)
    means = {things.ruler: 0.15, things.oddment: 1.2, things.pyramid: 15, things.die: 4.5, things.coin: 3}
    return [make(rng) for make, mean in (means | {things.bead: 24}).items() for _ in range(rng.poisson(mean * crowd))]


def _lay_out(rng: Generator, camera: Camera) -> tuple[list[tuple[Mesh, Stuff]], list[Label]]:
    """Scatter things in view, with many beads pushed up against a neighbour."""
    parts: list[tuple[Mesh, Stuff]] = []
    labels: list[Label] = []
    taken: list[shapely.Polygon] = []
    clumping = rng.uniform(0.1, 0.75)
    for thing in _choose(rng):
        for _ in range(12):
            place, heading = camera.locate(rng.uniform(20, SIDE_PX - 20, 2), 0.3), rng.uniform(0, 360)
            if labels and thing.label["kind"] == "bead" and rng.random() < clumping:
                other, bearing = labels[-rng.integers(1, min(len(labels), 8) + 1)], rng.uniform(0, 2 * np.pi)
                reach = (other.get("diameter", rng.uniform(0.6, 1.2)) + float(thing.label["diameter"])) / 2 + 0.002
                place = np.array([other["x"] + reach * np.cos(bearing), other["y"] + reach * np.sin(bearing)])
            x, y = place.tolist()
            outline = affinity.translate(affinity.rotate(thing.outline, heading, (0, 0)), x, y)
            if max(abs(x), abs(y)) < TABLE_IN / 2 - 1 and not shapely.intersects(outline, taken).any():
                taken.append(outline)
                parts += [(mesh.placed(x, y, heading), stuff) for mesh, stuff in thing.parts]
                labels.append(thing.label | {"x": x, "y": y, "heading": heading})
                break
    return parts, labels


def render(number: int, folder: Path) -> None:
    """Write patch `number` into `folder`, unless it is already there."""
    from training.render.tracer import Tracer  # Mitsuba is not needed to read patches.

    path = folder / f"{number:05}.json"
    if path.exists():
        return
    rng = np.random.default_rng(number)
    elevation = np.radians(rng.triangular(22, 72, 90) if rng.random() < 0.7 else rng.uniform(28, 90))
    position = (np.array([0, -np.cos(elevation), np.sin(elevation)]) * rng.uniform(24, 70)).tolist()
    camera = _camera(position)
    parts, labels = _lay_out(rng, camera)
    trace = Tracer(parts, sky.room(rng, unit(camera.position_in))).trace(rng, camera, TABLE_IN)
    pictures = []
    for _ in range(TOPS):
        light = trace.shaded(surfaces.table_top(rng, TABLE_IN * surfaces.TEXELS_PER_IN), TABLE_IN)
        # Blurring before the highlights clip makes them bloom, as a lens does.
        light = cv2.GaussianBlur(light, (7, 7), rng.triangular(0.2, 0.6, 1.3))
        light = light + 0.06 * rng.random() ** 4  # Sheen and flare.
        exposure = rng.uniform(0.8, 1.2) * (0.25 / float(np.median(light))) ** rng.uniform(0, 0.5)
        pictures.append(np.clip(light * exposure, 0, 1) ** (1 / 2.2) * 255)
    whole_colour = [cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
    cv2.imwrite(str(path.with_suffix(".jpg")), np.vstack(pictures).round().astype(np.uint8)[..., ::-1], whole_colour)
    unfinished = path.with_suffix(".part")
    unfinished.write_text(json.dumps({"camera": position, "labels": labels}))
    unfinished.replace(path)
