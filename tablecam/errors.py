"""The errors that callers need to catch."""


class TablecamError(ValueError):
    """Something that was given cannot be used. The message names the cause, in words meant for a player."""


class Refusal(TablecamError):
    """The rules forbid an act. `ruling` is a number in docs/rulings.md."""

    def __init__(self, reason: str, ruling: int) -> None:
        super().__init__(reason, ruling)
        self.reason, self.ruling = reason, ruling

    def __str__(self) -> str:
        return f"{self.reason} (ruling {self.ruling})"
