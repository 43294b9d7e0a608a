"""What things are made of, and the random sets of pieces and clutter that go on a patch."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator
from shapely import Point, Polygon, box

from calibration.camera import Floats, at_height
from tablecam.pieces import POLITICIANS, Colour, Posture, Size, footprint
from training.render import solids
from training.render.solids import Mesh
from training.render.surfaces import linear

HUES_DEG = {Colour.RED: (342, 370), Colour.YELLOW: (38, 62), Colour.GREEN: (88, 158), Colour.BLUE: (183, 243)}


@dataclass(frozen=True)
class Stuff:
    """A material. `haze` is the share of light that its surface scatters as `albedo`; 1 is opaque."""

    albedo: Floats
    haze: float = 1.0
    absorption_per_in: Floats = field(default_factory=lambda: np.zeros(3))
    roughness: float = 0.02
    mirror: float = 0.0
    refraction: float = 1.5


@dataclass(frozen=True)
class Thing:
    """Something to put on the table, with the label it gets in the truth."""

    parts: list[tuple[Mesh, Stuff]]
    outline: Polygon
    label: dict[str, str | float]


def _dye(rng: Generator, colour: Colour) -> Floats:
    if colour is Colour.CLEAR:
        return linear(rng.uniform(0, 360), rng.uniform(0, 0.05), rng.uniform(0.94, 1))
    value = rng.uniform(0.86, 1) if colour is Colour.YELLOW else rng.triangular(0.55, 0.9, 1)
    return linear(rng.uniform(*HUES_DEG[colour]), rng.triangular(0.5, 0.88, 0.98), value)


def _glass(rng: Generator, dye: Floats, depth_in: float, haze: float) -> Stuff:
    """Glass that shows `dye` through `depth_in` of itself."""
    roughness = rng.uniform(0, 0.015) if rng.random() < 0.85 else rng.uniform(0.02, 0.15)
    absorption = -np.log(np.maximum(dye, 1e-3)) / depth_in
    return Stuff(dye * rng.uniform(0.5, 0.9), haze, absorption, roughness, refraction=rng.uniform(1.45, 1.6))


def _haze(rng: Generator, limpid: float, opaque: float) -> float:
    draw = rng.random()
    return rng.uniform(0, 0.015) if draw < limpid else 1.0 if draw > 1 - opaque else 0.45 * rng.random() ** 2


def pyramid(rng: Generator) -> Thing:
    colour, size = POLITICIANS[rng.integers(4)], Size(int(rng.integers(1, 4)))
    posture = Posture.LYING if rng.random() < 0.42 else Posture.STANDING
    wall = rng.uniform(0.04, 0.12)
    blunt = rng.uniform(0.003, 0.02) if rng.random() < 0.6 else rng.uniform(0.02, 0.12)
    mesh = solids.pyramid(size, posture, wall, blunt, 0.001 + 0.02 * rng.random() ** 3)
    stuff = _glass(rng, _dye(rng, colour), wall * rng.uniform(2, 6), _haze(rng, 0.3, 0.05))
    label: dict[str, str | float] = {"kind": "pyramid", "colour": colour, "size": size, "posture": posture}
    return Thing([(mesh, stuff)], Polygon(footprint(size, posture)), label)


def bead(rng: Generator) -> Thing:
    colour = Colour.CLEAR if rng.random() < 0.4 else POLITICIANS[rng.integers(4)]
    diameter, dye = rng.uniform(0.52, 0.85), _dye(rng, colour)
    if rng.random() < 0.1:
        height = rng.uniform(0.08, 0.15)
        parts = [(solids.disc(diameter, height, rng.uniform(0, 0.03), 0.03), _glass(rng, dye, 0.2, 1))]
        if rng.random() < 0.6:
            holes = np.array([[1, 1], [-1, -1], [1, -1], [-1, 1]])[: rng.choice([2, 4])] * rng.uniform(0.04, 0.07)
            marks = solids.dots(at_height(holes, height), at_height(0 * holes, 1), rng.uniform(0.02, 0.04))
            parts.append((marks, Stuff(dye * 0.1)))
    else:
        height = float(np.clip(rng.normal(0.345, 0.035), 0.25, 0.68 * diameter))
        stuff = _glass(rng, dye, height * rng.uniform(1, 3.2), _haze(rng, 0.58, 0.12))
        parts = [(solids.gem(rng, diameter, height, flipped=rng.random() < 0.2), stuff)]
    label: dict[str, str | float] = {"kind": "bead", "colour": colour, "diameter": diameter, "height": height}
    return Thing(parts, Point(0, 0).buffer(diameter / 2, 4), label)


def _clutter(parts: list[tuple[Mesh, Stuff]], outline: Polygon) -> Thing:
    return Thing(parts, outline, {"kind": "clutter", "height": float(parts[0][0].corners[..., 2].max())})


def _box(extent: Floats) -> Polygon:
    return box(-extent[0] / 2, -extent[1] / 2, extent[0] / 2, extent[1] / 2)


def die(rng: Generator) -> Thing:
    side, kind = rng.uniform(0.4, 0.8), rng.random()
    pip = np.full(3, 0.85)
    if kind < 0.38:
        stuff = Stuff(linear(rng.uniform(30, 60), 0.5 * rng.random() ** 3, rng.uniform(0.75, 0.97)))
        pip = linear(rng.choice([0, 230]), 0.9, 0.6 * rng.random() ** 3)
    elif kind < 0.48:
        stuff = Stuff(np.full(3, rng.uniform(0.005, 0.04)))
    else:
        stuff = _glass(rng, _dye(rng, POLITICIANS[rng.integers(4)]), side * 1.5, _haze(rng, 0.2, 0.6))
    extent = np.full(3, side)
    body = solids.block(extent, side * rng.uniform(0.02, 0.24))
    return _clutter([(body, stuff), (solids.pips(rng, side), Stuff(pip))], _box(extent))


def coin(rng: Generator) -> Thing:
    copper = rng.random() < 0.55
    hue, saturation = (rng.uniform(14, 30), rng.uniform(0.35, 0.65)) if copper else (45, 0.5 * rng.random() ** 3)
    diameter = rng.uniform(0.72, 0.78) if copper else rng.uniform(0.65, 1.2)
    mesh = solids.disc(diameter, rng.uniform(0.05, 0.08), rng.uniform(0, 0.012), 0.008)
    relief = np.sin(mesh.corners @ rng.normal(0, 25, (3, 3))) * 0.25 * rng.random() ** 2
    tint = linear(hue, saturation, rng.uniform(0.45, 0.95))
    stuff = Stuff(tint, roughness=rng.uniform(0.05, 0.25), mirror=0.9 * rng.random() ** 2)
    parts = [(Mesh(mesh.corners, mesh.normals + relief), stuff)]
    for lift in (0.001, 0.002):
        count = int(rng.integers(8, 45))
        spots = np.sqrt(rng.random(count)) * 0.42 * diameter * np.exp(2j * np.pi * rng.random(count))
        centres = at_height(np.c_[spots.real, spots.imag], mesh.corners[..., 2].max() + lift)
        engraving = solids.dots(centres, at_height(np.zeros((count, 2)), 1), rng.uniform(0.015, 0.05))
        parts.append((engraving, replace(stuff, albedo=np.minimum(tint * rng.uniform(0.45, 1.4), 1))))
    return _clutter(parts, Point(0, 0).buffer(diameter / 2, 4))


def ruler(rng: Generator) -> Thing:
    extent = np.array([rng.uniform(6, 6.5), rng.uniform(0.7, 1.3), rng.uniform(0.04, 0.12)])
    wooden = rng.random() < 0.6
    colour = linear(rng.uniform(25, 50) if wooden else rng.uniform(0, 360), rng.uniform(0, 0.6), rng.uniform(0.6, 0.95))
    parts = [(solids.block(extent, 0.01), _glass(rng, colour, 0.2, 1 if wooden else _haze(rng, 0.4, 0.4)))]
    for step, at in enumerate(np.arange(-3, 3, 0.25)):
        length = 0.15 if step % 4 else 0.3
        tick = solids.block(np.array([0.025, length, 0.004]), 0.001)
        parts.append((tick.moved(np.array([at, (extent[1] - length) / 2, extent[2]])), Stuff(np.full(3, 0.02))))
    return _clutter(parts, _box(extent))


def oddment(rng: Generator) -> Thing:
    """A crumb, a finger, a pen or a lump of something."""
    kind, colour = rng.integers(4), linear(rng.uniform(0, 360), rng.random(), rng.uniform(0.1, 0.95))
    skin = linear(rng.uniform(12, 30), rng.uniform(0.25, 0.6), rng.uniform(0.35, 0.95))
    extent, rounding, colour = [
        (rng.uniform(0.06, 0.28, 3), rng.uniform(0.1, 0.5), skin),
        (np.array([rng.uniform(2, 4), 0.7, 0.65]), 0.49, skin),
        (np.array([rng.uniform(2, 5), 0.35, 0.35]), 0.49, colour),
        (rng.uniform([0.6, 0.3, 0.1], [1.6, 1, 0.8]), rng.uniform(0.02, 0.3), colour),
    ][kind]
    stuff = Stuff(colour, roughness=rng.uniform(0.05, 0.4))
    return _clutter([(solids.block(extent, extent.min() * rounding), stuff)], _box(extent))
