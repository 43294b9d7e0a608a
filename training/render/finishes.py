"""What happens to a ray at the surface of a thing."""

from dataclasses import dataclass
from functools import cache

import drjit as dr
import numpy as np
from drjit.auto import Array2f, Array3f, UInt32

from training.render import decals
from training.render.arrays import Lanes, Layers, Rows
from training.render.hits import Body
from training.render.stuff import Stuff

_CLEARANCE_IN = 6e-4


@dataclass(frozen=True)
class Touch:
    """A ray's meeting with a surface. Of what comes back along it, each of four shares has its own source."""

    normal: Lanes
    reflected: Lanes
    mirrored: Lanes
    """The share that is an outer reflection, which is read straight from the room to keep highlights clean."""
    scattered: Lanes
    seeped: Lanes
    """Scattered too, but whichever way the surface faces."""
    passed: Lanes
    at: Lanes
    onward: Lanes
    roughness: Lanes


@cache
def _decals() -> Layers:
    """Each decal with its slopes across and down."""
    masks = decals.stack()
    return Layers.of(np.stack([masks, *np.gradient(masks, axis=(2, 1))], axis=-1))


def fresnel(cosine: Lanes, ratio: Lanes) -> tuple[Lanes, Lanes]:
    """The share reflected, and the cosine of the ray that passes, where `ratio` is the near index over the far."""
    passing = dr.safe_sqrt(1 - ratio * ratio * (1 - cosine * cosine))
    across, upright = ((a - b) / (a + b) for a, b in ((ratio * cosine, passing), (cosine, ratio * passing)))
    return (across * across + upright * upright) / 2, passing


def wobble(dice: Lanes) -> Lanes:
    return Array3f(dice.next_float32(), dice.next_float32(), dice.next_float32()) * 2 - 1


class Finishes:
    """The stuff of every solid, by its number."""

    def __init__(self, stuffs: list[Stuff]) -> None:
        self._decals = _decals()
        self._rows = Rows(
            [
                {
                    "skin": [*stuff.albedo, stuff.haze],
                    "inside": [*stuff.absorption_per_in, stuff.milk_per_in],
                    "polish": [stuff.refraction, stuff.roughness, stuff.ripple, stuff.mirror],
                    "ink": [*stuff.ink, stuff.emboss],
                    "marks": [stuff.decal, stuff.decal_faces, stuff.glow, stuff.foot_in],
                }
                for stuff in stuffs
            ]
        )

    def _marking(self, body: Body, point: Lanes, normal: Lanes, decal: Lanes, faces: Lanes) -> tuple[Lanes, Lanes]:
        """How much ink is at a point, and which way its relief slopes, in the solid's own frame."""
        size, place = dr.abs(normal), point / body.box.xyz
        on_x, on_y = size.x == dr.max(size), size.y == dr.max(size)
        face = UInt32(dr.select(on_x, 2, dr.select(on_y, 4, 0))) + UInt32(dr.sum(normal) > 0) + UInt32(decal) // 6
        across = Array2f(dr.select(on_x, place.z, place.x), dr.select(on_y, place.z, place.y))
        ink, right, down, _ = self._decals.at(UInt32(decal) + face % UInt32(faces), across)
        slope = dr.select(on_x, Array3f(0, down, right), dr.select(on_y, Array3f(right, 0, down), (right, down, 0)))
        return ink, slope

    def touch(self, number: Lanes, body: Body, at: Lanes, along: Lanes, gone: Lanes, dice: Lanes) -> Touch:
        """Where rays from `at` meet their solids, having gone `gone`."""
        skin, inside, polish, ink, marks = (
            self._rows.get(number, name) for name in ("skin", "inside", "polish", "ink", "marks")
        )
        refraction, roughness, ripple, mirror = polish
        at = at + along * gone
        point = body.inward(at, 1)
        own = body.normal(point)
        inked, slope = self._marking(body, point, own, marks.x, marks.y)
        inked, true = dr.select(at.z < marks.w, 1, inked), body.outward(own)
        entering = dr.dot(along, true) < 0
        waves = dr.sin(Array3f(at.y + at.z, at.z - at.x, at.x + 0.6 * at.y) * 13)
        normal = body.outward(own - slope * ink.w + waves * ripple + wobble(dice) * roughness)
        facing = dr.select(entering, normal, -normal)
        cosine, ratio = dr.maximum(-dr.dot(along, facing), 0.02), dr.select(entering, 1 / refraction, refraction)
        glint, passing = fresnel(cosine, ratio)
        reflected = dr.normalize(along + 2 * cosine * facing)
        trapped = ~entering & (dice.next_float32() < glint)
        onward = dr.normalize(dr.select(trapped, reflected, ratio * along + (ratio * cosine - passing) * facing))

        albedo, haze = dr.lerp(skin.xyz, ink.xyz, inked), dr.lerp(skin.w, 1, inked)
        matt = dr.select(entering, (1 - glint) * (1 - mirror) * haze, 0) * albedo
        clear, unabsorbed = dr.exp(-inside.w * gone), dr.exp(-inside.xyz * gone)
        return Touch(
            normal=normal,
            reflected=reflected,
            mirrored=dr.select(entering, glint + (1 - glint) * mirror * albedo, 0),
            scattered=matt * (1 - marks.z),
            seeped=matt * marks.z + dr.select(entering, 0, 1 - clear) * skin.xyz,
            passed=dr.select(entering, (1 - glint) * (1 - haze), clear * unabsorbed),
            at=at + true * (dr.select(entering | trapped, -_CLEARANCE_IN, _CLEARANCE_IN) - body.distance(point)),
            onward=onward,
            roughness=roughness,
        )
