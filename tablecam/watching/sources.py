"""Frames from a source, which is text: a camera's name, a URL or a video file."""

import os
import re
import time
from collections.abc import Generator
from itertools import count
from pathlib import Path

import cv2
import numpy as np

from tablecam.errors import TablecamError
from tablecam.vision.photo import Photo
from tablecam.watching.cameras import find_camera, list_cameras, open_camera

STALLED_S = 2.5
OPENING_S = 8
LEAST_GAP_S = 0.08
"""Frames that follow sooner than this are passed over."""

_SCHEME = re.compile(r"\s*[a-z][a-z0-9+.-]+://", re.IGNORECASE)
# FFmpeg will play a text file, as pictures of its pages.
_TEXT = cv2.VideoWriter.fourcc(*"ansi")
_STARTED_S = time.monotonic()

# OpenCV and FFmpeg write to the terminal by themselves, and may quote a URL whole. FFmpeg's level is read only once.
os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)

Frame = tuple[Photo, float]
"""A picture and its time in seconds."""


def is_url(source: str) -> bool:
    return bool(_SCHEME.match(source))


def is_file(source: str) -> bool:
    return not is_url(source) and os.path.isfile(source)


def shown(source: str) -> str:
    """A source as it may be shown or logged.

    Cameras take a password before an @, in the query or in settings within the path, so all of those are left out.
    """
    scheme = match[0] if (match := _SCHEME.match(source)) else ""
    if not scheme and (os.path.exists(source) or not re.search(r":[^\\].*@|[?&;]\w+=", source, re.DOTALL)):
        return source
    login, _, address = source.removeprefix(scheme).rpartition("@")
    if re.search(r"[/?].*=", login, re.DOTALL):
        # The @ may as well be within a password that comes after the host.
        return f"{scheme.strip()}..."
    return scheme.strip() + re.split(r"[?#;]|/[^/?#;]*=", address)[0]


def _open_stream(url: str) -> cv2.VideoCapture:
    limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, OPENING_S * 1000, cv2.CAP_PROP_READ_TIMEOUT_MSEC, int(STALLED_S * 1000)]
    capture = cv2.VideoCapture(url.strip(), cv2.CAP_FFMPEG, limits)
    if not capture.isOpened():
        raise TablecamError(f"there is no video at {shown(url)}: check the address, the password and the network")
    return capture


def _no_video(file: str) -> TablecamError:
    return TablecamError(f"the file {file} is not a video, or is damaged")


def _open_file(file: str) -> cv2.VideoCapture:
    # In full, so that a name with a colon in it is not taken for a protocol.
    capture = cv2.VideoCapture(str(Path(file).absolute()), cv2.CAP_FFMPEG)
    if not capture.isOpened() or capture.get(cv2.CAP_PROP_FOURCC) == _TEXT:
        raise _no_video(file)
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    return capture


def camera_named(source: str) -> str:
    """The full name of the camera that a source means, when it is neither a URL nor a file."""
    if name := find_camera(source):
        return name
    others = f"the cameras are {', '.join(names)}" if (names := list_cameras()) else "no camera is plugged in"
    raise TablecamError(f"there is no camera or file called {shown(source)}; {others}")


def stalled(source: str) -> TablecamError:
    return TablecamError(f"no picture is coming from {shown(source)}: check its cable or its network")


def frames(source: str) -> Generator[Frame, None, None]:
    """Upright frames as fast as they come. A file's have its own times, and end; any other source ends in an error."""
    recorded = is_file(source)
    if recorded:
        capture = _open_file(source)
    else:
        capture = _open_stream(source) if is_url(source) else open_camera(camera_named(source))
    try:
        last_s = -np.inf
        for number in count():
            if not capture.grab():
                break
            time_s = _time_in_file(capture, number) if recorded else time.monotonic() - _STARTED_S
            if abs(time_s - last_s) >= LEAST_GAP_S and (pixels := capture.retrieve()[1]) is not None:
                last_s = time_s
                yield Photo(np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB, pixels), np.uint8)), time_s
    finally:
        capture.release()
    if not recorded:
        raise stalled(source)
    if last_s == -np.inf:
        raise _no_video(source)


def _time_in_file(capture: cv2.VideoCapture, number: int) -> float:
    """A bare stream of frames has no times of its own, only a rate."""
    stamp_s = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
    return stamp_s if stamp_s > 0 else number / max(capture.get(cv2.CAP_PROP_FPS), 1)
