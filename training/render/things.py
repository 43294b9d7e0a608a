"""Random pieces, and the clutter that lies among them."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from shapely import Point, Polygon, box

from tablecam.pieces import POLITICIANS, Colour, Posture, Size, footprint
from tablecam.vision.networks import TAUGHT_CLEAR_SHARE
from tablecam_calibration.camera import Floats
from training.render import decals, solids
from training.render.solids import Solid
from training.render.stuff import Stuff, dye, glass, matt_white, opaque
from training.render.surfaces import linear

TALLEST_BUTTON_IN = 0.17
_BUTTON_SHARE = 0.14
_OPAQUE_SHARE = 0.18
_MATT_WHITE_SHARE = 0.15
"""Of clear beads. A white bead counts as clear."""
_FLIPPED_SHARE = 0.35
"""Of poured beads, those that come to rest on their domes."""


@dataclass(frozen=True)
class Thing:
    """Something to put on the table, with the label it gets in the truth."""

    solid: Solid
    stuff: Stuff
    outline: Polygon
    label: dict[str, str | float]


def _round(diameter_in: float) -> Polygon:
    return Point(0, 0).buffer(diameter_in / 2, 4)


def pyramid(rng: Generator, colour: Colour, size: Size, posture: Posture) -> Thing:
    wall = rng.uniform(0.035, 0.12)
    blunt = rng.uniform(0.001, 0.02) if rng.random() < 0.65 else rng.uniform(0.02, 0.1)
    solid = solids.pyramid(size, posture, wall, blunt, 0.001 + 0.05 * rng.random() ** 3)
    stuff = glass(rng, dye(rng, colour), wall * rng.uniform(1.8, 6), 0.42, 0.04)
    label: dict[str, str | float] = {"kind": "pyramid", "colour": colour, "size": size, "posture": posture}
    return Thing(solid, replace(stuff, ripple=stuff.ripple / 3), Polygon(footprint(size, posture)), label)


def any_pyramid(rng: Generator) -> Thing:
    posture = Posture.LYING if rng.random() < 0.45 else Posture.STANDING
    return pyramid(rng, POLITICIANS[rng.integers(4)], Size(int(rng.integers(1, 4))), posture)


def bead(
    rng: Generator, colour: Colour, diameter_in: float, height_in: float, opaque_share: float = _OPAQUE_SHARE
) -> Thing:
    """A glass bead or, if it is flat enough, a button."""
    tint = dye(rng, colour)
    if height_in > TALLEST_BUTTON_IN:
        stuff = glass(rng, tint, height_in * rng.uniform(1, 3.2), 0.8 - opaque_share, opaque_share)
        solid = solids.gem(rng, diameter_in, height_in, flipped=rng.random() < _FLIPPED_SHARE)
        if colour is Colour.CLEAR and rng.random() < _MATT_WHITE_SHARE:
            stuff = matt_white(rng)
        elif stuff.haze == 1 and rng.random() < 0.5:
            stuff = replace(stuff, ink=stuff.albedo ** rng.uniform(0, 0.4) * 0.9, foot_in=rng.uniform(0.04, 0.19))
    else:
        stuff = glass(rng, tint ** rng.uniform(0.75, 1), 0.2, 0, 0.93)
        edge, dish = height_in * rng.uniform(0.1, 0.5), height_in * rng.uniform(0, 0.4)
        solid = solids.disc(diameter_in, height_in, edge, dish, rng.uniform(0.55, 0.85))
        if rng.random() < 0.8:
            ink = stuff.albedo * rng.uniform(0.02, 0.7)
            stuff = replace(stuff, decal=decals.any_of(rng, "holes"), ink=ink, emboss=-rng.random())
    label: dict[str, str | float] = {"kind": "bead", "colour": colour, "diameter": diameter_in, "height": height_in}
    return Thing(solid, stuff, _round(diameter_in), label | {"waist": solids.waist_in(solid)})


def bead_of(rng: Generator, colour: Colour, opaque_share: float = _OPAQUE_SHARE) -> Thing:
    diameter = rng.uniform(0.5, 0.86)
    tall = float(np.clip(rng.normal(0.347, 0.028), 0.24, 0.72 * diameter))
    height = rng.uniform(0.07, 0.15) if rng.random() < _BUTTON_SHARE else tall
    return bead(rng, colour, diameter, height, opaque_share)


def any_bead(rng: Generator) -> Thing:
    return bead_of(rng, Colour.CLEAR if rng.random() < TAUGHT_CLEAR_SHARE else POLITICIANS[rng.integers(4)])


def _clutter(solid: Solid, stuff: Stuff) -> Thing:
    x, y, z = solid.half_in.tolist()
    outline = box(-x, -y, x, y) if solid.form is solids.Form.BLOCK else _round(2 * x)
    return Thing(solid, stuff, outline, {"kind": "clutter", "height": 2 * z})


def die(rng: Generator) -> Thing:
    side, kind, pip = rng.triangular(0.36, 0.46, 0.8), rng.random(), np.full(3, 0.85)
    if kind < 0.3:
        stuff = opaque(rng, linear(rng.uniform(30, 60), 0.6 * rng.random() ** 3, rng.uniform(0.75, 0.97)))
        pip = linear(rng.choice([0, 230]), 0.9, 0.6 * rng.random() ** 3)
    elif kind < 0.4:
        stuff = opaque(rng, np.full(3, rng.uniform(0.005, 0.04)))
    else:
        stuff = glass(rng, dye(rng, [*Colour][rng.integers(5)]) * rng.uniform(0.4, 1), side * 1.5, 0.15, 0.65)
        pip = pip if rng.random() < 0.8 else np.full(3, 0.03)
    stuff = replace(stuff, decal=decals.any_of(rng, "pips"), decal_faces=6, ink=pip, emboss=-2 * rng.random() ** 2)
    return _clutter(solids.block(np.full(3, side), side * rng.uniform(0.02, 0.36)), stuff)


def coin(rng: Generator) -> Thing:
    copper = rng.random() < 0.45
    hue, saturation = (rng.uniform(12, 30), rng.uniform(0.35, 0.68)) if copper else (48, 0.55 * rng.random() ** 2)
    diameter = rng.uniform(0.72, 0.78) if copper else rng.uniform(0.62, 1.25)
    solid = solids.disc(diameter, rng.uniform(0.045, 0.08), 0.008, rng.uniform(0, 0.012), 0.92)
    tint = linear(hue, saturation, rng.uniform(0.35, 0.97))
    plain = copper and rng.random() < 0.3
    stuff = Stuff(
        tint,
        roughness=rng.uniform(0.04, 0.3),
        ripple=0.15 * rng.random() ** 2,
        mirror=0.95 * rng.random(),
        decal=0 if plain else decals.any_of(rng, "relief"),
        ink=np.minimum(tint * rng.uniform(0.2, 1.6), 1),
        emboss=rng.uniform(0.3, 2.5),
    )
    return _clutter(solid, stuff)


def ruler(rng: Generator) -> Thing:
    extent = np.array([rng.uniform(6, 6.5), rng.uniform(0.7, 1.3), rng.uniform(0.04, 0.14)])
    wooden = rng.random() < 0.65
    tint = linear(rng.uniform(25, 50) if wooden else rng.uniform(0, 360), rng.uniform(0, 0.6), rng.uniform(0.6, 0.95))
    stuff = opaque(rng, tint) if wooden else glass(rng, tint, 0.2, 0.4, 0.4)
    marked = replace(stuff, decal=decals.any_of(rng, "ticks"), ink=np.full(3, 0.02), emboss=0)
    return _clutter(solids.block(extent, 0.01), marked)


def oddment(rng: Generator) -> Thing:
    """A crumb, a finger, a pen, a lump of something or a black stone."""
    kind, colour = min(int(rng.integers(6)), 4), linear(rng.uniform(0, 360), rng.random(), rng.uniform(0.1, 0.95))
    if kind == 4:
        return _clutter(solids.gem(rng, rng.uniform(0.6, 0.9), 0.35, False), Stuff(np.full(3, rng.uniform(0, 0.012))))
    skin = linear(rng.uniform(12, 30), rng.uniform(0.25, 0.6), rng.uniform(0.35, 0.95))
    choices: list[tuple[Floats, float, Floats]] = [
        (rng.uniform(0.06, 0.28, 3), rng.uniform(0.1, 0.5), skin),
        (np.array([rng.uniform(2, 4), 0.7, 0.65]), 0.49, skin),
        (np.array([rng.uniform(2, 5), 0.35, 0.35]), 0.49, colour),
        (rng.uniform([0.6, 0.3, 0.1], [1.6, 1, 0.8]), rng.uniform(0.02, 0.3), colour),
    ]
    extent, rounding, albedo = choices[kind]
    return _clutter(solids.block(extent, extent.min() * rounding), opaque(rng, albedo))
