"""Finds what rays hit, by stepping along them as far as each solid's distance function allows."""

import drjit as dr
import numpy as np
from drjit.auto import Array2f, Array3f, Float, UInt32

from training.render.arrays import Lanes, Rows
from training.render.solids import Form, Solid

FAR_IN = 1e4
TALLEST_IN = 1.8
_SLABS = 64
_MOST_STEPS = 70


def _rounded_max(one: Lanes, other: Lanes, reach: Lanes) -> Lanes:
    return dr.maximum(one, other) + dr.square(dr.maximum(reach - dr.abs(one - other), 0)) / (4 * reach)


def _gem(point: Lanes, half: Lanes, details: Lanes) -> Lanes:
    waist, flat_top, flat_bottom, depth = details
    rise = point.z + half.z - waist
    flat = dr.select(rise > 0, flat_top, flat_bottom)
    radii = Array2f(half.x - flat, dr.select(rise > 0, 2 * half.z - waist, depth))
    scaled = Array2f(dr.maximum(dr.norm(point.xy) - flat, 1e-5), rise) / radii
    oval = dr.norm(scaled) * (dr.norm(scaled) - 1) / dr.norm(scaled / radii)
    return _rounded_max(oval, -point.z - half.z, 0.012)


def _pyramid(point: Lanes, half: Lanes, details: Lanes) -> Lanes:
    wall, blunt, bevel, _ = details
    reach = _rounded_max(dr.abs(point.x), dr.abs(point.y), bevel)
    face = (2 * half.z * reach + half.x * (point.z - half.z)) * dr.rsqrt(4 * half.z * half.z + half.x * half.x)
    shell = dr.maximum(_rounded_max(face, point.z - half.z + blunt, blunt / 2), -face - wall)
    return _rounded_max(shell, -point.z - half.z, bevel)


def _block(point: Lanes, half: Lanes, details: Lanes, turned: Lanes) -> Lanes:
    edge, dish, dish_radius, _ = details
    radius = dr.norm(point.xy)
    sunk = dish * dr.clip((dish_radius - radius) * 16, 0, 1) / 2
    across = dr.select(turned, Array2f(radius, 0), dr.abs(point.xy)) - half.xy
    past = Array3f(across.x, across.y, dr.abs(point.z + sunk) - half.z + sunk) + edge
    return dr.norm(dr.maximum(past, 0)) + dr.minimum(dr.max(past), 0) - edge


class Body:
    """The solid that each ray is tested against."""

    def __init__(self, rows: Rows, number: Lanes) -> None:
        *self.axes, self.box, self.details = (rows.get(number, name) for name in ("x", "y", "z", "box", "details"))

    def inward(self, vector: Lanes, weight: int) -> Lanes:
        """A point (weight 1) or direction (0) in the solid's own frame."""
        return Array3f(*(dr.dot(axis.xyz, vector) + weight * axis.w for axis in self.axes))

    def outward(self, normal: Lanes) -> Lanes:
        first, second, third = (axis.xyz * part for axis, part in zip(self.axes, normal, strict=True))
        return dr.normalize(first + second + third)

    @dr.syntax
    def distance(self, point: Lanes) -> Lanes:
        """From a point in its own frame to the surface; negative inside."""
        half, details, form = self.box.xyz, self.details, self.box.w
        if form == int(Form.GEM):
            distance = _gem(point, half, details)
        elif form == int(Form.PYRAMID):
            distance = _pyramid(point, half, details)
        else:
            distance = _block(point, half, details, form == int(Form.DISC))
        return distance

    def normal(self, point: Lanes) -> Lanes:
        corners = [Array3f(corner) for corner in ((1, -1, -1), (-1, -1, 1), (-1, 1, -1), (1, 1, 1))]
        return dr.normalize(sum(corner * self.distance(point + corner * 3e-4) for corner in corners) + 1e-12)

    @dr.syntax
    def meeting(self, at: Lanes, along: Lanes, limit: Lanes) -> Lanes:
        """How far each ray goes before it crosses the surface, or `limit` if that is nearer."""
        start, way = self.inward(at, 1), self.inward(along, 0)
        middle, reach = -start / (way + 1e-9), dr.abs((self.box.xyz + 0.002) / (way + 1e-9))
        gone, end = dr.maximum(dr.max(middle - reach), 0), dr.minimum(dr.min(middle + reach), limit)
        met, steps, gap, stride = Float(limit), UInt32(0), Float(0), Float(0)
        while (gone - stride < end) & (steps < _MOST_STEPS):
            now = self.distance(start + way * gone)
            crossed = now * gap < 0
            met = dr.select(crossed, dr.minimum(gone - stride * now / (now - gap), limit), met)
            # Overstepping a little gets grazing rays past, and the crossing is then found between two steps.
            stride = dr.abs(now) + 0.002 + 0.0006 * Float(steps)
            gone, gap, steps = gone + stride, dr.select(now == 0, gap, now), dr.select(crossed, _MOST_STEPS, steps + 1)
        return met


