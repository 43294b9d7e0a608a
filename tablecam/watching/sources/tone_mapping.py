"""Turns HDR video, which iPhones record unless told not to, into the colours of ordinary video."""

from fractions import Fraction
from functools import lru_cache

import av
import av.filter
from av.video.reformatter import ColorTrc

_HDR_CURVES = (ColorTrc.ARIB_STD_B67, ColorTrc.SMPTE2084)
"""HLG and PQ."""
# The default intent clips all that is brighter than paper, which would pass for glare.
_TO_ORDINARY = "out_transfer=bt709:out_primaries=bt709:intent=perceptual"


def _graph(width: int, height: int, pixel_format: str) -> av.filter.Graph:
    graph = av.filter.Graph()
    source = graph.add_buffer(None, width, height, av.VideoFormat(pixel_format), time_base=Fraction(1))
    filters = graph.add("scale", _TO_ORDINARY), graph.add("format", "rgb24"), graph.add("buffersink")
    graph.link_nodes(source, *filters).configure()
    return graph


class ToneMapper:
    """For one video. FFmpeg takes seconds to set up, so that is done again only when its frames change size."""

    def __init__(self) -> None:
        self._graph_for = lru_cache(maxsize=1)(_graph)

    def __call__(self, frame: av.VideoFrame) -> av.VideoFrame:
        if frame.color_trc not in _HDR_CURVES:
            return frame
        graph = self._graph_for(frame.width, frame.height, frame.format.name)
        graph.vpush(frame)
        return graph.vpull()
