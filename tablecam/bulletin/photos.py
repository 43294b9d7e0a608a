"""The turns' photos, made small enough to send."""

import base64
import io
import math
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from PIL import Image

from tablecam.game.state import Game

BUDGET_BYTES = 3_000_000
"""For all of a page's photos, before base64 adds a third."""
LEAST_SHARE_BYTES = 12_000
"""Under this the beads blur away, so a very long game goes over the budget."""
_QUALITY = 78
_RECODED = 0.7
"""About what a stored picture shrinks to by being saved again at that quality."""
_SIDE_BY_BYTES = 0.65
"""Over a half, since a smaller picture has more detail in each pixel."""
_LONGEST_PX = 1200


@dataclass
class Shot:
    """A photo as a `data:` address, and the frames that show it: its own turn, and any after it that moved nothing."""

    address: str
    first: int
    last: int


def _within(jpeg: bytes, share: int) -> bytes:
    with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as photo:
        if len(jpeg) <= share:
            photo.thumbnail((1, 1))  # Decoding is what shows a picture to be whole.
            return jpeg
        side, expected = max(photo.size), len(jpeg) * _RECODED
        while len(jpeg) > share:
            side = min(math.ceil(0.95 * side * (share / expected) ** _SIDE_BY_BYTES), max(photo.size), _LONGEST_PX)
            photo.thumbnail((side, side), Image.Resampling.BICUBIC, reducing_gap=1)
            photo.save(smaller := io.BytesIO(), "JPEG", quality=_QUALITY, optimize=True, comment=b"")
            expected = len(jpeg := smaller.getvalue())
    return jpeg


def _address(jpeg: bytes, share: int) -> str | None:
    with suppress(OSError, Image.DecompressionBombError):
        return f"data:image/jpeg;base64,{base64.b64encode(_within(jpeg, share)).decode()}"
    return None


def shots(photos: Mapping[int, bytes], frames: Sequence[Game]) -> list[Shot]:
    """From JPEG files by frame, in order. A damaged one is left out, and its turn has the map alone."""
    share, found = max(BUDGET_BYTES // max(len(photos), 1), LEAST_SHARE_BYTES), list[Shot]()
    with ThreadPoolExecutor() as pool:
        addresses = dict(zip(photos, pool.map(partial(_address, share=share), photos.values()), strict=True))
    for frame, game in enumerate(frames):
        if frame in photos:
            found += [Shot(address, frame, frame)] if (address := addresses[frame]) else []
        elif found and found[-1].last == frame - 1 and game.landscape == frames[frame - 1].landscape:
            found[-1].last = frame
    return found
