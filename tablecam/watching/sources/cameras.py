"""The cameras that are plugged in, by name, and their frames, through OpenCV."""

import threading
import time
from collections import Counter
from collections.abc import Generator

import cv2
import numpy as np
from cv2_enumerate_cameras import enumerate_cameras, supported_backends
from numpy.typing import NDArray

from tablecam.errors import TablecamError
from tablecam.watching.sources import camera_permission, timing

# A camera answers with the nearest size that it has. Some drivers would enlarge their picture to any size asked for.
BEST_SIZE_PX = (3840, 2160)
COMMON_SIZE_PX = (1920, 1080)
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
# DirectShow's grab() returns at once, as does any that fails, so without a rest the loop would fill a core.
_REST_S = 0.005

# OpenCV writes its own warnings to the terminal at every try of a busy camera.
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


def backend() -> int:
    """V4L2, DirectShow or AVFoundation. OpenCV also lists GStreamer and Media Foundation, which its wheels lack."""
    return next(each for each in supported_backends if cv2.videoio_registry.hasBackend(each))


def _plugged_in() -> dict[str, int]:
    """OpenCV's index for each name. Cameras of one model are numbered from the second on."""
    indexes, alike = {}, Counter[str]()
    for camera in sorted(enumerate_cameras(backend()), key=lambda camera: camera.index):
        alike[camera.name] += 1
        name = camera.name if alike[camera.name] == 1 else f"{camera.name} ({alike[camera.name]})"
        indexes[name] = camera.index
    return indexes


def list_cameras() -> list[str]:
    return list(_plugged_in())


def find_camera(name: str) -> str | None:
    """The camera with this name in either case, or else the only one that has it as part of its name."""
    cameras, wanted = list_cameras(), name.strip().casefold()
    found = [each for each in cameras if each.casefold() == wanted]
    found = found or [each for each in cameras if wanted and wanted in each.casefold()]
    return found[0] if len(found) == 1 else None


def _ask_for(capture: cv2.VideoCapture, size_px: tuple[int, int]) -> None:
    """Over USB, large sizes come at a useful rate only as MJPG. That is set last: DirectShow drops it at a new size."""
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, size_px[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size_px[1])
    capture.set(cv2.CAP_PROP_FOURCC, _MJPG)


def _busy(name: str) -> TablecamError:
    return TablecamError(f"the camera {name} is busy or barred: close any program that uses it, and allow this one")


def open_camera(name: str) -> cv2.VideoCapture:
    """Open one of `list_cameras` at its best resolution."""
    if threading.current_thread() is threading.main_thread():
        camera_permission.ask(wait_s=camera_permission.ANSWER_S)
    camera_permission.check()
    index = _plugged_in().get(name)
    if index is None or not (capture := cv2.VideoCapture(index, backend())).isOpened():
        raise _busy(name)
    _ask_for(capture, BEST_SIZE_PX)
    # DirectShow's nearest size may be an uncompressed one meant for stills, or, with some drivers, the smallest.
    if backend() == cv2.CAP_DSHOW and (
        capture.get(cv2.CAP_PROP_FOURCC) != _MJPG or capture.get(cv2.CAP_PROP_FRAME_WIDTH) < COMMON_SIZE_PX[0]
    ):
        _ask_for(capture, COMMON_SIZE_PX)
    return capture


def camera_frames(name: str) -> Generator[tuple[NDArray[np.uint8], float], None, None]:
    """RGB pixels and their time in seconds, until the camera stops giving any.

    Every frame is grabbed, so that none grows stale in the driver's queue, but only those that are due are decoded.
    """
    capture, pace, given = open_camera(name), timing.Pace(), False
    deadline_s = timing.now_s() + timing.OPENING_S
    try:
        while timing.now_s() < deadline_s:
            if capture.grab() and pace.is_due(time_s := timing.now_s()):
                # A failed retrieve() can still hand over a picture, which is blank.
                retrieved, pixels = capture.retrieve()
                if retrieved:
                    yield np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB), np.uint8), time_s
                    pace.take(timing.now_s())
                    deadline_s, given = timing.now_s() + timing.STALLED_S, True
            time.sleep(_REST_S)
    finally:
        capture.release()
    if not given:
        raise _busy(name)
