"""Names what light and exposure did to a picture that cannot be undone."""

import cv2
import numpy as np

from tablecam.errors import TablecamError
from tablecam.vision.photo import Photo
from tablecam.vision.views import HEIGHT_IN
from tablecam_calibration.camera import Camera, Floats, at_height
from tablecam_calibration.solve import Calibration

BLACK = "the picture is black: uncover the lens, or add light"
GREY = "The picture has next to no colour, so colours cannot be told. If the camera is in night mode, add light."
FADED = "The colours in the picture are washed out, so coloured beads may be read as clear. Raise the saturation."
BURNT_OUT = "The picture is too bright: the table is burnt out, so clear beads vanish. Lower the camera's exposure."
DARKEST, CLIPPED = 20, 248
"""Levels, out of 255."""

_SAMPLED_ROWS = 135
_LEAST_COLOUR = 10
"""In levels out of 255. Noise in a grey picture stays below it, and even a bare table and floor are well above."""
_MOST_GREY_SATURATION = 0.3
_MOST_BURNT_SHARE = 0.5
"""Less is glare, which hides only its own patch."""
_LEAST_SATURATION = 0.34
_UNKNOWN_SATURATION = 0.3
"""Between a pyramid's and a mark's."""
_FEWEST_PYRAMIDS = 3
_WINDOW_IN = np.dstack(np.meshgrid(*[np.linspace(-0.33, 0.33, 11)] * 2)).reshape(-1, 2)
_MOST_PIECES = 40


def sampled(photo: Photo) -> Floats:
    """Enough of its pixels to judge its light by."""
    step = max(min(photo.size_px) // _SAMPLED_ROWS, 1)
    size_px = (photo.size_px[0] // step, photo.size_px[1] // step)
    return cv2.resize(photo.pixels, size_px, interpolation=cv2.INTER_NEAREST)


def _colours_at(photo: Photo, camera: Camera, points_in: Floats) -> Floats:
    """The RGB levels (..., 3) at table points (..., 3)."""
    pixels = np.clip(camera.project(points_in).round(), 0, np.subtract(photo.size_px, 1)).astype(int)
    return photo.pixels[pixels[..., 1], pixels[..., 0]]


def table_colours(photo: Photo, calibration: Calibration) -> Floats:
    """The RGB levels (n, 3) on a grid over the part of the table that is in the picture."""
    pale, camera = calibration.table.pale, calibration.camera
    spots = np.dstack(np.meshgrid(*[np.linspace(0.02, 0.98, 20)] * 2)).reshape(-1, 2) * pale.size_in
    points = at_height(spots[pale.contains(spots)])
    pixels = camera.project(points)
    return _colours_at(photo, camera, points[((pixels >= 0) & (pixels < photo.size_px)).all(1)])


def saturations(levels: Floats) -> Floats:
    """Of RGB levels (..., 3), from 0 to 1. It is lowered in the dark, where noise makes colours."""
    return np.ptp(levels, axis=-1) / (levels.max(-1) + float(DARKEST))


def second_brightest(levels: Floats) -> Floats:
    """The middle one (...) of each three RGB levels (..., 3)."""
    red, green, blue = np.moveaxis(levels, -1, 0).copy()
    return np.maximum(np.minimum(red, green), np.minimum(np.maximum(red, green), blue))


def burnt_out(levels: Floats) -> np.ndarray:
    """Which RGB levels (..., 3) show nothing. One channel at its limit still leaves an outline in the other two."""
    return second_brightest(levels) >= CLIPPED


def dye_strengths(bodies: Floats) -> Floats:
    """The saturation (n) of pieces' RGB levels (n, rows, columns, 3). A face that mirrors a lamp shows none of it."""
    return saturations(bodies.mean((1, 2))) + _UNKNOWN_SATURATION * burnt_out(bodies).mean((1, 2))


def in_glare(photo: Photo, camera: Camera, pixels: Floats) -> np.ndarray:
    """Round which pixels (n, 2) the table is mostly burnt out."""
    around = _colours_at(photo, camera, at_height(camera.locate(pixels)[:, None] + 3 * _WINDOW_IN))
    return burnt_out(around).mean(1) > 0.5


def is_burnt_out(table_levels: Floats) -> bool:
    return bool(burnt_out(table_levels).sum() > _MOST_BURNT_SHARE * len(table_levels))


def check_usable(photo: Photo) -> None:
    """Refuse a picture that is black, or that has no colour at all."""
    red, green, blue = cv2.split(sampled(photo))
    if max(red.max(), green.max(), blue.max()) < DARKEST:
        raise TablecamError(BLACK)
    if cv2.absdiff(red, blue).max() < 4:
        raise TablecamError("the picture has no colour, so the pieces cannot be told apart")


def _is_monochrome(levels: Floats) -> bool:
    """Whether pixels (rows, columns, 3) are shades of one colour, such as grey or the purple of infrared light."""
    red, green, blue = cv2.split(levels)
    unclipped = cv2.max(cv2.max(red, green), blue) < CLIPPED
    if not unclipped.any():
        return False
    mean = np.array(cv2.mean(levels, unclipped.view(np.uint8))[:3]) + 1e-3
    # A frame may be full of felt or wood.
    if saturations(mean) > _MOST_GREY_SATURATION and mean.argmin() != 1:
        return False
    off_colour = np.linalg.svd(mean[None])[2][1:]
    strays = cv2.magnitude(*cv2.split(cv2.transform(levels.astype(np.float32), off_colour)))[unclipped]
    # Noise alone has few pixels far above its mean, and a few coloured pieces in a dim picture have.
    return bool(np.mean(strays > min(_LEAST_COLOUR, 4 * strays.mean() + 2)) < 0.0003)


def picture_fault(photo: Photo, calibration: Calibration | None = None) -> str | None:
    """Why nothing read from this picture is sure, as a sentence for a player. It is quick enough for every frame."""
    levels = sampled(photo)
    if levels.max() < DARKEST:
        return f"{BLACK.capitalize()}."
    if calibration and is_burnt_out(table_colours(photo, calibration)):
        return BURNT_OUT
    return GREY if _is_monochrome(levels) else None


def piece_levels(photo: Photo, camera: Camera, places_in: Floats) -> Floats:
    """The levels (pieces, pixels, 3) within some of the pieces at these places (n, 2)."""
    places_in = places_in[:: len(places_in) // _MOST_PIECES + 1]
    return _colours_at(photo, camera, at_height(places_in[:, None] + _WINDOW_IN, HEIGHT_IN)).astype(np.float32)


def is_faded(photo: Photo, camera: Camera, pyramids_in: Floats) -> bool:
    """Whether the pyramids at some places (n, 2), which are all strongly dyed, have lost most of their colour."""
    if len(pyramids_in) < _FEWEST_PYRAMIDS:
        return False
    levels = piece_levels(photo, camera, pyramids_in)
    # On a black top a clear pyramid shows its dye only along its edges.
    dyes = np.quantile(saturations(levels), 0.98, axis=1)
    return bool(np.quantile(dyes, 0.75) < _LEAST_SATURATION and np.median(levels) > 2 * DARKEST)
