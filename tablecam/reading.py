"""What the camera saw, with its doubts, and the JSON file that holds it."""

from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path

from pydantic import Field, ValidationError, computed_field, model_validator

from tablecam.errors import TablecamError
from tablecam.json_file import read_json
from tablecam.landscape import Landscape, Piece, Value, written_unless
from tablecam.pieces import Point
from tablecam_calibration.pale import Shape

VERSION = 2
"""The latest format. A reading is written in the oldest that can hold it, and only a round table needs 2."""
LARGEST_FILE_MB = 5


class Doubt(Value):
    """A spot where no piece is listed but one may be."""

    x: float
    y: float
    pixel: Point | None = None

    @property
    def centre(self) -> Point:
        return (self.x, self.y)


def questions(pieces: Iterable[Piece], doubts: Iterable[Doubt]) -> list[Point]:
    """The places that a player would be asked about: the doubts, and the pieces that are not sure."""
    return [doubt.centre for doubt in doubts] + [piece.centre for piece in pieces if not piece.sure]


class Covered(Value):
    """A part of the table that the picture does not show, so that pieces there may be missing."""

    cause: str = Field(default="object", max_length=20)
    """One word: "object" for a hand, an arm or a thing, "lettering", "glare", or "frame" for out of the picture."""
    outline: tuple[Point, ...] = Field(min_length=3, max_length=1000)
    """In inches on the table."""


class Reading(Landscape):
    """A landscape as one picture shows it. `warnings` concern the whole picture, and are sentences for a player."""

    file: str | None = None
    doubts: tuple[Doubt, ...] = ()
    covered: tuple[Covered, ...] = written_unless(())
    warnings: tuple[str, ...] = ()
    likely_size: tuple[float, float] | None = None
    """The width and depth that the pyramids suggest, if the table's are probably wrong."""

    @model_validator(mode="before")
    @classmethod
    def _not_from_the_future(cls, fields: object) -> object:
        if isinstance(fields, dict) and isinstance(version := fields.get("version"), int) and version > VERSION:
            raise ValueError(f"it is in format version {version}, which needs a newer tablecam")
        return fields

    @computed_field  # type: ignore[prop-decorator]
    @property
    def version(self) -> int:
        return 1 if self.table.shape is Shape.RECTANGLE else 2

    def with_pixels(self, carry: Callable[[Point], Point]) -> "Reading":
        """The same reading in another picture, given where each pixel of this one is there."""

        def moved(spots: tuple[Piece | Doubt, ...]) -> tuple[Piece | Doubt, ...]:
            return tuple(spot.model_copy(update={"pixel": spot.pixel and carry(spot.pixel)}) for spot in spots)

        table = self.table.model_copy(update={"corners": self.table.corners and tuple(map(carry, self.table.corners))})
        spots = {"beads": moved(self.beads), "pyramids": moved(self.pyramids), "doubts": moved(self.doubts)}
        return self.model_copy(update={"table": table, **spots})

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
    message = fault["msg"].removeprefix("Value error, ") + given
    return f"{where}: {message}" if where else message
