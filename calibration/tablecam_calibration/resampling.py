"""Takes the pixels of a picture at new places."""

import cv2
from cv2.typing import MatLike

from tablecam_calibration.camera import Floats


def remapped(
    picture: MatLike, sources_px: Floats, interpolation: int = cv2.INTER_LINEAR, border: int = cv2.BORDER_REPLICATE
) -> MatLike:
    """The picture at some pixels (rows, columns, 2), which are float32."""
    # The stubs of OpenCV 4 want an array for the second map, but OpenCV 5 misreads an empty one.
    return cv2.remap(picture, sources_px, None, interpolation, borderMode=border)  # type: ignore[call-overload]


def halved(picture: MatLike) -> MatLike:
    """The mean of each 2 x 2 pixels. An odd last row or column is dropped, since OpenCV 5 would stretch the rest."""
    rows, columns = (side // 2 for side in picture.shape[:2])
    return cv2.resize(picture[: 2 * rows, : 2 * columns], (columns, rows), interpolation=cv2.INTER_AREA)
