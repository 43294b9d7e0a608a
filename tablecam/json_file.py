"""Reads the JSON files that people give us."""

import json
from os import PathLike
from pathlib import Path

from tablecam.errors import TablecamError


def read_json(path: str | PathLike[str], largest_mb: int, what: str) -> object:
    """The file's contents, which should be `what`, such as "one reading"."""
    try:
        with Path(path).open("rb") as file:
            saved = file.read(largest_mb * 10**6 + 1)
    except OSError as error:
        raise TablecamError(f"cannot open the file: {error.strerror}") from error
    if len(saved) > largest_mb * 10**6:
        raise TablecamError(f"it is larger than the limit of {largest_mb} MB")
    try:
        return json.loads(saved)
    except (ValueError, RecursionError) as error:
        raise TablecamError(f"it is cut short, damaged or not the JSON of {what}: {error}") from error
