"""How large the table is, by things of known size that lie on it."""

from os import PathLike

from calibration import sheet
from calibration.calibrate import CalibrationError
from calibration.table_size import TableSize
from tablecam.errors import TablecamError
from tablecam.vision.photo import Photo


def measure_table(path: str | PathLike[str] | Photo, paper: str = "letter") -> TableSize:
    """The size of a table, longer side first, from a photo of it with a sheet of "letter" or "a4" paper on it."""
    try:
        kind = sheet.Paper(paper.strip().lower())
    except ValueError as error:
        raise TablecamError(f"'{paper}' is not a size of paper: use {' or '.join(sheet.Paper)}") from error
    photo = path if isinstance(path, Photo) else Photo.open(path)
    try:
        return sheet.measure_table(photo.pixels, kind, photo.focal_px)
    except CalibrationError as error:
        raise TablecamError(str(error)) from error
