"""Frames from a source, which is text: a camera's name, a stream's address or a video file."""

import re
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from tablecam.errors import TablecamError
from tablecam.vision.photo import Photo
from tablecam.watching.sources import cameras, decoding
from tablecam.watching.sources.addresses import path_of, shown, url_of, video_page

__all__ = ["Frame", "camera_named", "frames", "is_camera", "is_file", "is_url", "shown", "stalled"]

Frame = tuple[Photo, float]
"""A picture and its time in seconds."""
_Pictures = Generator[tuple[NDArray[np.uint8], float], None, None]

_NOT_VIDEO = (decoding.NoVideo, av.error.InvalidDataError, av.error.EOFError)
_NO_ANSWER = (av.error.ExitError, av.error.TimeoutError)
_STREAM_FAULTS = (
    (_NOT_VIDEO, "{} answers, but not with video: give the address of the stream, which its page should show"),
    (av.error.HTTPNotFoundError, "{} has no video there: check the end of the address, which is often /video"),
    (
        (av.error.HTTPUnauthorizedError, av.error.HTTPForbiddenError),
        "{} wants the right name and password: put NAME:PASSWORD@ before its host",
    ),
    (av.error.ConnectionRefusedError, "nothing is listening at {}: check the port, and that the camera's app is on"),
    (_NO_ANSWER, "{} sends no picture: check the address, and that it is on this computer's network"),
    (av.error.ProtocolNotFoundError, "{} is of no known kind: an address begins with http:// or rtsp://"),
)


def is_url(source: str) -> bool:
    return url_of(source) is not None


def is_file(source: str) -> bool:
    return (path := path_of(source)) is not None and path.is_file()


def is_camera(source: str) -> bool:
    """Whether a source can only be meant as a camera's name."""
    return not is_url(source) and not is_file(source)


def camera_named(source: str) -> str:
    """The full name of the camera that a source means, when it is neither an address nor a file."""
    if name := cameras.find_camera(source):
        return name
    if (path := path_of(source)) and path.is_dir():
        raise TablecamError(f"{source} is a folder: name a video in it, or its photos")
    if not path and re.search(r"^[~.]*[/\\]|\.[a-z]\w{1,3}$", source, re.IGNORECASE):
        raise TablecamError(f"there is no file called {shown(source)}")
    others = f"the cameras are {', '.join(names)}" if (names := cameras.list_cameras()) else "no camera is plugged in"
    raise TablecamError(f"there is no camera or file called {shown(source)}; {others}")


def stalled(source: str) -> TablecamError:
    return TablecamError(f"no picture is coming from {shown(source)}: check its cable or its network")


def frames(source: str) -> Generator[Frame, None, None]:
    """Upright frames with square pixels, about ten a second.

    A file's come as fast as they decode, have its own times, and end. Any other source ends in an error.
    """
    path, url = path_of(source), url_of(source)
    recorded = path is not None and path.is_file()
    if path and recorded:
        pictures = _of_file(path, source)
    else:
        pictures = _of_stream(url, source) if url else cameras.camera_frames(camera_named(source))
    with closing(pictures):
        for pixels, time_s in pictures:
            yield Photo(pixels), time_s
    if not recorded:
        raise stalled(source)


def _of_file(path: Path, source: str) -> _Pictures:
    try:
        yield from decoding.file_frames(path)
    except PermissionError as error:
        raise TablecamError(f"cannot open the file {source}: {error.strerror}") from error
    except (decoding.NoVideo, av.FFmpegError) as error:
        raise TablecamError(f"the file {source} is not a video, or is cut short or damaged") from error


def _of_stream(url: str, source: str) -> _Pictures:
    """Ends when a stream that has given frames does. No error carries its cause, which quotes the URL whole."""
    given = False
    try:
        with closing(decoding.stream_frames(url)) as pictures:
            for picture in pictures:
                given = True
                yield picture
        return
    except (decoding.NoVideo, av.FFmpegError) as error:
        fault = type(error)
    if given:
        return
    if not issubclass(fault, _NO_ANSWER) and (beyond := video_page(url)):
        yield from _of_stream(beyond, source)
        return
    # FFmpeg has one error for an unknown host, a broken connection and a page of no stated length.
    otherwise = "{} gives no video: check the address, and that it is on this computer's network"
    message = next((message for kinds, message in _STREAM_FAULTS if issubclass(fault, kinds)), otherwise)
    raise TablecamError(message.format(f"the camera at {shown(source)}"))
