"""Plurals, lists and sentences, in English."""

from collections.abc import Iterable


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def signed(number: int) -> str:
    return f"{number:+}" if number else "0"


def listed(words: Iterable[str]) -> str:
    *others, last = [*words] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def sentence(clause: object) -> str:
    """Some words or an error's message, with a capital and a full stop."""
    words = str(clause)
    return words[:1].upper() + words[1:] + ("" if words.endswith((".", "?", "!")) else ".")
