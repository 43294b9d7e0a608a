"""Runs a watcher in the background, on a source's frames and on those that phones send."""

import atexit
import logging
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from dataclasses import replace
from functools import partial
from os import PathLike

from tablecam.errors import TablecamError
from tablecam.grammar import sentence
from tablecam.vision.photo import Photo
from tablecam.watching import sources
from tablecam.watching.inbox import Inbox, Job
from tablecam.watching.sight import MESSAGES, Sight, View
from tablecam.watching.sources import camera_permission, timing
from tablecam.watching.watcher import HOST, Watcher

PREVIEW_GAP_S = 0.18
RETRY_S = 1.0
PHONE_STOPPED = "The phone's camera has stopped. Start it again, or take a photo."
_POLL_S = 0.1
_STOP_S = 0.3
_EXIT_S = 15.0

log = logging.getLogger(__name__)


class _Worker(threading.Thread):
    def __init__(self, work: Callable[[], None], stopping: threading.Event, awaited_at_exit: bool) -> None:
        super().__init__(target=work, name="lookout", daemon=True)
        self.stopping, self.awaited_at_exit = stopping, awaited_at_exit


@atexit.register
def _let_workers_finish() -> None:
    """Python kills a thread that outlives it, and one that is killed inside C++ code aborts the process."""
    workers = [thread for thread in threading.enumerate() if isinstance(thread, _Worker)]
    for worker in workers:
        worker.stopping.set()
    for worker in workers:
        worker.join(_EXIT_S if worker.awaited_at_exit else _STOP_S)


