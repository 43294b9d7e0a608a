"""Small views of single pieces, each turned and zoomed so that every piece of a kind lies alike in it."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from cv2.typing import MatLike

from tablecam.vision.networks import LOG_HEIGHTS, BeadOutput, Output, PyramidOutput, nearest_size
from tablecam.vision.views import HEIGHT_IN, Reduced
from tablecam_calibration.camera import Camera, Floats, at_height, upright_axes

_BEAD_SIDE_IN = 1.25


def _turns(ways: Floats) -> Floats:
    """Matrices (n, 2, 2) whose first rows are along `ways`, which are complex."""
    cosines, sines = np.cos(np.angle(ways)), np.sin(np.angle(ways))
    return np.stack([cosines, sines, -sines, cosines], axis=-1).reshape(-1, 2, 2)


@dataclass(frozen=True)
class CloseUps:
    """Each is as if the camera had faced one piece. A pyramid's tip points right, and a bead's top.

    An offset (right, down) in inches from a view's middle is at pixel `middles_px + offset @ axes_px`.
    """

    middles_px: Floats
    axes_px: Floats
    uprights: Floats
    """Which way is up (n, 3), as right, down and towards the camera."""
    widths_in: Floats

    @classmethod
    def of(cls, output: Output, camera: Camera, points_px: Floats, said: Floats) -> "CloseUps":
        """Views of pieces as first seen: their key points (n, k, 2) and their rows."""
        middles, is_bead = points_px.mean(1), output is BeadOutput
        height = HEIGHT_IN if is_bead else 0.5
        spots = at_height(camera.locate(middles, height), height)
        frames = upright_axes(spots - camera.position_in)
        axes = camera.project(spots[:, None] + frames[:, :2] / 2) - camera.project(spots[:, None] - frames[:, :2] / 2)
        if is_bead:
            turns, widths = _turns(np.full(len(spots), -1j)), np.full(len(spots), _BEAD_SIDE_IN)
        else:
            turns = _turns(((points_px[:, :1] - points_px[:, 1:]) @ np.linalg.inv(axes))[:, 0] @ np.array([1, 1j]))
            widths = 0.25 + 1.3 * np.exp(LOG_HEIGHTS[nearest_size(said[:, PyramidOutput.LOG_HEIGHT])])
        uprights = np.c_[(turns @ frames[:, :2, 2:])[..., 0], -frames[:, 2, 2]]
        return cls(middles, turns @ axes, uprights, widths)

    def mirrored(self) -> "CloseUps":
        return replace(self, axes_px=self.axes_px * np.array([[1], [-1]]), uprights=self.uprights * [1, -1, 1])

    @property
    def hints(self) -> Floats:
        """What the network is told (n, 4) besides the pixels."""
        return np.c_[self.uprights, self.widths_in].astype(np.float32)

    def pixels(self, offsets_in: Floats) -> Floats:
        """The picture's pixels (n, k, 2) at offsets (n, k, 2)."""
        return self.middles_px[:, None] + offsets_in @ self.axes_px

    def offsets_in(self, pixels: Floats) -> Floats:
        return (pixels - self.middles_px[:, None]) @ np.linalg.inv(self.axes_px)

    def cut(self, picture: Reduced, size_px: tuple[int, int]) -> MatLike:
        """RGB pixels (n, rows, columns, 3)."""
        width, height = size_px
        axes = self.axes_px * (picture.scale * self.widths_in / width)[:, None, None]
        origins = picture.place(self.middles_px) - (np.array(size_px) - 1) / 2 @ axes
        views = np.empty((len(axes), height, width, 3), np.uint8)
        for view, warp in zip(views, np.dstack([axes.transpose(0, 2, 1), origins]), strict=True):
            cv2.warpAffine(
                picture.pixels, warp, size_px, view, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
            )
        return views
