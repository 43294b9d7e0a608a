"""Lays out, renders and stores numbered patches. The number is the seed."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from cv2.typing import MatLike
from filelock import FileLock
from numpy.random import Generator
from shapely import affinity

from tablecam.pieces import Colour, Posture, Size
from tablecam_calibration.camera import Camera, Floats, unit
from training.render import sky, surfaces, things, tops, unseen
from training.render.scene import Part, Scene, Top, developed
from training.render.things import Thing

AT_ONCE = 10
"""Patches are traced in groups of this many."""
HELD_OUT_EVERY = 100
"""Patches whose number is a multiple of this have surfaces and lights from `unseen`, and are for validation only."""
_DISGUISED_SHARE = 0.2
"""Those with many beads of the table's own colour, white included."""
_YELLOW_ON_WOOD_SHARE = 0.1
"""Those of wood with more small yellow pyramids, which nearly vanish on it."""
_IN_LINE_SHARE = 0.5
"""Of things put beside another, those in front of it or behind it, so that one hides the other."""
_OWN_COLOUR_SHARE = 0.35
"""Of things put beside another, those that seek one of their own colour, from which they are hardest to tell."""

Label = dict[str, Any]


@dataclass(frozen=True)
class Series:
    """Patches of one size. `means` is how many of each thing lie on a crowded one, in the order of laying."""

    name: str
    side_px: int
    px_per_in: float
    table_in: float
    means: dict[Callable[[Generator], Thing], float]
    multiple: int = 1
    """How many times as many there are at a network's last step as at its first."""


GENERAL = Series(
    "patches",
    352,
    40,
    14,
    {
        things.ruler: 0.2,
        things.oddment: 3,
        things.any_pyramid: 14,
        things.die: 4,
        things.coin: 3.5,
        things.any_bead: 23,
    },
)
TRAYS = Series(
    "trays",
    208,
    44,
    8,
    {things.oddment: 0.4, things.any_pyramid: 0.8, things.die: 4.5, things.coin: 0.8, things.any_bead: 17},
    multiple=7,
)
"""Small, and mostly beads, which makes each bead far cheaper to render."""


@dataclass(frozen=True)
class Patch:
    """A square RGB picture, and the truth about it."""

    picture: MatLike
    camera: Camera
    labels: list[Label]

    @classmethod
    def load(cls, path: Path) -> "Patch":
        truth = json.loads(path.read_text())
        camera = _camera(truth["camera"], truth["side_px"], truth["px_per_in"])
        return cls(np.load(path.with_suffix(".npy")), camera, truth["labels"])


def _camera(position_in: list[float], side_px: int, px_per_in: float) -> Camera:
    return Camera.looking_at((0, 0, 0), position_in, (side_px, side_px), px_per_in * float(np.linalg.norm(position_in)))


def _choose(rng: Generator, series: Series) -> list[Thing]:
    crowd = rng.uniform(0.25, 1.1)
    return [make(rng) for make, mean in series.means.items() for _ in range(rng.poisson(mean * crowd))]


def _beside(rng: Generator, thing: Thing, heading: float, labels: list[Label], taken: list[shapely.Polygon]) -> Floats:
    """A place where a thing touches an earlier one, or nearly does."""
    alike = [n for n, label in enumerate(labels) if label.get("colour") == thing.label.get("colour")]
    pool = alike if alike and rng.random() < _OWN_COLOUR_SHARE else range(len(labels))[-rng.choice([8, 100]) :]
    other = pool[rng.integers(len(pool))]
    in_line = rng.choice([-0.5, 0.5]) * np.pi + rng.normal(0, 0.35)
    bearing = in_line if rng.random() < _IN_LINE_SHARE else rng.uniform(0, 2 * np.pi)
    way, start = np.array([np.cos(bearing), np.sin(bearing)]), np.array([labels[other]["x"], labels[other]["y"]])
    own, reach = affinity.rotate(thing.outline, heading, (0, 0)), 3.0
    for _ in range(3):
        reach -= 0.998 * taken[other].distance(affinity.translate(own, *start + reach * way))
    return start + (reach + 0.002 + 0.5 * rng.random() ** 4) * way


