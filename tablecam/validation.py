"""Turns what pydantic finds wrong into a message for a player."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from tablecam.errors import TablecamError
from tablecam.reading import first_fault


@contextmanager
def checked(what: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise TablecamError(f"{what} cannot be used: {first_fault(error)}") from error
