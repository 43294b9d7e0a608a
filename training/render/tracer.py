"""Traces light through glass on a table, with Mitsuba finding what each ray hits.

Light is followed forwards to the table, then sight backwards to it. That gives caustics seen through glass, which a
path tracer shows only as noise at this few samples, and lets one trace be shaded with any number of table tops.
"""

from dataclasses import dataclass
from typing import Any

import cv2
import drjit as dr
import mitsuba as mi
import numpy as np
from numpy.random import Generator

from calibration.camera import Camera, Floats, at_height, unit
from training.render.sky import SIDE, Sky
from training.render.solids import Mesh
from training.render.things import Stuff

mi.set_variant("llvm_ad_rgb")

BOUNCES = 14
SIGHTS_ACROSS_PIXEL = 3
LIGHT_TEXELS_PER_IN = 20
LIGHT_ROUNDS = 14


@dataclass(frozen=True)
class Trace:
    """For each sight line (rows, columns, ...): where it meets the table, and what that spot and the glass give it."""

    place_in: Floats
    from_table: Floats
    from_things: Floats

    def shaded(self, top: Floats, side_in: float) -> Floats:
        """The picture, in linear RGB, over a square table `top` centred on the origin."""
        light = self.from_table * _look_up(top, self.place_in, side_in) + self.from_things
        shrink = 1 / SIGHTS_ACROSS_PIXEL
        return cv2.resize(np.minimum(light, 40), None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)


