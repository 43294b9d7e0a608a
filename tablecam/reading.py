"""What the camera saw, with its doubts, and the JSON file that holds it."""

from os import PathLike
from pathlib import Path

from pydantic import ValidationError, model_validator

from tablecam.errors import TablecamError
from tablecam.json_file import read_json
from tablecam.landscape import Landscape, Value
from tablecam.pieces import Point

VERSION = 1
LARGEST_FILE_MB = 5


class Doubt(Value):
    """A spot where no piece is listed but one may be."""

    x: float
    y: float
    pixel: Point | None = None


class Reading(Landscape):
    """A landscape as one picture shows it. `warnings` concern the whole picture, and are sentences for a player."""

    version: int = VERSION
    file: str | None = None
    doubts: tuple[Doubt, ...] = ()
    warnings: tuple[str, ...] = ()
    likely_size: tuple[float, float] | None = None
    """The width and depth that the pyramids suggest, where that is more than 5% from the table's."""

    @model_validator(mode="before")
    @classmethod
    def _not_from_the_future(cls, fields: object) -> object:
        if isinstance(fields, dict) and isinstance(version := fields.get("version"), int) and version > VERSION:
            raise ValueError(f"it is in format version {version}, which needs a newer tablecam")
        return fields

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Reading":
        """Read a file that `save` or `tablecam scan --json` wrote, or that someone typed."""
        fields = read_json(path, LARGEST_FILE_MB, "one reading")
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise TablecamError(f"not a usable reading: {first_fault(error)}") from error

    def save(self, path: str | PathLike[str]) -> None:
        Path(path).write_text(self.model_dump_json() + "\n", encoding="utf-8")


def first_fault(error: ValidationError) -> str:
    """The first thing wrong, such as `beads[3].colour: Input should be ..., not 'pink'`."""
    fault = error.errors()[0]
    where = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in fault["loc"]).lstrip(".")
    given = f", not {fault['input']!r:.40}" if isinstance(fault["input"], str | float | int) else ""
    return f"{where}: " * bool(where) + fault["msg"].removeprefix("Value error, ") + given
