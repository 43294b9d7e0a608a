"""Feeds a watcher whatever was named, to its end, for a caller that can wait: the command line, or a script."""

import mimetypes
import queue
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from tablecam.errors import TablecamError
from tablecam.vision.photo import Photo
from tablecam.watching import sources
from tablecam.watching.lookout import Lookout
from tablecam.watching.sight import Sight, View
from tablecam.watching.sources.addresses import path_of
from tablecam.watching.watcher import Watcher

_READ_AHEAD_BYTES = 100e6
"""Enough frames to keep the decoder at work while a move is being read."""
_WAITING_SIGHTS = 4
_INTERRUPTIBLE_S = 0.2


def sights_of(named: Sequence[str], watcher: Watcher) -> Iterator[tuple[str, Sight | TablecamError]]:
    """Each source with its sights, or with why it cannot be read. Several sources are all photos."""
    for source in named:
        try:
            if len(named) > 1 or _is_photo(source):
                yield source, of_photo(source, watcher)
            else:
                for sight in (of_video if sources.is_file(source) else of_live)(source, watcher):
                    yield source, sight
        except TablecamError as error:
            yield source, error


def _is_photo(source: str) -> bool:
    """By its name, or else by what it holds."""
    if not sources.is_file(source):
        return False
    if (kind := mimetypes.guess_type(source)[0] or "").startswith(("image/", "video/")):
        return kind.startswith("image/")
    try:
        Photo.open(path_of(source) or source)
    except TablecamError:
        return False
    return not source.lower().endswith((".mjpg", ".mjpeg"))


def of_photo(path: str, watcher: Watcher) -> Sight:
    sight = watcher.see_photo(Photo.open(path_of(path) or path))
    if sight.view not in (View.CLEAR, View.HAND):
        raise TablecamError(sight.message)
    return sight


def of_video(path: str, watcher: Watcher) -> Iterator[Sight]:
    """Every frame's sight, as fast as the file decodes, which it does on another thread."""
    sight = None
    with closing(sources.frames(path)) as frames, ThreadPoolExecutor(1) as decoder:
        coming = [decoder.submit(next, frames, None)]
        while frame := coming.pop(0).result():
            while len(coming) * frame[0].pixels.nbytes < _READ_AHEAD_BYTES:
                coming.append(decoder.submit(next, frames, None))
            yield (sight := watcher.see(*frame))
    if sight and not sight.reading:
        raise TablecamError(f"the video ended before the table could be read. {sight.message}")


def of_live(source: str, watcher: Watcher) -> Iterator[Sight]:
    """Sights for ever, through any break in the signal. A name that is no camera's is refused at once."""
    sights: queue.Queue[Sight] = queue.Queue(_WAITING_SIGHTS)
    lookout = Lookout(source if sources.is_url(source) else sources.camera_named(source), watcher, sights.put)
    lookout.start()
    try:
        while True:
            with suppress(queue.Empty):
                yield sights.get(timeout=_INTERRUPTIBLE_S)
    finally:
        lookout.stop()
        # The watcher's thread may be waiting for room in the queue.
        with suppress(queue.Empty):
            sights.get_nowait()
