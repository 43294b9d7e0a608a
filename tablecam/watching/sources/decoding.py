"""Frames of a video file or a stream, through PyAV: upright RGB with square pixels, about ten a second."""

import math
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from tablecam.errors import TablecamError
from tablecam.watching.sources import timing
from tablecam.watching.sources.tone_mapping import ToneMapper

MOST_PIXELS = 8192 * 4320
_PIXELS_PER_S_OF_A_THREAD, _MOST_THREADS = 1920 * 1080 * 12, 8
"""One thread decodes this much of a file while the watcher works through a second of it. More would hold that up."""
_TimedPixels = tuple[NDArray[np.uint8], float]
# FFmpeg will play a text file, as pictures of its pages.
_TEXT_CODECS = ("ansi", "bintext", "xbin", "idf")
# A whole file may end this much sooner than it declares.
_DURATION_SLACK_S = 0.5
_STREAM_OPTIONS = {
    # The frame rate is not needed, and measuring it holds the first frame back by 20 more.
    "fpsprobesize": "0",
    "analyzeduration": "100000",
}
# Packets lost over UDP smear the picture.
_RTSP_OPTIONS = _STREAM_OPTIONS | {"rtsp_flags": "prefer_tcp"}


class NoVideo(TablecamError):
    """What was opened holds no video that can be decoded."""


class _Decoder:
    """Turns the packets of a container's video into pictures. After damage, it gives none until the next key frame."""

    def __init__(self, container: InputContainer, thread_type: str) -> None:
        stream = container.streams.best("video")
        if not isinstance(stream, av.VideoStream) or not stream.codec_context or stream.name in _TEXT_CODECS:
            raise NoVideo("it holds no video")
        self.stream, self.codec = stream, stream.codec_context
        if self.codec.width * self.codec.height > MOST_PIXELS:
            raise TablecamError(f"the video is {self.codec.width} x {self.codec.height}: the limit is 8192 x 4320")
        self.codec.thread_type = thread_type
        self.codec.options["max_pixels"] = str(2 * MOST_PIXELS)  # The decoder counts its own margins too.
        self.ever_damaged = self._damaged = False
        self._reformatter, self._tone_mapped = VideoReformatter(), ToneMapper()
        self._first_coded_shape = self.codec.sample_aspect_ratio

    def decode(self, packet: "av.Packet[Any]", wanted: bool) -> Iterator[av.VideoFrame]:
        """The frames that this packet completes. One that is not wanted is decoded only if others depend on it."""
        if packet.size and not wanted and self.codec.codec.intra_only:
            return
        self.codec.skip_frame = "DEFAULT" if wanted else "NONREF"
        try:
            frames = self.codec.decode(packet)
        except av.FFmpegError:
            frames, self._damaged, self.ever_damaged = [], True, True
        for frame in frames:
            self._damaged = frame.is_corrupt or (self._damaged and not frame.key_frame)
            self.ever_damaged |= self._damaged
            if not self._damaged:
                yield frame

    def pixels(self, frame: av.VideoFrame) -> NDArray[np.uint8]:
        """(rows, columns, 3). Oblong pixels are made square by stretching the picture, which loses no detail."""
        # A container's declared shape overrules the codec's, until the codec declares a new one in mid-stream.
        coded_shape = self.codec.sample_aspect_ratio
        shape = self.stream.sample_aspect_ratio if coded_shape == self._first_coded_shape else coded_shape
        width_to_height = float(shape) if shape and 1 / 4 <= float(shape) <= 4 else 1.0
        width, height = frame.width * max(width_to_height, 1), frame.height / min(width_to_height, 1)
        rgb = self._reformatter.reformat(
            self._tone_mapped(frame), round(width), round(height), "rgb24", interpolation="BICUBIC", threads=1
        )
        return np.ascontiguousarray(np.rot90(rgb.to_ndarray(), round(frame.rotation / 90)), np.uint8)


def stream_frames(url: str) -> Generator[_TimedPixels, None, None]:
    """Frames with the times at which they came, until the stream ends. PyAV's errors, which quote the URL, pass on."""
    options = _RTSP_OPTIONS if url.startswith("rtsp") else _STREAM_OPTIONS
    with av.open(url, container_options=options, timeout=timing.OPENING_S) as container:
        # Threads that each take a frame would put the picture as many frames behind.
        decoder, pace = _Decoder(container, "SLICE"), timing.Pace()
        for packet in container.demux(decoder.stream):
            for frame in decoder.decode(packet, wanted=pace.is_due(time_s := timing.now_s())):
                if pace.is_due(time_s):
                    yield decoder.pixels(frame), time_s
                    # From now, so that what has piled up behind a slow caller is passed over.
                    pace.take(timing.now_s())


def _span_s(packet: "av.Packet[Any]") -> tuple[float, float] | None:
    """When a packet starts and stops showing, if it says."""
    if packet.pts is None or not packet.duration:
        return None
    tick_s = float(packet.time_base)
    return packet.pts * tick_s, (packet.pts + packet.duration) * tick_s


def _is_wanted(span_s: tuple[float, float] | None, origin_s: float) -> bool:
    """Whether a frame is showing at a whole tenth of a second. Packets come out of order, so a `Pace` cannot say."""
    if span_s is None:
        return True
    start, stop = (math.ceil((time_s - origin_s) / timing.FRAME_GAP_S - 0.01) for time_s in span_s)
    return start < stop


def file_frames(path: Path) -> Generator[_TimedPixels, None, None]:
    """Frames with their times from the file's start. A cut or damaged file gives those that it can, and then raises."""
    # In full, so that a name with a colon in it is not taken for a protocol.
    with av.open(str(path.absolute())) as container:
        decoder, pace = _Decoder(container, "AUTO"), timing.Pace()
        stream = decoder.stream
        origin_s = (stream.start_time or 0) * float(stream.time_base)
        rate = float(stream.guessed_rate or 25)
        threads = math.ceil(decoder.codec.width * decoder.codec.height * rate / _PIXELS_PER_S_OF_A_THREAD)
        decoder.codec.thread_count = min(threads, _MOST_THREADS)
        end_s, time_s, torn, decoded = 0.0, None, False, 0
        for packet in container.demux():
            span_s = _span_s(packet)
            end_s = max(end_s, span_s[1] if span_s else (packet.pts or 0) * float(packet.time_base))
            torn = packet.is_corrupt if packet.size else torn
            if packet.stream is not stream:
                continue
            for frame in decoder.decode(packet, _is_wanted(span_s, origin_s)):
                # A bare stream of frames has no times of its own, only a rate.
                time_s = decoded / rate if frame.time is None else frame.time - origin_s
                decoded += 1
                if pace.is_due(time_s):
                    pace.take(time_s)
                    yield decoder.pixels(frame), time_s
        declared_s = (container.duration or 0) / av.time_base
    if time_s is None:
        raise NoVideo("none of its frames can be decoded")
    if torn or 0 < end_s < declared_s - _DURATION_SLACK_S:
        raise TablecamError(f"the video is cut short: nothing after {time_s:.1f} s could be watched")
    if decoder.ever_damaged:
        raise TablecamError("the video is damaged in places, which could not be watched")
