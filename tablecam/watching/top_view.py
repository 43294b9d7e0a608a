"""A small picture of the table from above, in a form that can be compared with another in a different light."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from cv2.typing import MatLike

from tablecam.watching.straightening import Grid, Mask
from tablecam_calibration.camera import Floats

PX_PER_IN = 8
MARGIN_IN = 3
_LEAST_CONTRAST = 0.03
# The offset keeps the noise in dark things from counting as contrast.
_LOGS = np.log(np.arange(256, dtype=np.float32) + 12)


@dataclass(frozen=True, eq=False)
class TopView:
    """`pixels` are RGB, on the `grid`. Those that are not `in_view` lie outside the camera's picture."""

    grid: Grid
    pixels: MatLike
    in_view: Mask

    @cached_property
    def logs(self) -> Floats:
        """Log RGB less the table's median, so that exposure and white balance cancel and a shadow adds a constant."""
        logs = cv2.LUT(cv2.GaussianBlur(self.pixels, (3, 3), 0.7), _LOGS)
        top = logs[::9, ::9][self.in_view[::9, ::9] & (self.grid.inside_in[::9, ::9] > 0)]
        return cv2.subtract(logs, np.append(np.median(top, axis=0).astype(float), 0)) if len(top) else logs

    @cached_property
    def coarse(self) -> Floats:
        """`logs` in cells of half an inch."""
        return cv2.resize(self.logs, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)

    @cached_property
    def detail(self) -> Floats:
        """Pieces and grain: `logs` less what would be there without anything as small as a piece."""
        return self.logs - cv2.resize(cv2.medianBlur(self.coarse, 5), self.logs.shape[1::-1])

    @cached_property
    def contrast(self) -> Floats:
        """How far (rows, columns) each pixel stands out from the table round it."""
        return cv2.blur(magnitude(self.detail), (3, 3))

    @cached_property
    def bold(self) -> Mask:
        """What stands out from the grain enough to be part of a piece."""
        return self.contrast > _LEAST_CONTRAST + 1.5 * noise_level(self.contrast)


def magnitude(colours: Floats) -> Floats:
    """The size (rows, columns) of the largest channel."""
    sizes = np.abs(colours)
    return np.maximum(np.maximum(sizes[..., 0], sizes[..., 1]), sizes[..., 2])


def noise_level(differences: Floats) -> float:
    """The median of differences (rows, columns), most of which are no change."""
    return float(np.median(differences[::7, ::7]))


def grown(mask: Mask, by_in: float) -> Mask:
    side = 2 * round(by_in * PX_PER_IN) + 1
    return np.asarray(cv2.dilate(mask.view(np.uint8), np.ones((side, side), np.uint8))).view(bool)
