"""What a typed source names, a stream or a file, and how much of it may be shown."""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

_SCHEME = re.compile(r"\s*[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_IPV4 = r"\d{1,3}(?:\.\d{1,3}){3}"
_BARE_ADDRESS = re.compile(
    rf"(?:[^@]*@)?(?:(?:[\w.-]+|\[[0-9a-f:]+\]):(?P<port>\d{{2,5}})|{_IPV4}|[\w-]+\.local)(?:[/?].*)?",
    re.IGNORECASE | re.DOTALL,
)
_RTSP_PORTS = ("554", "8554")
# What cameras and phone apps call their streams. Any other word in a path may be a key.
_PUBLIC_WORDS = (
    "axis cam cgi channels feed h264preview h265 hls index live m3u8 main media mjpeg mjpegfeed mjpg mp4 "
    "realmonitor sdp streaming sub videofeed videostream"
)


def path_of(source: str) -> Path | None:
    """The file or folder that a source names, if there is one: as typed, in quotes, from ~, or as a file: URL."""
    text = source.strip().strip("\"'")
    if text.lower().startswith("file://"):
        text = url2pathname(text[len("file://") :])
    return next((Path(name) for name in (source, os.path.expanduser(text)) if os.path.exists(name)), None)


def url_of(source: str) -> str | None:
    """The URL that a source names. One with no scheme is HTTP, or RTSP on that protocol's usual ports."""
    text = source.strip()
    if scheme := _SCHEME.match(text):
        return None if scheme[0].lower() == "file://" else scheme[0].lower() + text[scheme.end() :]
    if (address := _BARE_ADDRESS.fullmatch(text)) and not path_of(source):
        return f"{'rtsp' if address['port'] in _RTSP_PORTS else 'http'}://{text}"
    return None


def video_page(url: str) -> str | None:
    """Where a phone's camera app keeps its stream, if this is the address of its front page."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    is_front_page = parts.scheme in ("http", "https") and parts.path in ("", "/", "/index.html")
    return parts._replace(path="/video").geturl() if is_front_page else None


def _is_public(segment: str) -> bool:
    """Whether a part of a path is made of usual words and short numbers, as in stream1 or video.cgi.

    The start of a word counts, so that an address is not masked while it is being typed.
    """
    if len(re.findall(r"\d", segment)) > 5 or re.search(r"\d{4}", segment):
        return False
    words = re.split(r"[._-]", segment.lower())
    known = _PUBLIC_WORDS.split()
    return all(any(each.startswith(word.rstrip("0123456789")) for each in known) for word in words)


def shown(source: str) -> str:
    """A source as it may be shown, logged or stored.

    Cameras take a secret before an @, in the query or anywhere in the path, so only a path of usual words is kept.
    """
    scheme = match[0] if (match := _SCHEME.match(source)) else ""
    may_hold_login = re.search(r":[^\\].*@|[?&;]\w+=", source, re.DOTALL)
    if path_of(source) or not (url_of(source) or may_hold_login):
        return source
    login, _, address = source.removeprefix(scheme).rpartition("@")
    if re.search(r"[/?].*=", login, re.DOTALL) or re.match(r"[^:]*/|[^:/]*:\d+/", login):
        # The @ may as well be within a secret that comes after the host.
        return f"{scheme.strip()}..."
    host, *segments = re.split(r"[?#;]", address)[0].split("/")
    return scheme.strip() + "/".join([host, *(segments if all(map(_is_public, segments)) else ["..."])])
