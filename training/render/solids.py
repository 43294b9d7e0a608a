"""Triangle meshes of pieces and of the things that lie among them, centred on the origin and resting on z = 0."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from calibration.camera import Floats, unit
from tablecam.pieces import Posture, Size, vertices

# Glass rests on a film of air, so that a ray leaves it before it meets the table.
AIR_GAP_IN = 0.002


@dataclass(frozen=True)
class Mesh:
    """Triangles (n, 3, 3), counter-clockwise from outside, with a shading normal at each corner."""

    corners: Floats
    normals: Floats

    @classmethod
    def faceted(cls, corners: Floats) -> "Mesh":
        normals = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
        return cls(corners, np.repeat(normals[:, None], 3, axis=1))

    def turned(self, rotation: Floats) -> "Mesh":
        return Mesh(self.corners @ rotation.T, self.normals @ rotation.T)

    def moved(self, offset: Floats) -> "Mesh":
        return replace(self, corners=self.corners + offset)

    def placed(self, x: float, y: float, heading_deg: float) -> "Mesh":
        cos, sin = np.cos(np.radians(heading_deg)), np.sin(np.radians(heading_deg))
        return self.turned(np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])).moved(np.array([x, y, AIR_GAP_IN]))


def _skin(rings: Floats) -> Floats:
    """Triangles between successive closed rings (rings, points, 3)."""
    turned = np.roll(rings, -1, axis=1)
    lower, upper = np.stack([rings[:-1], turned[:-1], turned[1:]], 2), np.stack([rings[:-1], turned[1:], rings[1:]], 2)
    return np.concatenate([lower, upper]).reshape(-1, 3, 3)


def _smooth(rings: Floats) -> Mesh:
    round_ring = np.roll(rings, -1, axis=1) - np.roll(rings, 1, axis=1)
    return Mesh(_skin(rings), _skin(unit(np.cross(round_ring, np.gradient(rings, axis=0)))))


def _lathe(radii: Floats, heights: Floats, points: int = 20) -> Floats:
    around = np.linspace(0, 2 * np.pi, points, endpoint=False)
    radii = np.maximum(radii, 1e-4)[:, None]
    return np.stack([radii * np.cos(around), radii * np.sin(around), heights[:, None] + 0 * around], axis=-1)


def pyramid(size: Size, posture: Posture, wall_in: float, blunt_in: float, bevel_in: float) -> Mesh:
    """A hollow pyramid, open at the base, whose tip is `blunt_in` short and whose edges are bevelled."""
    half, height = size.base_in / 2, size.height_in
    slope, inner = half / height, half - wall_in

    def ring(reach: float, z: float) -> list[tuple[float, float, float]]:
        cut = reach - min(bevel_in, reach / 2)
        quarter = [complex(reach, cut), complex(cut, reach)]
        return [(p.real, p.imag, z) for p in (point * 1j**turn for turn in range(4) for point in quarter)]

    shoulder = height - 1.3 * blunt_in
    rings = [ring(1e-4, inner / slope), ring(inner, 0), ring(half, 0)]
    rings += [ring(1.3 * blunt_in * slope, shoulder), ring(1e-4, height - blunt_in)]
    standing = Mesh.faceted(_skin(np.array(rings)))
    if posture is Posture.STANDING:
        return standing
    tip, *base = np.array(vertices(size, posture))
    middle = np.mean(base, axis=0)
    axis, across = unit(tip - middle), np.array([0.0, 1, 0])
    return standing.turned(np.stack([np.cross(across, axis), across, axis], axis=1)).moved(middle)


def gem(rng: Generator, diameter_in: float, height_in: float, flipped: bool) -> Mesh:
    """A lumpy bead with a flat bottom and a domed top."""
    radius, waist = diameter_in / 2, height_in * rng.triangular(0.08, 0.42, 0.5)
    flat = radius * rng.uniform(0.45, 0.85) if waist > 0.25 * height_in else radius * rng.uniform(0.8, 0.95)
    under, dome = np.linspace(0, np.pi / 2, 4)[:-1], np.linspace(0, np.pi / 2, 8)
    power = rng.uniform(0.62, 1.05)
    radii = np.r_[0, flat * 0.97, flat + (radius - flat) * np.sin(under), radius * np.abs(np.cos(dome)) ** power]
    heights = np.r_[0, 0, waist * (1 - np.cos(under)), waist + (height_in - waist) * np.sin(dome) ** power]
    rings = _lathe(radii, heights)
    around = np.arctan2(rings[..., 1], rings[..., 0])
    lumps = 1 + rng.normal(0, 0.02) * np.cos(2 * around) + rng.normal(0, 0.008) * np.cos(3 * around + rng.uniform(0, 6))
    rings[..., :2] *= lumps[..., None]
    mesh = _smooth(rings)
    return mesh.turned(np.diag([1.0, -1, -1])).moved(np.array([0, 0, height_in])) if flipped else mesh


def disc(diameter_in: float, height_in: float, dish_in: float, edge_in: float) -> Mesh:
    """A button or a coin: a rounded rim about a middle that is `dish_in` lower."""
    radius = diameter_in / 2
    radii = np.r_[0, radius - edge_in, radius, radius, radius - edge_in, radius * np.array([0.82, 0.74, 0.55, 0.3, 0])]
    heights = np.r_[0, 0, edge_in, height_in - edge_in, height_in, height_in, [height_in - dish_in] * 4]
    return _smooth(_lathe(radii, heights))


def dots(centres: Floats, normals: Floats, radius_in: float) -> Mesh:
    """Flat round spots, such as pips or the holes of a button."""
    across = unit(np.cross(normals, [0.3, 0.5, 0.8]))[:, None]
    around = np.linspace(0, 2 * np.pi, 9)[None, :, None]
    rim = centres[:, None] + radius_in * (across * np.cos(around) + np.cross(normals[:, None], across) * np.sin(around))
    hubs = np.broadcast_to(centres[:, None], rim[:, 1:].shape)
    return Mesh.faceted(np.stack([hubs, rim[:, :-1], rim[:, 1:]], axis=2).reshape(-1, 3, 3))


def block(extent_in: Floats, edge_in: float) -> Mesh:
    """A box whose edges are rounded by `edge_in`: from a die to a finger."""
    core = np.maximum(extent_in / 2 - edge_in, 1e-4)
    quarter = np.linspace(0, np.pi / 2, 4)
    around = np.concatenate([quarter + turn * np.pi / 2 for turn in range(4)])
    signs = np.repeat([[1, 1], [-1, 1], [-1, -1], [1, -1]], 4, axis=0)
    rings, normals = [], []
    for side, tilts in ((-1, quarter - np.pi / 2), (1, quarter)):
        for tilt in tilts:
            normal = np.c_[np.cos(around) * np.cos(tilt), np.sin(around) * np.cos(tilt), np.full(16, np.sin(tilt))]
            rings.append(np.c_[signs * core[:2], np.full(16, side * core[2])] + edge_in * normal)
            normals.append(normal)
    rings = [rings[0] * [0, 0, 1], *rings, rings[-1] * [0, 0, 1]]
    mesh = Mesh(_skin(np.array(rings)), _skin(np.array([normals[0], *normals, normals[-1]])))
    return mesh.moved(np.array([0, 0, core[2] + edge_in]))


def pips(rng: Generator, side_in: float) -> Mesh:
    """The spots on the five faces of a die that can be seen."""
    pairs = [[(1, 1), (-1, -1)], [(1, -1), (-1, 1)], [(1, 0), (-1, 0)]]
    faces = np.array([[0.0, 0, 1], [1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]])
    centres, normals, spread = [], [], side_in * rng.uniform(0.22, 0.27)
    for face, count in zip(faces, rng.permutation(6) + 1, strict=False):
        for u, v in [spot for pair in pairs[: count // 2] for spot in pair] + [(0, 0)] * (count % 2):
            centres.append(face * (side_in / 2 + 0.003) + spread * (u * np.roll(face, 1) + v * np.roll(face, 2)))
            normals.append(face)
    return dots(np.add(centres, [0, 0, side_in / 2]), np.array(normals), side_in * rng.uniform(0.07, 0.11))
