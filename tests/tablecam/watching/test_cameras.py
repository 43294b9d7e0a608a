import sys
import threading
import time
from itertools import islice
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from tablecam.errors import TablecamError
from tablecam.watching.sources import camera_permission, cameras, frames, timing

MJPG, YUY2 = cv2.VideoWriter.fourcc(*"MJPG"), cv2.VideoWriter.fourcc(*"YUY2")


def test_the_back_end_is_the_one_that_the_installed_opencv_can_open_cameras_with():
    usual = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}[sys.platform]
    assert cameras.backend() == usual
    assert cv2.videoio_registry.isBackendBuiltIn(usual)


class DirectShow:
    """Behaves as OpenCV's cap_dshow.cpp does, with a camera whose largest size is uncompressed. Index 0 is busy."""

    MODES = ((2304, 1536, YUY2), (1920, 1080, YUY2), (1920, 1080, MJPG), (640, 480, YUY2))
    opened = None

    def __init__(self, index, backend):
        self.index, self.mode, self.grabs, self.failures = index, self.MODES[-1], 0, 2
        DirectShow.opened = self

    def isOpened(self):
        return self.index != 0

    def set(self, setting, value):
        if setting == cv2.CAP_PROP_FRAME_WIDTH:
            self.mode = min(self.MODES, key=lambda mode: abs(mode[0] - value))
        elif setting == cv2.CAP_PROP_FOURCC and (*self.mode[:2], value) in self.MODES:
            self.mode = (*self.mode[:2], value)

    def get(self, setting):
        return self.mode[2] if setting == cv2.CAP_PROP_FOURCC else self.mode[0]

    def grab(self):
        self.grabs += 1
        return True

    def retrieve(self):
        self.failures -= 1
        return self.failures < 0, np.full((4, 4, 3), (0, 0, 200) if self.failures < 0 else 0, np.uint8)

    def release(self):
        self.mode = None


@pytest.fixture
def windows(monkeypatch):
    found = [SimpleNamespace(index=index, name=name) for index, name in ((4, "Desk"), (0, "Lid"), (2, "Desk"))]
    monkeypatch.setattr(cameras, "enumerate_cameras", lambda _: found)
    monkeypatch.setattr(cameras, "backend", lambda: cv2.CAP_DSHOW)
    monkeypatch.setattr(cv2, "VideoCapture", DirectShow)
    monkeypatch.setattr(camera_permission, "sys", SimpleNamespace(platform="win32"))


@pytest.mark.usefixtures("windows")
def test_cameras_are_chosen_by_name_and_set_to_their_best_compressed_size():
    assert cameras.list_cameras() == ["Lid", "Desk", "Desk (2)"]
    assert [cameras.find_camera(name) for name in ("desk", "li", "es", "")] == ["Desk", "Lid", None, None]
    opened = cameras.open_camera("Desk (2)")
    assert (opened.index, opened.mode) == (4, (1920, 1080, MJPG))


@pytest.mark.usefixtures("windows")
def test_a_busy_camera_an_unknown_one_and_a_missing_file_are_told_apart(tmp_path):
    for source, reason in [
        ("lid", "the camera Lid is busy"),
        ("Shelf", "no camera or file called Shelf; the cameras are Lid, Desk"),
        ("~/missing.mp4", "there is no file called ~/missing.mp4$"),
        (str(tmp_path), "is a folder"),
    ]:
        with pytest.raises(TablecamError, match=reason):
            next(frames(source))


@pytest.mark.usefixtures("windows")
def test_a_failed_retrieve_is_no_frame_and_a_grab_that_returns_at_once_does_not_spin():
    started_s = time.monotonic()
    assert [photo.pixels[0, 0].tolist() for photo, _ in islice(frames("desk"), 3)] == [[200, 0, 0]] * 3
    assert DirectShow.opened.grabs < 500 * (time.monotonic() - started_s)
    assert DirectShow.opened.mode is None


@pytest.mark.usefixtures("windows")
def test_a_camera_that_gives_nothing_is_busy_and_one_that_stops_has_stalled(monkeypatch):
    monkeypatch.setattr(timing, "STALLED_S", 0.05)
    pictures = frames("desk")
    next(pictures)
    DirectShow.opened.failures = 10**6
    with pytest.raises(TablecamError, match="no picture is coming from desk"):
        next(pictures)
    monkeypatch.setattr(timing, "OPENING_S", 0.001)
    with pytest.raises(TablecamError, match="the camera Desk is busy"):
        next(frames("desk"))


class Mac:
    """Stands in for AVFoundation. The user gives `answer` at the third turn of the run loop after being asked."""

    AVMediaTypeVideo, AVAuthorizationStatusNotDetermined, AVAuthorizationStatusAuthorized = "vide", 0, 3

    def __init__(self, answer):
        self.answer, self.asked_on, self.turns = answer, [], 0
        self.AVCaptureDevice = self.NSRunLoop = self.NSDate = self

    def authorizationStatusForMediaType_(self, _):
        return self.answer if self.asked_on and self.turns >= 3 else 0

    def requestAccessForMediaType_completionHandler_(self, *_):
        self.asked_on.append(threading.current_thread())

    def currentRunLoop(self):
        return self

    def dateWithTimeIntervalSinceNow_(self, seconds):
        return seconds

    def runUntilDate_(self, _):
        self.turns += 1


@pytest.mark.usefixtures("windows")
def test_macos_is_asked_on_the_main_thread_and_waited_for(monkeypatch):
    monkeypatch.setattr(camera_permission, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setitem(sys.modules, "AVFoundation", mac := Mac(answer=3))
    with pytest.raises(TablecamError, match="choose Allow"):
        camera_permission.check()
    assert cameras.open_camera("Desk").index == 2
    assert mac.asked_on == [threading.main_thread()]
    monkeypatch.setitem(sys.modules, "AVFoundation", Mac(answer=2))
    with pytest.raises(TablecamError, match="Privacy & Security"):
        cameras.open_camera("Desk")
