"""Whole tables with no pieces and a known camera, for testing calibration. Nothing is trained on them."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.random import Generator

from tablecam_calibration.camera import Camera, Floats, at_height
from tablecam_calibration.resampling import remapped
from tablecam_calibration.shape import Shape
from tablecam_calibration.table_size import TableSize
from training.render import surfaces
from training.render.tops import Surfaces

_TEXELS = 1024
_TEXELS_PER_IN = 20
_CIRCLE = np.array([(np.cos(angle), np.sin(angle)) for angle in np.radians(range(0, 360, 10))])


@dataclass(frozen=True)
class BareTable:
    """A top with round corners, a rim and a visible side. With no thickness or height it is a mat."""

    size: TableSize
    corner_in: float = 0
    rim_in: float = 0
    thickness_in: float = 0
    height_in: float = 0

    def view(
        self,
        elevation_deg: float,
        bearing_deg: float,
        roll_deg: float = 0,
        size_px: tuple[int, int] = (1280, 720),
        focal: float = 0.7,
        distortion: float = 0,
        fill: float = 0.9,
    ) -> Camera:
        """A camera, of `focal` diagonals, backed off until the table takes `fill` of its picture."""
        up, around = np.radians([elevation_deg, bearing_deg])
        away = np.array([np.cos(up) * np.sin(around), -np.cos(up) * np.cos(around), np.sin(up)])
        corners = at_height(self.size.corners_in)
        if self.size.shape == Shape.ROUND:
            corners = at_height(self.size.width_in / 2 * (1 + _CIRCLE))
        roll = cv2.Rodrigues(np.array([0, 0, np.radians(roll_deg)]))[0]
        for distance in np.geomspace(0.6, 12, 200) * self.size.width_in:
            level = Camera.looking_at(corners.mean(0), corners.mean(0) + away * distance, size_px, 1)
            focal_px = focal * float(np.hypot(*size_px))
            camera = Camera(size_px, focal_px, roll @ level.camera_from_table, level.position_in, distortion)
            if (np.abs(camera.project(corners) - camera.centre_px) < fill * camera.centre_px).all():
                break
        return camera

    def outside_in(self, places_in: Floats) -> Floats:
        """How far places (..., 2) are beyond the top's edge."""
        half = np.array([self.size.width_in, self.size.depth_in]) / 2
        corner_in = half[0] if self.size.shape == Shape.ROUND else self.corner_in
        past = np.abs(places_in - half) - half + corner_in
        x, y = past[..., 0], past[..., 1]
        return np.hypot(np.maximum(x, 0), np.maximum(y, 0)) + np.minimum(np.maximum(x, y), 0) - corner_in

    def silhouette(self, camera_in: Floats, on_top: Floats) -> Floats:
        """How much (rows, columns, 1) the top and its side hide of what is seen through places level with the top."""
        below = on_top + (on_top - camera_in[:2]) / camera_in[2] * self.thickness_in
        return _cover(np.minimum(self.outside_in(on_top), self.outside_in(below)))

    def colours(self, dressing: "Dressing", camera_in: Floats, on_top: Floats) -> Floats:
        """The linear RGB seen from `camera_in` through a grid of places (rows, columns, 2) level with the top."""
        away = (on_top - camera_in[:2]) / camera_in[2]

        def laid(texture: Floats, places_in: Floats) -> Floats:
            texels = (places_in * _TEXELS_PER_IN % (2 * _TEXELS)).astype(np.float32)
            return remapped(texture, texels, border=cv2.BORDER_REFLECT)

        light, outside = laid(dressing.floor, on_top + away * self.height_in), self.outside_in(on_top)
        if self.thickness_in:
            edging = dressing.trim if self.rim_in else dressing.top.mean((0, 1))
            light += (edging * dressing.side_shade - light) * self.silhouette(camera_in, on_top)
        if self.rim_in:
            light += (dressing.trim - light) * _cover(outside)
        return light + (laid(dressing.top, on_top) - light) * _cover(outside + self.rim_in)

    def picture(self, rng: Generator, camera: Camera, dressing: "Dressing | None" = None) -> MatLike:
        """An RGB photo, with random surfaces unless they are given."""
        light = self.colours(dressing or Dressing.any(rng), camera.position_in, places_seen_in(camera))
        return photographed(rng, camera, light)


