"""Opens a photo as upright sRGB."""

import io
import math
import warnings
from dataclasses import dataclass
from os import PathLike

import numpy as np
import pi_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from tablecam.errors import TablecamError

MOST_MEGAPIXELS = 170
SHORTEST_SIDE_PX = 100
LONGEST_SIDE_PX = 32_000
_FILM_DIAGONAL_MM = math.hypot(36, 24)
_FORMATS = ("JPEG", "PNG", "HEIF", "WEBP", "AVIF", "TIFF", "BMP")

pi_heif.register_heif_opener()


@dataclass(frozen=True, eq=False)
class Photo:
    """RGB pixels (rows, columns, 3), with the focal length if the camera recorded one."""

    pixels: NDArray[np.uint8]
    focal_px: float | None = None

    @property
    def size_px(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    @classmethod
    def open(cls, path: str | PathLike[str]) -> "Photo":
        try:
            with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
                _check_size(*image.size)
                film_mm = image.getexif().get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.FocalLengthIn35mmFilm)
                ImageOps.exif_transpose(image, in_place=True)
                pixels = np.asarray(_in_srgb(image))
        except TablecamError:
            raise
        except UnidentifiedImageError as error:
            raise TablecamError("not a picture: use a JPEG, PNG, HEIC or WebP photo") from error
        except Image.DecompressionBombError as error:
            raise _too_large() from error
        except (OSError, ValueError, SyntaxError, EOFError, ImageCms.PyCMSError) as error:
            reason = getattr(error, "strerror", None) or f"it is cut short or damaged ({error})"
            raise TablecamError(f"cannot open the picture: {reason}") from error
        if isinstance(film_mm, int) and film_mm > 0:
            return cls(pixels, film_mm / _FILM_DIAGONAL_MM * math.hypot(*pixels.shape[:2]))
        return cls(pixels)


def _too_large() -> TablecamError:
    return TablecamError(
        f"the picture is too large: the limit is {MOST_MEGAPIXELS} megapixels, {LONGEST_SIDE_PX} a side"
    )


def _check_size(width: int, height: int) -> None:
    if width * height > MOST_MEGAPIXELS * 10**6 or max(width, height) > LONGEST_SIDE_PX:
        raise _too_large()
    if min(width, height) < SHORTEST_SIDE_PX:
        raise TablecamError(f"the picture is too small to show a table: {width} x {height} pixels")


def _in_srgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode not in ("RGB", "CMYK"):
        profile = profile if image.mode in ("RGBA", "P") else None
        image = image.convert("RGB")
    if profile:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        image = ImageCms.profileToProfile(image, source, ImageCms.createProfile("sRGB"), outputMode="RGB") or image
    return image if image.mode == "RGB" else image.convert("RGB")
