"""The clock of live frames, how often one is wanted, and how long a source may take."""

import math
import time

STALLED_S = 2.5
"""A source that has given frames is called silent after this long without one."""
OPENING_S = 10.0
"""How long a source may take over its first frame, and how long a silent stream's connection is kept."""
FRAME_GAP_S = 0.1
"""The gap between the frames that are wanted."""
_LEAST_GAP_S = 0.79 * FRAME_GAP_S
_STARTED_S = time.monotonic()


def now_s() -> float:
    return time.monotonic() - _STARTED_S


class Pace:
    """Thins a source to about ten frames a second, by passing over those that follow too soon."""

    def __init__(self) -> None:
        self._taken_s = -math.inf

    def is_due(self, time_s: float) -> bool:
        # Time can run backwards, where two recordings were joined.
        return abs(time_s - self._taken_s) >= _LEAST_GAP_S

    def take(self, time_s: float) -> None:
        self._taken_s = time_s
