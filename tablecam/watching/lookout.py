"""Runs a source and a watcher in the background."""

import atexit
import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from os import PathLike

from tablecam.errors import TablecamError
from tablecam.game.telling import sentence
from tablecam.vision.photo import Photo
from tablecam.watching import sources
from tablecam.watching.sight import MESSAGES, Sight, View
from tablecam.watching.watcher import Watcher

PREVIEW_GAP_S = 0.18
RETRY_S = 1.0
_POLL_S = 0.1
_FAREWELL_S = 0.3

log = logging.getLogger(__name__)


class Lookout:
    """One thread drains the source, keeping only its latest frame. Another runs the watcher and calls `on_sight`.

    `on_sight` hears of every change of view or reading, and of a few frames a second besides.
    """

    def __init__(self, source: str | None, watcher: Watcher, on_sight: Callable[[Sight], None]) -> None:
        self._source, self._watcher, self._on_sight = source, watcher, on_sight
        self._latest: deque[sources.Frame] = deque(maxlen=1)
        self._errands: deque[Callable[[], Sight | None]] = deque()
        self._wake, self._stopping = threading.Event(), threading.Event()
        self._threads: list[threading.Thread] = []
        self._trouble: str | None = None
        self._heard_s = self._told_s = time.monotonic()
        self._told = Sight(View.NO_SIGNAL, MESSAGES[View.NO_SIGNAL])

    def start(self) -> None:
        self._heard_s = time.monotonic()
        jobs: list[Callable[[], None]] = [self._watch]
        jobs += [] if self._source is None else [partial(self._drain, self._source)]
        self._threads = [threading.Thread(target=job, name="lookout", daemon=True) for job in jobs]
        for thread in self._threads:
            thread.start()
        atexit.register(self.stop)

    def stop(self) -> None:
        """Stop for good. A thread that is stuck on a stalled source is left to time out."""
        atexit.unregister(self.stop)
        self._stopping.set()
        self._wake.set()
        deadline_s = time.monotonic() + _FAREWELL_S
        for thread in self._threads:
            if thread is not threading.current_thread():
                thread.join(max(deadline_s - time.monotonic(), 0))

    def offer(self, path: str | PathLike[str]) -> None:
        """Read a hand-held photo. One sight always answers it."""
        self._errands.append(lambda: self._watcher.see_photo(Photo.open(path)))
        self._wake.set()

    def tell(self, call: Callable[[Watcher], object]) -> None:
        """Make a call on the watcher's own thread. If that alters the reading, a sight follows."""

        def errand() -> Sight | None:
            before = self._watcher.reading
            call(self._watcher)
            if (reading := self._watcher.reading) == before:
                return None
            return replace(self._told, reading=reading, hidden=self._watcher.hidden, changed=False)

        self._errands.append(errand)
        self._wake.set()

    def _drain(self, source: str) -> None:
        while not self._stopping.is_set():
            try:
                self._play(source)
            except TablecamError as error:
                self._trouble = sentence(error)
            except Exception as error:
                # Only its kind: a library's message may quote the URL.
                log.error("Reading %s failed with %s", sources.shown(source), type(error).__name__)
                self._trouble = sentence(sources.stalled(source))
            self._wake.set()
            if sources.is_file(source):
                return
            self._stopping.wait(RETRY_S)

    def _play(self, source: str) -> None:
        recorded, started_s = sources.is_file(source), time.monotonic()
        with closing(sources.frames(source)) as frames:
            for photo, time_s in frames:
                if self._stopping.wait(max(started_s + time_s - time.monotonic(), 0) if recorded else 0):
                    return
                self._heard_s, self._trouble = time.monotonic(), None
                self._latest.append((photo, time_s))
                self._wake.set()
        self._trouble = "The video has ended."

    def _watch(self) -> None:
        while not self._stopping.is_set():
            self._wake.wait(_POLL_S)
            self._wake.clear()
            while self._errands and not self._stopping.is_set():
                self._report(self._errands.popleft(), always=True)
            self._report(self._next_sight)

    def _next_sight(self) -> Sight | None:
        if self._latest:
            return self._watcher.see(*self._latest.pop())
        if self._source is None:
            return None
        trouble = self._trouble
        if trouble is None and time.monotonic() - self._heard_s > sources.STALLED_S:
            trouble = sentence(sources.stalled(self._source))
        if trouble is None or trouble == self._told.message:
            return None
        log.warning("%s", trouble)
        return self._blind(View.NO_SIGNAL, trouble)

    def _blind(self, view: View, message: str) -> Sight:
        return replace(self._told, view=view, message=message, changed=False, glimpsed=())

    def _report(self, look: Callable[[], Sight | None], always: bool = False) -> None:
        try:
            sight = look()
        except TablecamError as error:
            log.warning("%s", error)
            sight = self._blind(View.NO_TABLE, sentence(error))
        except Exception:
            if always or self._told.view is not View.FAULT:
                log.exception("The watcher failed")
            sight = self._blind(View.FAULT, MESSAGES[View.FAULT])
        if sight is None or self._stopping.is_set():
            return
        news = sight.changed or (sight.message, sight.hidden) != (self._told.message, self._told.hidden)
        if always or news or time.monotonic() - self._told_s >= PREVIEW_GAP_S:
            self._told, self._told_s = sight, time.monotonic()
            try:
                self._on_sight(sight)
            except Exception:
                log.exception("A sight could not be delivered")
