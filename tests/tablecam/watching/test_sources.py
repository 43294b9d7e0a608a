import io
import re
import socket
from fractions import Fraction
from itertools import islice

import av
import cv2
import numpy as np
import pytest

from tablecam.errors import TablecamError
from tablecam.watching.sources import frames, timing
from tests.films.game import FILM
from tests.tablecam.watching.camera_app import CameraApp


def disc(width=160, height=120):
    return cv2.circle(np.zeros((height, width, 3), np.uint8), (width // 2, height // 2), 40, (255, 0, 0), -1)


def disc_size_px(photo):
    return cv2.boundingRect((photo.pixels[..., 0] > 128).astype(np.uint8))[2:]


def noise(count):
    return np.random.default_rng(0).integers(0, 255, (count, 120, 160, 3), np.uint8)


def record(file, pictures, rate=10, codec="libx264", pixel_shape=1, settings=None, **container):
    with av.open(file, "w", **container) as video:
        height, width = pictures[0].shape[:2]
        stream = video.add_stream(codec, rate, settings, width=width, height=height)
        stream.codec_context.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        stream.codec_context.sample_aspect_ratio = Fraction(pixel_shape)
        for picture in pictures:
            video.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        video.mux(stream.encode())
    return file


def watched(path):
    """The times of a file's frames, and what is said after them."""
    times_s = []
    try:
        for _, time_s in frames(str(path)):
            times_s.append(time_s)
    except TablecamError as error:
        return times_s, str(error)
    return times_s, None


def test_rotated_hevc_comes_out_upright():
    path = str(FILM.with_name("on-its-side.mov"))
    with av.open(path) as stored:
        assert (stored.streams.video[0].name, next(stored.decode(video=0)).rotation % 180) == ("hevc", 90)
    turned, upright = (next(frames(each))[0].pixels for each in (path, str(FILM)))
    assert np.abs(turned.astype(int) - upright).mean() < 3


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes.txt", b"Red won.\n" * 900),
        ("empty.mp4", b""),
        ("cut.mp4", FILM.read_bytes()[:500]),
        ("a.avi", b"?" * 99),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_video_is_refused_by_name(name, content, tmp_path, capfd):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(TablecamError, match=f"{name} is not a video"):
        next(frames(str(tmp_path / name)))
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(("name", "codec"), [("día 1.avi", "mjpeg"), ("a.mp4", "libx264"), ("a.ts", "libx264")])
def test_a_fast_video_is_thinned_and_keeps_its_own_times(name, codec, tmp_path):
    fading = [np.full((120, 160, 3), (240 - 8 * number, 0, 0), np.uint8) for number in range(30)]
    photos, times_s = zip(*frames(str(record(tmp_path / name, fading, 30, codec))), strict=True)
    assert times_s == pytest.approx(np.arange(10) / 10)
    assert [photo.pixels[60, 80, 0] for photo in photos] == pytest.approx(240 - 24 * np.arange(10), abs=5)


def in_hlg(linear):
    """ITU-R BT.2100 levels, from 0 to 1, of linear BT.709 light in which paper is 1."""
    to_bt2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]])
    light = 0.265 * linear @ to_bt2020.T
    return np.where(light < 1 / 12, np.sqrt(3 * light), 0.1788 * np.log(np.abs(12 * light - 0.2847)) + 0.5599)


def test_an_iphones_hdr_keeps_its_colours_and_what_is_brighter_than_paper(tmp_path, capfd):
    stripes = np.array([[(0.5, 0.02, 0.02), (1, 1, 1), (1.6, 1.6, 1.6), (2.5, 2.5, 2.5)]])
    levels = (65535 * in_hlg(stripes)).astype(np.uint16).repeat(120, 0).repeat(40, 1)
    frame = av.VideoFrame.from_ndarray(levels, "rgb48le").reformat(format="yuv420p10le", dst_colorspace="BT2020")
    tags = "colorprim=bt2020:transfer=arib-std-b67:colormatrix=bt2020nc:log-level=none"
    with av.open(tmp_path / "hdr.mov", "w") as video:
        stream = video.add_stream("libx265", 10, {"x265-params": tags}, width=160, height=120, pix_fmt="yuv420p10le")
        video.mux([*stream.encode(frame), *stream.encode()])
    [(photo, _)] = frames(str(tmp_path / "hdr.mov"))
    (red, green, _), *whites = photo.pixels[60, 20::40].astype(int)
    assert green < 0.35 * red
    assert (np.diff(whites, axis=0) > 15).all()
    assert capfd.readouterr().err == ""


