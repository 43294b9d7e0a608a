import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablecam.watching.sources.addresses import path_of, shown, url_of


@pytest.mark.parametrize(
    ("source", "safe"),
    [
        ("rtsp://admin:s3cret@10.0.0.5:554/main", "rtsp://10.0.0.5:554/main"),
        (" HTTP://admin:s3@cr/e#t?@phone:8080/video", "HTTP://phone:8080/video"),
        ("http://phone/video.cgi?user=admin&pwd=s3cret", "http://phone/video.cgi"),
        ("http://phone/video.cgi?pwd=s3@cret", "http://..."),
        ("http://phone:8080/s3@cret", "http://..."),
        ("rtsp://cam:554/user=admin_password=s3cret_channel=1", "rtsp://cam:554/..."),
        ("rtsps://cam:7441/Xq7bLw2s3cret?enableSrtp", "rtsps://cam:7441/..."),
        ("rtsp://cam/live/482913/main", "rtsp://cam/..."),
        ("phone:8080/s3cret/video", "phone:8080/..."),
        ("admin:s3cret@phone:8080/video", "phone:8080/video"),
        ("phone/video?pwd=s3cret", "phone/video"),
    ],
)
def test_a_source_is_shown_without_its_secret(source, safe):
    assert shown(source) == safe


@pytest.mark.parametrize(
    "source",
    [
        "http://phone:8080/video",
        "http://phone:8080/vid",
        "192.168.1.20:4747/",
        "rtsp://cam/Streaming/Channels/101",
        "rtsp://cam/h264Preview_01_main",
        "HD Webcam: HD Webcam (2)",
        r"C:\Films\game@home.mp4",
        "~/films/friday.mp4",
    ],
)
def test_a_source_with_no_secret_is_shown_whole(source):
    assert shown(source) == source


@settings(max_examples=200, derandomize=True)
@given(st.text(":@/?=&#%._- ab", max_size=6), st.text(":@/?=&#%._- ab", max_size=6))
def test_a_secret_anywhere_in_a_path_is_never_shown(before, after):
    assert "hunter2" not in shown(f"rtsp://camera.test:554/{before}hunter2{after}")


@pytest.mark.parametrize(
    ("source", "url"),
    [
        ("192.168.1.20:8080", "http://192.168.1.20:8080"),
        (" phone.local/video ", "http://phone.local/video"),
        ("me:pw@cam:554/main", "rtsp://me:pw@cam:554/main"),
        ("[fe80::1]:8080", "http://[fe80::1]:8080"),
        ("Http://phone/Video", "http://phone/Video"),
        ("USB Camera: 046d:0825", None),
        ("film.mp4", None),
        (r"C:\film.mp4", None),
    ],
)
def test_an_address_is_understood_as_apps_show_it(source, url):
    assert url_of(source) == url


def test_a_file_is_found_as_people_paste_it(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    (film := tmp_path / "my film.mp4").touch()
    assert {path_of(typed) for typed in ("~/my film.mp4", f'"{film}" ', film.as_uri())} == {film}
    assert path_of("~/another.mp4") is path_of("") is None
