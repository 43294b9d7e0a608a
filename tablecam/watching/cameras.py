"""The cameras that are plugged in, by name."""

from collections import Counter

import cv2
from cv2_enumerate_cameras import enumerate_cameras, supported_backends

from tablecam.errors import TablecamError

# A camera answers with the nearest size that it has. Some drivers would enlarge their picture to any size asked for.
BEST_SIZE_PX = (3840, 2160)


def _plugged_in() -> dict[str, tuple[int, int]]:
    """OpenCV's index and backend for each name. Cameras of one model are numbered from the second on."""
    backend = next(each for each in supported_backends if each in cv2.videoio_registry.getCameraBackends())
    cameras, alike = {}, Counter[str]()
    for camera in sorted(enumerate_cameras(backend), key=lambda camera: camera.index):
        alike[camera.name] += 1
        cameras[camera.name + f" ({alike[camera.name]})" * (alike[camera.name] > 1)] = (camera.index, backend)
    return cameras


def list_cameras() -> list[str]:
    return list(_plugged_in())


def find_camera(name: str) -> str | None:
    """The camera with this name in either case, or else the only one that has it as part of its name."""
    cameras, wanted = list_cameras(), name.strip().casefold()
    found = [each for each in cameras if each.casefold() == wanted]
    found = found or [each for each in cameras if wanted and wanted in each.casefold()]
    return found[0] if len(found) == 1 else None


def open_camera(name: str) -> cv2.VideoCapture:
    """Open one of `list_cameras` at its best resolution."""
    address = _plugged_in().get(name)
    capture = cv2.VideoCapture(*address) if address else cv2.VideoCapture()
    if not capture.isOpened():
        raise TablecamError(f"the camera {name} is busy or barred: close any program that uses it, and allow this one")
    # Over USB, the largest sizes come only compressed.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, BEST_SIZE_PX[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, BEST_SIZE_PX[1])
    return capture
