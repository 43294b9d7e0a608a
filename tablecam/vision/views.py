"""The views that the networks are shown, cut from a picture at a fixed scale. Training cuts them with this code too."""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from calibration.camera import Camera, Floats, at_height, upright_axes
from tablecam.pieces import USUAL_BEAD_HEIGHT_IN

OVERHEAD_PX_PER_IN = 16
OVERHEAD_HEIGHT_IN = USUAL_BEAD_HEIGHT_IN / 2
CLOSE_UP_PX_PER_IN = 24
_GRID_PX = 8
_ALIGN_PX = 32

Planes = NDArray[np.uint8]


@dataclass(frozen=True)
class Reduced:
    """Part of a picture, shrunk and smoothed so that sampling it coarsely does not alias."""

    pixels: MatLike
    scale: float = 1.0
    corner_px: tuple[int, int] = (0, 0)

    @classmethod
    def around(cls, picture: MatLike, pixels: Floats, margin_px: float) -> "Reduced":
        """The part that holds some pixels (n, 2). It starts on a fixed grid, so any two parts shrink alike."""
        last = np.array(picture.shape[1::-1]) - _ALIGN_PX
        left, top = (np.clip(pixels.min(0) - margin_px, 0, last).astype(int) // _ALIGN_PX * _ALIGN_PX).tolist()
        right, bottom = np.maximum(pixels.max(0) + margin_px, (left + _ALIGN_PX, top + _ALIGN_PX)).astype(int).tolist()
        return cls(picture[top:bottom, left:right], 1, (left, top))

    def by(self, factor: float) -> "Reduced":
        """Ready to be sampled once in every `factor` pixels of the original."""
        pixels, scale = self.pixels, self.scale
        while factor * scale >= 1.9:
            pixels, scale = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), scale / 2
        if factor * scale > 1.3:
            pixels = cv2.GaussianBlur(pixels, (3, 3), 0.38 * factor * scale)
        return Reduced(pixels, scale, self.corner_px)

    def place(self, original_px: Floats) -> Floats:
        return (original_px - self.corner_px + 0.5) * self.scale - 0.5


@dataclass(frozen=True)
class Overhead:
    """The table straightened as if seen from above. Its pixel p shows table point `origin_in + p @ axes_in`."""

    origin_in: Floats
    axes_in: Floats
    size_px: tuple[int, int]

    def places_in(self, pixels: Floats) -> Floats:
        return self.origin_in + pixels @ self.axes_in

    def cut(self, picture: Reduced, camera: Camera) -> Planes:
        """Planes (1, 4, rows, columns): RGB, then the brightness round about."""
        # The camera is smooth, so it is evaluated on a coarse grid and interpolated.
        columns, rows = ((np.arange(n // _GRID_PX + 2) - 0.5) * _GRID_PX - 0.5 for n in self.size_px)
        grid = at_height(self.places_in(np.stack(np.meshgrid(columns, rows), axis=-1)), OVERHEAD_HEIGHT_IN)
        coarse = np.clip(picture.place(camera.project(grid)), -3e4, 3e4).astype(np.float32)
        source = cv2.resize(coarse, None, fx=_GRID_PX, fy=_GRID_PX)[_GRID_PX:-_GRID_PX, _GRID_PX:-_GRID_PX]
        view = cv2.remap(picture.pixels, source, np.empty(0), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        grey = cv2.cvtColor(np.ascontiguousarray(view[::4, ::4]), cv2.COLOR_RGB2GRAY)
        return np.array([[*cv2.split(view), cv2.resize(cv2.blur(grey, (13, 13)), self.size_px)]])


@dataclass(frozen=True)
class CloseUps:
    """Small views, each as if the camera had turned to face one spot and stood upright.

    An offset (right, down) in inches from a view's middle is at pixel `middles_px + offset @ axes_px`.
    """

    middles_px: Floats
    axes_px: Floats
    elevations_deg: Floats

    @classmethod
    def of(cls, camera: Camera, spots_in: Floats) -> "CloseUps":
        """Views of table points (n, 3)."""
        steps = upright_axes(spots_in - camera.position_in)[:, :2] / 2
        axes = camera.project(spots_in[:, None] + steps) - camera.project(spots_in[:, None] - steps)
        return cls(camera.project(spots_in), axes, camera.elevation_deg(spots_in))

    def mirrored(self) -> "CloseUps":
        return CloseUps(self.middles_px, self.axes_px * np.array([[-1], [1]]), self.elevations_deg)

    def pixels(self, offsets_in: Floats) -> Floats:
        """The picture's pixels (n, k, 2) at offsets (n, k, 2)."""
        return self.middles_px[:, None] + offsets_in @ self.axes_px

    def offsets_in(self, pixels: Floats) -> Floats:
        return (pixels - self.middles_px[:, None]) @ np.linalg.inv(self.axes_px)

    def bearings(self, camera: Camera) -> tuple[Floats, Floats]:
        """The direction on the table, in radians, of each view's right; and 1, or -1 where the view is mirrored."""
        right = camera.locate(self.middles_px + self.axes_px[:, 0] / 10) - camera.locate(self.middles_px)
        return np.arctan2(right[:, 1], right[:, 0]), np.sign(np.linalg.det(self.axes_px))

    def cut(self, picture: Reduced, side_px: int) -> Planes:
        """Planes (n, 4, side, side): RGB, then the viewing angle in half degrees."""
        axes = self.axes_px * (picture.scale / CLOSE_UP_PX_PER_IN)
        origins = picture.place(self.middles_px) - axes.sum(1) * (side_px - 1) / 2
        warps = np.concatenate([axes.transpose(0, 2, 1), origins[..., None]], axis=2)
        views = np.empty((len(warps), 4, side_px, side_px), np.uint8)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        for view, warp in zip(views, warps, strict=True):
            crop = cv2.warpAffine(picture.pixels, warp, (side_px,) * 2, flags=flags, borderMode=cv2.BORDER_REPLICATE)
            cv2.split(crop, list(view[:3]))
        views[:, 3] = np.clip(np.round(2 * self.elevations_deg), 0, 180)[:, None, None]
        return views


def close_up_input(planes: Floats) -> Floats:
    """Network input from close-ups' planes as floats, made in place: RGB against each view's own brightness."""
    _against(planes[:, :3], planes[:, :3].mean((1, 2, 3))[:, None, None, None])
    planes[:, 3] = (planes[:, 3, :1, :1] - 120) / 50
    return planes


def overhead_input(planes: Floats) -> Floats:
    """Network input from overhead views' planes as floats, made in place: RGB against the brightness round about."""
    _against(planes[:, :3], planes[:, 3:])
    return planes[:, :3]


def _against(colours: Floats, brightness: Floats) -> None:
    colours -= brightness
    colours *= 3 / (brightness + 25)
