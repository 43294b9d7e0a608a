"""The one error that callers need to catch."""


class TablecamError(ValueError):
    """Something that was given cannot be used. The message names the cause, in words meant for a player."""