def _lay_out(rng: Generator, series: Series, chosen: list[Thing], camera: Camera) -> tuple[list[Part], list[Label]]:
    """Scatter things in view, with many pushed up against a neighbour."""
    parts: list[Part] = []
    labels: list[Label] = []
    taken: list[shapely.Polygon] = []
    clumping = rng.uniform(0.1, 0.75)
    for thing in chosen:
        for _ in range(12):
            place, heading = camera.locate(rng.uniform(24, series.side_px - 24, 2), 0.3), rng.uniform(0, 360)
            if labels and rng.random() < clumping * (0.4 if thing.label["kind"] == "clutter" else 1):
                place = _beside(rng, thing, heading, labels, taken)
            x, y = place.tolist()
            outline = affinity.translate(affinity.rotate(thing.outline, heading, (0, 0)), x, y)
            if max(abs(x), abs(y)) < series.table_in / 2 - 1 and not shapely.intersects(outline, taken).any():
                taken.append(outline)
                parts.append((thing.solid.placed(x, y, heading), thing.stuff))
                labels.append(thing.label | {"x": x, "y": y, "heading": heading})
                break
    return parts, labels


def _disguised(rng: Generator, top: Top, like: Thing) -> Top:
    """A top of much the same colour as one of the things on it."""
    colours, albedo = top.texels[..., :3], like.stuff.albedo
    gains = (albedo * rng.uniform(0.25, 1) * np.exp(rng.normal(0, 0.2, 3)) + 0.02) / colours.mean((0, 1))
    return replace(top, texels=np.dstack([np.minimum(colours * gains, 0.95), top.texels[..., 3]]))


def _any_wood(rng: Generator, side: int) -> Floats:
    return surfaces.turned(rng, surfaces.wood(rng, side))


def _scene(series: Series, number: int) -> tuple[Scene, list[Label]]:
    rng = np.random.default_rng(number)
    elevation = np.radians(rng.triangular(26, 68, 90) if rng.random() < 0.8 else rng.uniform(28, 90))
    distance = rng.uniform(13, 24) if rng.random() < 0.15 and elevation > 0.6 else rng.uniform(22, 70)
    camera = _camera(
        (np.array([0, -np.cos(elevation), np.sin(elevation)]) * distance).tolist(), series.side_px, series.px_per_in
    )
    chosen, theme = _choose(rng, series), rng.random()
    disguise, yellow_on_wood = theme < _DISGUISED_SHARE, theme > 1 - _YELLOW_ON_WOOD_SHARE
    if disguise:
        colour = [*Colour][rng.integers(len(Colour))]
        chosen[:0] = [things.bead_of(rng, colour, opaque_share=0.55) for _ in range(6)]
    if yellow_on_wood:
        chosen += [things.pyramid(rng, Colour.YELLOW, Size.SMALL, posture) for posture in [*Posture] * 3]
    parts, labels = _lay_out(rng, series, chosen, camera)
    if number % HELD_OUT_EVERY:
        top, light = (
            tops.any_top(rng, _any_wood if yellow_on_wood else tops.any_surface),
            sky.room(rng, unit(camera.position_in)),
        )
    else:
        top, light = tops.any_top(rng, unseen.surface), unseen.room(rng)
    top = _disguised(rng, top, chosen[0]) if disguise else top
    brightest = np.exp(rng.uniform(np.log(8), np.log(300)))
    return Scene(parts, top, light, camera, brightest), labels


def _render(series: Series, numbers: range, folder: Path, samples: int) -> None:
    from training.render.tracer import Tracer  # Dr.Jit is not needed to read patches.

    scenes, labels = zip(*(_scene(series, number) for number in numbers), strict=True)
    pictures = Tracer(list(scenes), series.table_in, numbers[0]).pictures(samples)
    for number, scene, truth, light in zip(numbers, scenes, labels, pictures, strict=True):
        rng, path = np.random.default_rng([number, 1]), folder / f"{number:06}.json"
        np.save(path.with_suffix(".npy"), developed(rng, light, float(np.median(light[::8, ::8]))))
        unfinished = path.with_suffix(".part")
        view = {"camera": scene.camera.position_in.tolist(), "side_px": series.side_px, "px_per_in": series.px_per_in}
        unfinished.write_text(json.dumps(view | {"labels": truth}))
        unfinished.replace(path)


@dataclass(frozen=True)
class Stock:
    """The patches of a series in a work folder. Each is rendered when it is first wanted, by whoever wants it."""

    series: Series
    work: Path
    first: int
    """How many a network starts with."""
    samples: int

    def count(self, progress: float) -> int:
        """How many there are after this share of a network's steps."""
        return round(self.first * (1 + (self.series.multiple - 1) * progress))

    def rendered(self, number: int) -> Path:
        """The patch's file of labels."""
        folder, start = self.work / f"{self.series.name}-{self.samples}", number - number % AT_ONCE
        group = range(self.count(1))[start : start + AT_ONCE]
        last = folder / f"{group[-1]:06}.json"
        if not last.exists():
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(last.with_suffix(".lock")):
                if not last.exists():
                    _render(self.series, group, folder, self.samples)
        return folder / f"{number:06}.json"