class Lookout:
    """One thread drains the source. Another runs the watcher on each camera's latest frame, and calls `on_sight`.

    `on_sight` hears of every change of view or reading, and of a few frames a second besides. Any thread may call the
    methods, but on macOS only a `start` on the main thread can ask for the use of a camera.
    """

    def __init__(self, source: str | None, watcher: Watcher, on_sight: Callable[[Sight], None]) -> None:
        self._source, self._watcher, self._on_sight = source, watcher, on_sight
        self._inbox, self._stopping = Inbox(), threading.Event()
        self._threads: list[_Worker] = []
        self._trouble: str | None = None
        self._started_s = self._told_s = time.monotonic()
        self._source_due_s = self._started_s + timing.OPENING_S
        self._phone_due_s = -math.inf
        self._told = Sight(View.NO_SIGNAL, MESSAGES[View.NO_SIGNAL])

    def start(self) -> None:
        self._threads = [_Worker(self._watch, self._stopping, awaited_at_exit=True)]
        if self._source is not None:
            if sources.is_camera(self._source):
                camera_permission.ask()
            # A stream may keep its reader waiting for seconds, but in FFmpeg, which is C.
            drain = partial(self._drain, self._source)
            self._threads.append(_Worker(drain, self._stopping, awaited_at_exit=not sources.is_url(self._source)))
        self._source_due_s = time.monotonic() + timing.OPENING_S
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        """Stop for good, and cancel what is waiting. A thread that is stuck on a stalled source is left to time out."""
        self._stopping.set()
        self._inbox.close()
        deadline_s = time.monotonic() + _STOP_S
        for thread in self._threads:
            if thread is not threading.current_thread():
                thread.join(max(deadline_s - time.monotonic(), 0))

    def push(self, photo: Photo, camera: str, held: bool = False) -> Future[Sight]:
        """Take a live frame from another camera. Its future is cancelled if that camera sends a newer one first.

        One that is `held` in the hand is read as a photo, but only its sender hears if it misses the table.
        """
        see = self._watcher.see_photo if held else self._watcher.see
        return self._inbox.put_frame(camera, partial(see, photo, self._now_s(), camera=camera))

    def offer(self, photo: Photo | bytes | str | PathLike[str], camera: str = HOST) -> Future[Sight]:
        """Read a hand-held photo, or a file's bytes or path. One sight always answers it, if only to say why not."""

        def look() -> Sight:
            opened = photo if isinstance(photo, Photo) else Photo.open(photo)
            return self._watcher.see_photo(opened, self._now_s(), camera)

        return self._inbox.put_errand(look)

    def forget(self, camera: str) -> None:
        """Let go of a camera that has left."""
        self._inbox.drop_frame(camera)
        self.tell(lambda watcher: watcher.forget(camera))

    def tell(self, call: Callable[[Watcher], object]) -> None:
        """Make a call on the watcher's own thread. If that alters the reading, a sight follows."""

        def look() -> Sight | None:
            before = self._watcher.reading
            call(self._watcher)
            if (reading := self._watcher.reading) == before:
                return None
            return replace(self._told, reading=reading, hidden=self._watcher.hidden, changed=False)

        self._inbox.put_errand(look)

    def _now_s(self) -> float:
        return time.monotonic() - self._started_s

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
            if sources.is_file(source):
                return
            self._stopping.wait(RETRY_S)

    def _play(self, source: str) -> None:
        recorded, opened_s = sources.is_file(source), self._now_s()
        with closing(sources.frames(source)) as frames:
            for photo, time_in_source_s in frames:
                time_s = opened_s + time_in_source_s if recorded else self._now_s()
                if self._stopping.wait(max(time_s - self._now_s(), 0)):
                    return
                self._source_due_s, self._trouble = time.monotonic() + timing.STALLED_S, None
                self._inbox.put_frame(None, partial(self._watcher.see, photo, time_s))
        self._trouble = "The video has ended."

    def _watch(self) -> None:
        while not self._stopping.is_set():
            job = self._inbox.take(_POLL_S)
            if job is None:
                self._report(None if self._stopping.is_set() else self._silence())
            elif job.answer.set_running_or_notify_cancel():
                sight = self._look(job)
                if sight and not (job.is_errand or sight.by_hand) and sight.camera_id != HOST:
                    self._phone_due_s = time.monotonic() + timing.STALLED_S
                if sight and (job.is_errand or self._is_followed(sight)):
                    self._report(sight, always=job.is_errand or sight.by_hand)
                job.answer.set_result(sight or self._told)

    def _is_followed(self, sight: Sight) -> bool:
        """Screens stay with one camera, until it falls silent, or another has news or the table that it has lost."""
        told = self._told
        if sight.by_hand and not sight.camera:
            return False
        is_better = sight.camera is not None and (told.camera is None or told.by_hand)
        is_silent = told.view is View.NO_SIGNAL or time.monotonic() - self._told_s > timing.STALLED_S
        return sight.camera_id == told.camera_id or sight.changed or is_better or is_silent

    def _silence(self) -> Sight | None:
        """Why no frames are coming, if that is news."""
        if time.monotonic() < self._phone_due_s:
            return None
        was_filming, self._phone_due_s = math.isfinite(self._phone_due_s), -math.inf
        trouble = self._trouble
        if self._source is None:
            trouble = PHONE_STOPPED if was_filming and not self._told.by_hand else None
        elif trouble is None and time.monotonic() > self._source_due_s:
            trouble = sentence(sources.stalled(self._source))
        if trouble is None or trouble == self._told.message:
            return None
        log.warning("%s", trouble)
        return self._blind(View.NO_SIGNAL, trouble)

    def _blind(self, view: View, message: str) -> Sight:
        return replace(self._told, view=view, message=message, changed=False, glimpsed=())

    def _look(self, job: Job) -> Sight | None:
        try:
            return job.look()
        except TablecamError as error:
            log.warning("%s", error)
            return self._blind(View.NO_TABLE, sentence(error))
        except Exception:
            if job.is_errand or self._told.view is not View.FAULT:
                log.exception("The watcher failed")
            return self._blind(View.FAULT, MESSAGES[View.FAULT])

    def _report(self, sight: Sight | None, always: bool = False) -> None:
        if sight is None or self._stopping.is_set():
            return
        news = sight.changed or (sight.message, sight.hidden) != (self._told.message, self._told.hidden)
        if always or news or time.monotonic() - self._told_s >= PREVIEW_GAP_S:
            self._told, self._told_s = sight, time.monotonic()
            try:
                self._on_sight(sight)
            except Exception:
                log.exception("A sight could not be delivered")
