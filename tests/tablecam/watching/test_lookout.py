import logging
import signal
import subprocess
import sys
import threading
import time
from dataclasses import replace
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pytest

from tablecam.landscape import Change, centres_in
from tablecam.vision.photo import Photo
from tablecam.watching import lookout
from tablecam.watching.lookout import Lookout
from tablecam.watching.sight import Sight, View
from tablecam.watching.sources import cameras, timing
from tablecam.watching.watcher import Watcher
from tests.films.game import FILM
from tests.films.visits import TABLE, stills
from tests.tablecam.watching.camera_app import CameraApp, Heard, jpeg_of


class Idler:
    """A watcher that reads nothing, for tests of what is round it."""

    reading, hidden = None, frozenset()

    def __init__(self, pause_s=0):
        self.times_s, self.cameras, self._pause_s = [], [], pause_s

    def see_photo(self, photo, time_s, camera):
        return replace(self.see(photo, time_s, camera), by_hand=True)

    def forget(self, camera):
        self.cameras.append(f"without {camera}")

    def see(self, photo, time_s, camera=""):
        self.times_s.append(time_s)
        self.cameras.append(camera)
        time.sleep(self._pause_s)
        if camera.startswith("blind"):
            return Sight(View.DARK, "Dark.", time_s, photo, camera_id=camera)
        return Sight(View.CLEAR, "Clear.", time_s, photo, camera=object(), camera_id=camera)


@pytest.fixture
def phone():
    with CameraApp() as server:
        yield server


@pytest.fixture
def heard():
    return Heard()


@pytest.fixture
def watch(heard, monkeypatch):
    monkeypatch.setattr(lookout, "RETRY_S", 0.05)
    started = []

    def start(source, watcher=None):
        started.append(Lookout(source, watcher or Idler(), heard.put))
        started[-1].start()
        return started[-1]

    yield start
    for each in started:
        each.stop()


def clear(sight):
    return sight.view is View.CLEAR


def silent(sight):
    return sight.view is View.NO_SIGNAL


def test_a_stream_is_read_and_keeps_its_reading_through_a_dropped_connection(phone, watch, heard):
    phone.show(stills()["pour"].pixels)
    watch(phone.url(), Watcher(TABLE))
    first = heard.until(lambda sight: sight.changed)
    phone.hung_up.set()
    assert heard.until(silent).reading == first.reading
    phone.show(stills()["stance"].pixels)
    phone.hung_up.clear()
    later = heard.until(lambda sight: sight.changed)
    assert [(bead.id, bead.colour) for bead in later.reading.beads] == [
        (bead.id, bead.colour) for bead in first.reading.beads
    ]
    # A bead in question is read again, which may settle it and refine its place. The rest are just as they were.
    assert {bead for bead in first.reading.beads if bead.sure} <= set(later.reading.beads)
    assert sum(not bead.sure for bead in first.reading.beads) <= 1
    assert centres_in(later.reading.beads) == pytest.approx(centres_in(first.reading.beads), abs=0.03)
    assert len(later.reading.pyramids) == len(first.reading.pyramids) + 1


def test_a_stalled_stream_is_named_without_its_password_and_comes_back(phone, watch, heard, caplog, capfd):
    assert timing.STALLED_S < 3
    watch(phone.url())
    heard.until(clear)
    phone.stalled.set()
    message = heard.until(silent).message
    assert f"No picture is coming from http://127.0.0.1:{phone.server_port}/video" in message
    phone.stalled.clear()
    heard.until(clear)
    assert message in caplog.text
    assert phone.PASSWORD not in caplog.text + "".join(capfd.readouterr())


def test_a_wrong_password_is_explained_and_never_shown(phone, watch, heard, caplog, capfd):
    watch(phone.url("swordfish"))
    message = heard.until(silent).message
    assert "name and password" in message
    assert "swordfish" not in message + caplog.text
    assert capfd.readouterr() == ("", "")


def test_a_source_that_never_opens_is_reported_and_does_not_hold_up_a_stop(phone, watch, heard, monkeypatch):
    monkeypatch.setattr(lookout, "timing", SimpleNamespace(OPENING_S=0.2))
    phone.stalled.set()
    running = watch(phone.url())
    assert f"127.0.0.1:{phone.server_port}/video" in heard.until(silent).message
    running.stop()
    assert [thread.daemon for thread in threading.enumerate() if thread.name == "lookout"][-1]


def test_a_library_error_that_quotes_the_url_is_not_passed_on(watch, heard, monkeypatch, caplog):
    def refuse(url, **_):
        raise RuntimeError(f"cannot open {url}")

    monkeypatch.setattr(av, "open", refuse)
    watch("rtsp://me:hunter2@camera.invalid/main")
    assert "hunter2" not in heard.until(silent).message + caplog.text
    assert "rtsp://camera.invalid/main failed" in caplog.text


def test_a_camera_that_is_plugged_in_later_is_found(watch, heard, monkeypatch):
    monkeypatch.setattr(cameras, "_plugged_in", dict)
    watch("Desk camera")
    assert "no camera or file called Desk camera" in heard.until(silent).message
    monkeypatch.setattr(cameras, "open_camera", lambda _: cv2.VideoCapture(str(FILM)))
    monkeypatch.setattr(cameras, "_plugged_in", lambda: {"Desk camera": 0})
    assert heard.until(clear).photo.size_px == (1280, 960)