def test_a_bare_stream_of_frames_is_timed_by_its_rate(tmp_path):
    assert watched(record(tmp_path / "a.h264", [disc()] * 5, 5)) == (pytest.approx(np.arange(5) / 5), None)


@pytest.mark.parametrize(("stored_px", "pixel_shape"), [((120, 120), Fraction(4, 3)), ((160, 90), Fraction(3, 4))])
def test_a_declared_pixel_shape_is_undone(stored_px, pixel_shape, tmp_path):
    path = record(tmp_path / "a.mp4", [cv2.resize(disc(), stored_px)], pixel_shape=pixel_shape)
    photo, _ = next(frames(str(path)))
    assert (photo.size_px, disc_size_px(photo)) == ((160, 120), pytest.approx((81, 81), abs=2))


def test_a_change_of_size_or_pixel_shape_in_mid_stream_distorts_nothing(tmp_path):
    parts = [(disc(), 1), (disc(100, 120), 1), (cv2.resize(disc(200, 120), (100, 120)), 2)]
    encoded = (
        record(io.BytesIO(), [picture] * 30, pixel_shape=shape, settings={"tune": "zerolatency"}, format="h264")
        for picture, shape in parts
    )
    (path := tmp_path / "a.h264").write_bytes(b"".join(part.getvalue() for part in encoded))
    photos = [photo for photo, _ in frames(str(path))]
    assert [photo.size_px for photo in photos] == [(160, 120)] * 30 + [(100, 120)] * 30 + [(200, 120)] * 30
    assert np.array([disc_size_px(photo) for photo in photos]) == pytest.approx(81, abs=2)


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.mkv", "libx264"), ("a.avi", "mjpeg")])
def test_a_cut_file_gives_what_it_has_and_then_says_that_it_is_cut(name, codec, tmp_path):
    path = record(tmp_path / name, noise(40), codec=codec, options={"movflags": "faststart"} if "mp4" in name else {})
    assert watched(path) == (pytest.approx(np.arange(40) / 10), None)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    times_s, said = watched(path)
    assert 10 < len(times_s) < 25
    assert said == f"the video is cut short: nothing after {times_s[-1]:.1f} s could be watched"


def test_damage_is_passed_over_up_to_the_next_key_frame_and_then_named(tmp_path):
    path = record(tmp_path / "a.mp4", noise(30), settings={"g": "10", "bf": "0", "sc_threshold": "0"})
    with av.open(path) as video:
        packet = list(video.demux())[14]
    content = bytearray(path.read_bytes())
    content[packet.pos : packet.pos + packet.size] = bytes(packet.size)
    path.write_bytes(content)
    times_s, said = watched(path)
    assert not [time_s for time_s in times_s if 1.35 < time_s < 1.95]
    assert times_s[-10:] == pytest.approx(np.arange(20, 30) / 10)
    assert "damaged" in said


@pytest.fixture
def app():
    with CameraApp() as server:
        yield server


@pytest.mark.parametrize("path", ["", "/", "/video"])
def test_a_phone_app_is_found_from_its_front_page_with_or_without_a_scheme(app, path):
    for source in (app.url(path=path), app.url(path=path).removeprefix("http://")):
        assert next(frames(source))[0].size_px == (160, 120)


def test_each_fault_of_an_address_has_its_own_reason_and_no_password(app):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        reasons = {
            app.url("swordfish"): "name and password",
            app.url(path="/help"): "answers, but not with video",
            app.url(path="/hunter2"): "has no video there",
            f"me:hunter2@127.0.0.1:{unheard.getsockname()[1]}": "check the port",
            app.url().replace("http", "htp"): "begins with http://",
        }
        for source, reason in reasons.items():
            with pytest.raises(TablecamError, match=reason) as raised:
                next(frames(source))
            assert raised.value.__context__ is None
            assert not re.search("hunter2|swordfish", str(raised.value))


def test_the_decoder_holds_back_no_frame_of_a_live_stream(app, monkeypatch):
    monkeypatch.setattr(timing.Pace, "is_due", lambda *_: True)
    app.parts.put(record(io.BytesIO(), noise(12), settings={"tune": "zerolatency"}, format="mpegts").getvalue())
    # MPEG-TS ends a frame only when the next begins, and H.264's parser does likewise.
    assert len(list(islice(frames(app.url(path="/parts")), 10))) == 10
