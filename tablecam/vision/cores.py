"""Shares the processor's cores between the pictures that are read at one time."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

_rivals = 0
"""How many other pictures are being read."""


@contextmanager
def shared_by(pictures: int) -> Iterator[None]:
    """While this many are read at once. A network that spread over every core would wait for the busy ones."""
    global _rivals
    _rivals += pictures - 1
    try:
        yield
    finally:
        _rivals -= pictures - 1


def network_threads() -> int:
    """How many a network may use, or 0 for the runtime's own choice, which is one for each core."""
    return max((os.cpu_count() or 1) - _rivals, 1) if _rivals else 0
