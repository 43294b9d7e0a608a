"""A step of a small network is a thousand short kernels, which Python starts far more slowly than a GPU runs them."""

from collections.abc import Callable

import torch

from training.learn.batches import Batch

_WARM_UP_CALLS = 3


class Graphed:
    """A step that is soon recorded as a CUDA graph, and from then on replayed.

    Its batches must all have one shape, and it must neither read a value back nor copy one to the GPU.
    """

    def __init__(self, step: Callable[[Batch], None]) -> None:
        self._step, self._calls = step, 0
        self._inputs: Batch = []
        self._graph, self._stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()

    def __call__(self, batch: Batch) -> None:
        self._calls += 1
        if self._calls <= _WARM_UP_CALLS:
            torch.cuda.synchronize()
            with torch.cuda.stream(self._stream):
                self._step(batch)
            torch.cuda.synchronize()
            return
        if self._calls == _WARM_UP_CALLS + 1:
            self._inputs = [part.clone() for part in batch]
            # The loader's own thread goes on pinning memory meanwhile.
            with torch.cuda.graph(self._graph, stream=self._stream, capture_error_mode="thread_local"):
                self._step(self._inputs)
        for recorded, part in zip(self._inputs, batch, strict=True):
            recorded.copy_(part)
        self._graph.replay()
