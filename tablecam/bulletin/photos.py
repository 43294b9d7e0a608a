"""The turns' photos, made small enough to send."""

import base64
import io
import math
from collections.abc import Mapping
from contextlib import suppress

from PIL import Image

BUDGET_BYTES = 3_000_000
"""For all of a page's photos, before base64 adds a third."""
LEAST_SHARE_BYTES = 12_000
"""Under this the beads blur away, so a very long game goes over the budget."""
_QUALITY = 60
_LONGEST_PX = 1200


def _within(jpeg: bytes, share: int) -> bytes:
    with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as photo:
        if len(jpeg) <= share:
            photo.thumbnail((1, 1))  # Decoding is what shows a picture to be whole.
            return jpeg
        side = min(max(photo.size), _LONGEST_PX)
        while len(jpeg) > share:
            side = math.ceil(0.97 * side * math.sqrt(share / len(jpeg)))
            photo.thumbnail((side, side), Image.Resampling.HAMMING, reducing_gap=1)
            photo.save(smaller := io.BytesIO(), "JPEG", quality=_QUALITY, optimize=True, comment=b"")
            jpeg = smaller.getvalue()
    return jpeg


def photo_addresses(photos: Mapping[int, bytes]) -> dict[int, str]:
    """Each photo as a `data:` address, under the same key. A damaged one is left out, and the map stands alone."""
    share, addresses = max(BUDGET_BYTES // max(len(photos), 1), LEAST_SHARE_BYTES), {}
    for key, jpeg in photos.items():
        with suppress(OSError, Image.DecompressionBombError):
            addresses[key] = "data:image/jpeg;base64," + base64.b64encode(_within(jpeg, share)).decode()
    return addresses