class Solids:
    """The solids of several scenes. Solid i of scene s is number `s * each + i`."""

    def __init__(self, scenes: list[list[Solid]], side_in: float) -> None:
        self._words, self._side_in = max(map(len, scenes)) // 32 + 1, side_in
        self.each = 32 * self._words
        spare = Solid.resting(Form.BLOCK, np.ones(3), 0)
        self._rows = Rows([_row(solid) for solids in scenes for solid in (solids + [spare] * self.each)[: self.each]])
        self._masks = UInt32(np.array([self._slab_masks(solids) for solids in scenes]).ravel())

    def _slab(self, at_in: Lanes) -> Lanes:
        return (at_in / self._side_in + 0.5) * _SLABS

    def _slab_masks(self, solids: list[Solid]) -> np.ndarray:
        """Bits (4, slabs, words) for the solids that begin by each slab in x and y, then that last until it."""
        boxes = np.reshape([solid.box_in[:, :2] for solid in solids], (-1, 8, 2))
        first, last = (np.clip(self._slab(ends).astype(int), 0, _SLABS - 1).T for ends in (boxes.min(1), boxes.max(1)))
        bits, slabs = np.zeros((4, _SLABS, self.each), bool), np.arange(_SLABS)[:, None]
        bits[:2, :, : len(solids)], bits[2:, :, : len(solids)] = first[:, None] <= slabs, last[:, None] >= slabs
        return np.packbits(bits, axis=-1, bitorder="little").view(np.uint32)

    def body(self, number: Lanes) -> Body:
        return Body(self._rows, number)

    def _near(self, scene: Lanes, at: Lanes, along: Lanes, word: Lanes) -> Lanes:
        """Bits for the solids whose boxes, seen from above, overlap that of a ray's way among them."""
        end = at + along * dr.select(along.z < 0, at.z, TALLEST_IN - at.z) / (dr.abs(along.z) + 1e-6)
        near = ~UInt32(0)
        for number, reach in enumerate([*dr.maximum(at.xy, end.xy), *dr.minimum(at.xy, end.xy)]):
            slab = (scene * 4 + number) * _SLABS + UInt32(dr.clip(self._slab(reach), 0, _SLABS - 1))
            near &= dr.gather(UInt32, self._masks, slab * self._words + word)
        return near

    @dr.syntax
    def first_hit(self, scene: Lanes, at: Lanes, along: Lanes) -> tuple[Lanes, Lanes]:
        """How far each ray goes, and the number of the solid that it meets; `FAR_IN` if none."""
        nearest, which, word = Float(FAR_IN), UInt32(0), UInt32(0)
        while word < self._words:
            near = self._near(scene, at, along, word)
            while near != 0:
                number = scene * self.each + word * 32 + dr.tzcnt(near)
                met = self.body(number).meeting(at, along, nearest)
                which, nearest, near = dr.select(met < nearest, number, which), met, near & (near - 1)
            word += 1
        return nearest, which


def _row(solid: Solid) -> dict[str, list[float]]:
    inward = np.linalg.inv(solid.axes)
    x, y, z = np.c_[inward, -inward @ solid.middle_in].tolist()
    return {"x": x, "y": y, "z": z, "box": [*solid.half_in, solid.form], "details": list(solid.details_in)}