@dataclass(frozen=True)
class Dressing:
    """What a table and its floor look like, in linear RGB."""

    top: Floats
    floor: Floats
    trim: Floats
    side_shade: float

    @classmethod
    def any(cls, rng: Generator, material: Surfaces = surfaces.material) -> "Dressing":
        """Surfaces that differ enough for a person to see the table."""
        while True:
            top, floor, trim = material(rng, _TEXELS), material(rng, _TEXELS), surfaces.any_colour(rng)
            looks = np.array([top.mean((0, 1)), floor.mean((0, 1)), trim]) ** (1 / 2.2)
            if np.linalg.norm(looks - np.roll(looks, 1, axis=0), axis=1).min() > 0.12:
                return cls(top, floor, trim, rng.uniform(0.3, 0.75))

    def with_sheet(self, middle_in: tuple[float, float], sides_in: tuple[float, float], turn_deg: float) -> "Dressing":
        """With white paper lying on the top."""
        places = (np.arange(_TEXELS) + 1j * np.arange(_TEXELS)[:, None]) / _TEXELS_PER_IN - complex(*middle_in)
        places = places * np.exp(-1j * np.radians(turn_deg))
        inside = np.minimum(sides_in[0] / 2 - np.abs(places.real), sides_in[1] / 2 - np.abs(places.imag))
        cover = np.clip(0.5 + inside * _TEXELS_PER_IN, 0, 1)[..., None].astype(np.float32)
        return replace(self, top=self.top + (0.85 - self.top) * cover)


def _cover(outside_in: Floats) -> Floats:
    slope = np.hypot(*np.gradient(outside_in)) + 1e-9
    return np.clip(0.5 - outside_in / slope, 0, 1)[..., None].astype(np.float32)


def photographed(rng: Generator, camera: Camera, light: Floats) -> MatLike:
    """Linear RGB as a camera gives it: unevenly lit, a little blurred and grainy."""
    light = cv2.GaussianBlur(light * uneven_light(rng, camera), (0, 0), rng.uniform(0.5, 1))
    return grainy(rng, light ** (1 / 2.2) * 255)


def places_seen_in(camera: Camera) -> Floats:
    return camera.locate(np.stack(np.meshgrid(*map(np.arange, camera.size_px)), axis=-1))


def uneven_light(rng: Generator, camera: Camera) -> Floats:
    shade = cv2.resize(np.exp(rng.normal(0, 0.15, (3, 4))), camera.size_px, interpolation=cv2.INTER_CUBIC)
    return shade[..., None].astype(np.float32)


def grainy(rng: Generator, picture: Floats) -> MatLike:
    return np.clip(picture + 2 * rng.standard_normal(picture.shape, np.float32), 0, 255).astype(np.uint8)


def any_round_size(rng: Generator) -> TableSize:
    return TableSize.round(rng.choice([30, 36, 42]).item())


def any_table(rng: Generator, size: TableSize | None = None) -> BareTable:
    size = size or TableSize(*rng.choice([(34, 34), (34, 34), (30, 30), (36, 24), (40, 30)]).tolist())
    if rng.random() < 0.25:
        return BareTable(size)
    rim_in, has_rim = rng.uniform(0.2, 0.9), rng.random() < 0.5
    return BareTable(size, rng.uniform(0, 2.5), rim_in if has_rim else 0, rng.uniform(0.5, 1.6), 28)


def any_view(rng: Generator, table: BareTable, size_px: tuple[int, int]) -> Camera:
    """From 35° to straight down, from any side, with the camera held at any angle."""
    roll = rng.uniform(0, 360) if rng.random() < 0.3 else rng.normal(0, 4)
    lens = rng.uniform(0.55, 0.95), rng.uniform(-0.07, 0.01)
    return table.view(rng.uniform(35, 90), rng.uniform(0, 360), roll, size_px, *lens, fill=rng.uniform(0.75, 0.97))