def _look_up(texture: Floats, place_in: Floats, side_in: float) -> Floats:
    texels = ((place_in / side_in + 0.5) * len(texture) - 0.5).astype(np.float32)
    return cv2.remap(texture, texels, np.empty(0), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def _flat(values: Floats) -> Any:
    return mi.Float(np.ascontiguousarray(values, np.float32).ravel())


def _vectors(values: Floats) -> Any:
    return dr.unravel(mi.Vector3f, _flat(values))


class Tracer:
    """One arrangement of things under one sky."""

    def __init__(self, parts: list[tuple[Mesh, Stuff]], sky: Sky) -> None:
        corners = np.concatenate([mesh.corners for mesh, _ in parts])
        normals = unit(np.concatenate([mesh.normals for mesh, _ in parts]))
        counts = [len(mesh.corners) for mesh, _ in parts]

        def by_face(values: list[Any]) -> Any:
            return _flat(np.repeat(np.array(values), counts, axis=0))

        self._sky, self._radiance = sky, _flat(sky.radiance)
        self._normals, self._shade = _flat(normals), _flat(sky.shade(normals))
        self._facing = _flat(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
        self._albedo = by_face([stuff.albedo for _, stuff in parts])
        self._absorption = by_face([stuff.absorption_per_in for _, stuff in parts])
        self._finish = by_face([(stuff.haze, stuff.roughness, stuff.mirror, stuff.refraction) for _, stuff in parts])
        mesh = mi.Mesh("things", 3 * len(corners), len(corners))
        buffers = mi.traverse(mesh)
        buffers["vertex_positions"], buffers["faces"] = _flat(corners), dr.arange(mi.UInt32, 3 * len(corners))
        buffers.update()
        self._scene: Any = mi.load_dict({"type": "scene", "things": mesh})

    def _from_sky(self, direction: Any) -> Any:
        texel = mi.Vector2u(dr.clip((direction.xy + 1) * (SIDE / 2), 0, SIDE - 1))
        return dr.select(direction.z > 0, dr.gather(mi.Float, self._radiance, texel.y * SIDE + texel.x), 0.2)

    def _bounce(self, at: Any, along: Any, kept: Any, gained: Any, dice: Any, count: Any, live: Any) -> tuple[Any, ...]:
        hit = self._scene.ray_intersect_preliminary(mi.Ray3f(at, along))
        live = hit.is_valid()
        face, (u, v) = dr.select(live, hit.prim_index, 0), hit.prim_uv

        def blend(kind: Any, values: Any) -> Any:
            first, second, third = (dr.gather(kind, values, 3 * face + corner) for corner in range(3))
            return first * (1 - u - v) + second * u + third * v

        haze, roughness, mirror, refraction = dr.gather(mi.Vector4f, self._finish, face)
        albedo = dr.gather(mi.Vector3f, self._albedo, face)
        entering = dr.dot(along, dr.gather(mi.Vector3f, self._facing, face)) < 0
        wobble = mi.Vector3f(dice.next_float32(), dice.next_float32(), dice.next_float32()) * 2 - 1
        normal = dr.normalize(blend(mi.Vector3f, self._normals) + wobble * roughness)
        normal = dr.select(entering, normal, -normal)
        cosine = dr.maximum(-dr.dot(along, normal), 0.02)
        glint, cosine_out, _, ratio = mi.fresnel(cosine, dr.select(entering, refraction, 1 / refraction))
        reflected = along + 2 * cosine * normal
        refracted = ratio * along + (ratio * cosine + cosine_out) * normal

        # Outside, the reflection is read straight from the sky, which keeps highlights free of noise.
        matt = (1 - glint) * (1 - mirror) * haze * albedo * blend(mi.Float, self._shade)
        shine = (glint + mirror * albedo) * dr.minimum(self._from_sky(reflected), 2 + 0.1 / (roughness**2 + 1e-4))
        gained = gained + dr.select(live & entering, kept * (matt + shine), 0)
        absorbed = dr.exp(-dr.gather(mi.Vector3f, self._absorption, face) * hit.t)
        kept = dr.select(live, kept * dr.select(entering, (1 - glint) * (1 - haze), absorbed), kept)
        onward = dr.normalize(dr.select(~entering & (dice.next_float32() < glint), reflected, refracted))
        at = dr.select(live, at + along * hit.t + onward * 3e-4, at)
        along = dr.select(live, onward, along)
        return at, along, kept, gained, dice, count + dr.select(live, 1, 0), live & (dr.max(kept) > 0.004)

    def _follow(self, rng: Generator, aims_in: Floats, directions: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Follow rays aimed at table places. For each: where it lands, what is kept, what is gained, its bounces."""
        along = dr.normalize(_vectors(directions))
        count = dr.width(along)
        dice = mi.PCG32(count, initstate=dr.arange(mi.UInt64, count) + dr.opaque(mi.UInt64, int(rng.integers(2**40))))
        start = _vectors(at_height(aims_in)) + along * (2 / along.z)
        state = (start, along, dr.ones(mi.Vector3f, count), dr.zeros(mi.Vector3f, count), dice)
        at, along, kept, gained, _, bounces, live = dr.while_loop(
            (*state, dr.zeros(mi.Float, count), dr.full(mi.Bool, True, count)),
            lambda *now: now[6] & (now[5] < BOUNCES),
            self._bounce,
        )
        falling = along.z < -1e-3
        gained = gained + dr.select(falling, 0, kept * self._from_sky(along))
        kept = dr.select(falling, kept * dr.select(live, 0.5, 1), 0)
        place = at.xy - along.xy * (at.z / dr.minimum(along.z, -1e-3))
        results = [dr.ravel(dr.select(dr.isfinite(found), found, 0)) for found in (place, kept, gained, bounces)]
        dr.eval(results)
        landed, passed, shone, bounced = (result.numpy() for result in results)
        return landed.reshape(-1, 2), passed.reshape(-1, 3), shone.reshape(-1, 3), bounced

    def _light_on_table(self, rng: Generator, side_in: float) -> Floats:
        """Irradiance over the square. Each texel is sent equal light, so a bare table comes out even."""
        side = round(side_in * LIGHT_TEXELS_PER_IN)
        texels = np.tile(np.mgrid[:side, :side][::-1].reshape(2, -1).T, (LIGHT_ROUNDS, 1))
        aims = ((texels + rng.uniform(0.01, 0.99, texels.shape)) / side - 0.5) * side_in
        towards = self._sky.sample((np.arange(LIGHT_ROUNDS * 256) + 0.5) / (LIGHT_ROUNDS * 256))
        picks = np.repeat(np.arange(LIGHT_ROUNDS) * 256, side * side) + rng.integers(256, size=len(aims))
        landed, kept, _, bounces = self._follow(rng, aims, -towards[picks])
        column, row = np.clip((landed / side_in + 0.5) * side + 1, 0, side + 1).astype(int).T
        kept = kept * np.where(bounces > 0, self._sky.caustics, 1)[:, None]
        sums = [np.bincount(row * (side + 2) + column, channel, (side + 2) ** 2) for channel in kept.T]
        light = np.stack(sums, axis=-1).reshape(side + 2, side + 2, 3)[1:-1, 1:-1] / LIGHT_ROUNDS
        return cv2.GaussianBlur(light.astype(np.float32), (0, 0), rng.uniform(0.3, 0.9))

    def trace(self, rng: Generator, camera: Camera, side_in: float) -> Trace:
        """Look through `camera` at things that lie within a square of `side_in` about the origin."""
        columns, rows = ((np.arange(n * SIGHTS_ACROSS_PIXEL) + 0.5) / SIGHTS_ACROSS_PIXEL - 0.5 for n in camera.size_px)
        aims = camera.locate(np.stack(np.meshgrid(columns, rows), axis=-1))
        landed, kept, gained, _ = self._follow(rng, aims, at_height(aims) - camera.position_in)
        place = np.clip(landed, -side_in, side_in).reshape(aims.shape)
        light = _look_up(self._light_on_table(rng, side_in), place, side_in)
        return Trace(place, kept.reshape(light.shape) * light, gained.reshape(light.shape))
