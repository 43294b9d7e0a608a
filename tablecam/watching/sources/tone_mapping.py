"""Turns HDR video, which iPhones record unless told not to, into the colours of ordinary video."""

from fractions import Fraction

import av
import av.filter
from av.video.reformatter import ColorTrc

_HDR_CURVES = (ColorTrc.ARIB_STD_B67, ColorTrc.SMPTE2084)
"""HLG and PQ."""
# The default intent clips all that is brighter than paper, which would pass for glare.
_TO_ORDINARY = "out_transfer=bt709:out_primaries=bt709:intent=perceptual"


class ToneMapper:
    """For one video. FFmpeg takes seconds to set up, so that is done once for each size of frame."""

    def __init__(self) -> None:
        self._graph, self._takes = av.filter.Graph(), (0, 0, "")

    def __call__(self, frame: av.VideoFrame) -> av.VideoFrame:
        if frame.color_trc not in _HDR_CURVES:
            return frame
        if self._takes != (takes := (frame.width, frame.height, frame.format.name)):
            self._graph, self._takes = (graph := av.filter.Graph()), takes
            source = graph.add_buffer(None, frame.width, frame.height, frame.format, time_base=Fraction(1))
            filters = graph.add("scale", _TO_ORDINARY), graph.add("format", "rgb24"), graph.add("buffersink")
            graph.link_nodes(source, *filters).configure()
        self._graph.vpush(frame)
        return self._graph.vpull()
