from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from tablecam.errors import TablecamError
from tablecam.watching import cameras
from tablecam.watching.sources import frames, shown
from tests.films.game import FILM


@pytest.mark.parametrize(
    ("source", "safe"),
    [
        ("rtsp://admin:s3cret@10.0.0.5:554/main", "rtsp://10.0.0.5:554/main"),
        (" HTTP://admin:s3@cr/e#t?@phone:8080/video", "HTTP://phone:8080/video"),
        ("http://phone/video.cgi?user=admin&pwd=s3cret", "http://phone/video.cgi"),
        ("http://phone/video.cgi?pwd=s3@cret", "http://..."),
        ("rtsp://cam:554/user=admin_password=s3cret_channel=1", "rtsp://cam:554"),
        ("admin:s3cret@phone:8080/video", "phone:8080/video"),
        ("phone/video?pwd=s3cret", "phone/video"),
        ("http://phone:8080/video", "http://phone:8080/video"),
        ("HD Webcam: HD Webcam (2)", "HD Webcam: HD Webcam (2)"),
        (r"C:\Films\game@home.mp4", r"C:\Films\game@home.mp4"),
    ],
)
def test_a_source_is_shown_without_its_password(source, safe):
    assert shown(source) == safe


def test_rotated_hevc_comes_out_upright():
    path = str(FILM.with_name("on-its-side.mov"))
    stored = cv2.VideoCapture(path)
    assert stored.get(cv2.CAP_PROP_ORIENTATION_META) % 180 == 90
    assert stored.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"hevc")
    turned, upright = (next(frames(each))[0].pixels for each in (path, str(FILM)))
    assert np.abs(turned.astype(int) - upright).mean() < 3


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes.txt", b"Red won.\n" * 900),
        ("empty.mp4", b""),
        ("cut.mp4", FILM.read_bytes()[:5000]),
        ("a.avi", b"?" * 99),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_video_is_refused_by_name(name, content, tmp_path, capfd):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(TablecamError, match=f"{name} is not a video"):
        next(frames(str(tmp_path / name)))
    assert capfd.readouterr().err == ""


def test_a_fast_video_is_thinned_and_keeps_its_own_times(tmp_path):
    path = str(tmp_path / "día 1.avi")
    writer = cv2.VideoWriter(path, cv2.VideoWriter.fourcc(*"MJPG"), 30, (160, 120))
    for _ in range(30):
        writer.write(np.full((120, 160, 3), (200, 0, 0), np.uint8))
    writer.release()
    photos, times_s = zip(*frames(path), strict=True)
    assert times_s == pytest.approx(np.arange(10) / 10)
    assert photos[0].pixels[60, 80].argmax() == 2


class Webcam:
    """Stands in for OpenCV's capture of a device. The first is in use by another program."""

    def __init__(self, index, backend):
        self.index, self.asked = index, {}

    def isOpened(self):
        return self.index != 0

    def set(self, setting, value):
        self.asked[setting] = value


@pytest.fixture
def plugged_in(monkeypatch):
    found = [SimpleNamespace(index=index, name=name) for index, name in ((4, "Desk"), (0, "Lid"), (2, "Desk"))]
    monkeypatch.setattr(cameras, "enumerate_cameras", lambda _: found)
    monkeypatch.setattr(cv2, "VideoCapture", Webcam)


@pytest.mark.usefixtures("plugged_in")
def test_cameras_are_chosen_by_name_and_asked_for_their_best():
    assert cameras.list_cameras() == ["Lid", "Desk", "Desk (2)"]
    assert [cameras.find_camera(name) for name in ("desk", "li", "es", "")] == ["Desk", "Lid", None, None]
    opened = cameras.open_camera("Desk (2)")
    assert (opened.index, opened.asked[cv2.CAP_PROP_FRAME_WIDTH]) == (4, 3840)


@pytest.mark.usefixtures("plugged_in")
def test_a_busy_camera_and_an_unknown_one_are_told_apart():
    with pytest.raises(TablecamError, match="the camera Lid is busy"):
        next(frames("lid"))
    with pytest.raises(TablecamError, match="no camera or file called Shelf; the cameras are Lid, Desk"):
        next(frames("Shelf"))