def test_a_file_plays_at_its_own_pace_and_a_slow_watcher_gets_only_the_latest_frame(watch, heard):
    watcher, started_s = Idler(pause_s=0.45), time.monotonic()
    watch(str(FILM), watcher)
    sight = heard.until(lambda sight: sight.time_s >= 1)
    assert time.monotonic() - started_s >= sight.time_s
    assert len(watcher.times_s) < sight.time_s * 10 / 2


def test_photos_and_calls_are_answered_in_order_with_no_source(watch, heard, tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), stills()["pour"].pixels[..., ::-1])
    running, threads = watch(None, Watcher(TABLE)), []
    running.offer(tmp_path / "a.png")
    running.offer(tmp_path / "missing.jpg")
    running.tell(lambda watcher: threads.append(threading.current_thread().name))
    running.tell(lambda watcher: watcher.correct(Change(removed=("1",))))
    read, refused, corrected = (heard.get(timeout=20) for _ in range(3))
    assert (read.view, read.changed, threads) == (View.CLEAR, True, ["lookout"])
    assert refused.message.startswith("Cannot open the picture")
    assert corrected.reading.beads == read.reading.beads[1:]


def test_a_fault_becomes_a_sight_and_is_logged_and_the_lookout_goes_on(watch, heard, caplog):
    running = watch(str(FILM))
    running.tell(lambda watcher: 1 / 0)
    heard.until(lambda sight: sight.view is View.FAULT)
    heard.until(clear)
    assert [record.exc_info[0] for record in caplog.records if record.levelno == logging.ERROR] == [ZeroDivisionError]


def test_a_camera_that_is_slow_to_open_is_waited_for(watch, heard, monkeypatch):
    def open_slowly(_):
        time.sleep(0.5)
        return cv2.VideoCapture(str(FILM))

    monkeypatch.setattr(timing, "STALLED_S", 0.2)
    monkeypatch.setattr(cameras, "_plugged_in", lambda: {"Desk camera": 0})
    monkeypatch.setattr(cameras, "open_camera", open_slowly)
    watch("Desk camera")
    assert clear(heard.get(timeout=20))


def test_each_phone_keeps_its_latest_frame_and_its_place_in_line(watch):
    running, busy = watch(None, watcher := Idler()), threading.Event()
    photos = [Photo(np.zeros((100, 100, 3), np.uint8)) for _ in range(5)]
    running.tell(lambda _: busy.wait(20))
    cameras = ("north", "south", "north", "gone", "north")
    stale, south, staler, gone, north = map(running.push, photos, cameras)
    running.forget("gone")
    busy.set()
    assert (north.result(20).photo, south.result(20).photo) == (photos[4], photos[1])
    assert all(frame.cancelled() for frame in (stale, staler, gone))
    assert watcher.cameras == ["without gone", "north", "south"]
    running.stop()
    assert running.push(photos[0], "north").cancelled()


def test_screens_stay_with_one_camera_that_sees_the_table(watch, heard, monkeypatch):
    monkeypatch.setattr(lookout, "PREVIEW_GAP_S", 0)
    monkeypatch.setattr(timing, "STALLED_S", 60)
    running, photo = watch(None), Photo(np.zeros((100, 100, 3), np.uint8))
    for camera in ("blind hand", "hand", "blind", "north", "south", "blind", "hand", "north"):
        assert running.push(photo, camera, held="hand" in camera).result(20).camera_id == camera
    assert [heard.get_nowait().camera_id for _ in range(heard.qsize())] == ["hand", "north", "north"]
    monkeypatch.setattr(timing, "STALLED_S", 0)
    running.push(photo, "south")
    assert heard.get(timeout=20).camera_id == "south"


def test_a_phone_that_stops_filming_is_missed_once(watch, heard, monkeypatch):
    monkeypatch.setattr(timing, "STALLED_S", 0.05)
    running = watch(None)
    running.push(Photo(np.zeros((100, 100, 3), np.uint8)), "north")
    assert heard.until(silent).message == lookout.PHONE_STOPPED
    running.offer(b"?").result(20)
    time.sleep(0.3)
    assert [heard.get_nowait().view for _ in range(heard.qsize())] == [View.NO_TABLE]


def test_a_photo_sent_as_bytes_is_answered_to_its_sender(watch):
    running = watch(None, watcher := Idler())
    good, bad = running.offer(jpeg_of(np.zeros((100, 120, 3), np.uint8)), "north"), running.offer(b"?", "south")
    assert (good.result(20).photo.size_px, bad.result(20).message[:13]) == ((120, 100), "Not a picture")
    assert watcher.cameras == ["north"]


BUSY_IN_OPENCV = """
import signal, sys, cv2, numpy
from tablecam.watching.feeding import of_live

# A shell's background job, which the tests may be, inherits a Ctrl+C that is ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)

class Slow:
    def see(self, photo, time_s):
        print("seeing", flush=True)
        for _ in range(20):
            cv2.medianBlur(numpy.zeros((1000, 1000, 3), numpy.uint8), 31)
        print("finished", flush=True)

try:
    next(of_live(sys.argv[1], Slow()))
except KeyboardInterrupt:
    pass
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends Ctrl+C only to whole consoles")
def test_ctrl_c_lets_the_watcher_leave_opencv_and_does_not_wait_for_the_stream(phone):
    command = [sys.executable, "-c", BUSY_IN_OPENCV, phone.url()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        assert process.stdout.readline() == "seeing\n"
        phone.stalled.set()
        process.send_signal(signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == ("finished\n", 0)
