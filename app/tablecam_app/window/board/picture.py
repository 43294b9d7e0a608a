"""A picture of the table, ready for the graphics card."""

import io
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from cv2.typing import MatLike
from kivy.graphics.texture import Texture
from PIL import Image

from tablecam_calibration.camera import Camera
from tablecam_calibration.resampling import halved

_LONGEST_PX = 2560


@dataclass(frozen=True, eq=False)
class Picture:
    """RGB `pixels` of what `camera` saw. With no camera, they show the table from above, edge to edge."""

    pixels: MatLike
    camera: Camera | None

    @classmethod
    def of(cls, pixels: MatLike, camera: Camera | None) -> "Picture":
        """Shrinks a large picture, so call it off the screen's thread."""
        while max(pixels.shape) > _LONGEST_PX:
            pixels = halved(pixels)
        return cls(pixels, camera)

    @classmethod
    def stored(cls, jpeg: bytes) -> "Picture":
        return cls.of(np.asarray(Image.open(io.BytesIO(jpeg), formats=["JPEG"]).convert("RGB")), None)

    @cached_property
    def texture(self) -> Any:
        """Its first row is the top one."""
        texture = Texture.create(size=self.pixels.shape[1::-1], colorfmt="rgb")
        texture.blit_buffer(self.pixels.tobytes(), colorfmt="rgb")
        return texture
