"""Holds the screen that is showing and the sheets over it, and gives them keys, workers and a way to fail."""

import logging
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from kivy.base import ExceptionHandler, ExceptionManager
from kivy.clock import Clock, mainthread
from kivy.core.window import Window
from kivy.metrics import Metrics
from kivy.uix.widget import Widget

from tablecam.errors import Refusal, TablecamError
from tablecam.flow.rulings import rulings
from tablecam.grammar import sentence
from tablecam.record.store import Store
from tablecam_app.window.camera_feed import CameraFeed
from tablecam_app.window.kit import theme
from tablecam_app.window.kit.controls import Action, Button
from tablecam_app.window.kit.keys import key_name, press_key
from tablecam_app.window.kit.page import Dialog, Page, Parts
from tablecam_app.window.kit.parts import Aside, Row, Words
from tablecam_app.window.preferences import Preferences

log = logging.getLogger(__name__)

LOG_NAME = "tablecam.log"
_SMALLEST_DP = (600, 1000)
_USUAL_SHORT_SIDE_DP = 800
Result = TypeVar("Result")
AnyDialog = TypeVar("AnyDialog", bound=Dialog)


class _ErrorHandler(ExceptionHandler):
    def __init__(self, shell: "Shell") -> None:
        super().__init__()
        self._shell = shell

    def handle_exception(self, exception: BaseException) -> int:
        if not isinstance(exception, Exception):
            return ExceptionManager.RAISE
        self._shell.explain(exception)
        return ExceptionManager.PASS


class Shell(Widget):
    """`home` makes the first screen. Anything that is raised on the screen's thread ends up in `explain`."""

    def __init__(self, home: Callable[["Shell"], Page]) -> None:
        super().__init__(size=Window.size)
        self.store, self.feed, self._home = Store(), CameraFeed(), home
        self.preferences, self.address = Preferences(), ""
        """`address` is a camera's whole URL, for this run only."""
        self.on_go: list[Action] = []
        """Called after each change of screen."""
        self.on_end: list[Action] = []
        self.screen: Page = Page()
        self.sheets: list[Dialog] = []
        self.jobs: set[Future[Any]] = set()
        self._worker, self._errors = ThreadPoolExecutor(2), _ErrorHandler(self)
        self._density, self._rescale = Metrics.density, Clock.create_trigger(self._resized, 0.05)
        Window.clearcolor = theme.rgba(theme.BACK)
        Window.bind(on_key_down=self._key, on_drop_file=self._dropped, size=self._rescale)
        ExceptionManager.add_handler(self._errors)

    def begin(self, first: Callable[["Shell"], Page] | None = None) -> None:
        self._resized()
        try:
            self.preferences = self.store.setting("preferences", Preferences) or self.preferences
            self.go((first or self._home)(self))
        except TablecamError as error:
            self.go_home()
            self.explain(error)

    def end(self) -> None:
        self.screen.leave()
        for listener in list(self.on_end):
            listener()
        self.feed.close()
        self._worker.shutdown(cancel_futures=True)
        self.jobs.clear()
        Window.unbind(on_key_down=self._key, on_drop_file=self._dropped, size=self._rescale)
        ExceptionManager.remove_handler(self._errors)
        Metrics.density = self._density

    def _resized(self, *_: Any) -> None:
        """Type grows with a large window, and shrinks only where the layout would not fit."""
        self.size, (short, long) = Window.size, sorted(Window.size)
        if self.top_screen.is_typing:
            self.top_screen.arrange()  # A touch keyboard has taken some room, and building again would dismiss it.
            return
        wanted = max(self._density, short / _USUAL_SHORT_SIDE_DP)
        Metrics.density = max(min(wanted, short / _SMALLEST_DP[0], long / _SMALLEST_DP[1]), 0.75)
        for screen in (self.screen, *self.sheets):
            screen.refresh()

    @property
    def top_screen(self) -> Page:
        return self.sheets[-1] if self.sheets else self.screen

    def go(self, screen: Page) -> None:
        self.screen.leave()
        Window.release_all_keyboards()
        self.clear_widgets()
        self.screen, self.sheets = screen, []
        self.add_widget(screen)
        Window.allow_screensaver = not screen.keeps_awake
        self.feed.listener = None
        screen.enter()
        for listener in list(self.on_go):
            listener()

    def go_home(self) -> None:
        self.feed.close()
        self.go(self._home(self))

    def open(self, sheet: AnyDialog) -> AnyDialog:
        self.sheets.append(sheet)
        self.add_widget(sheet)
        sheet.refresh()
        return sheet

    def close(self, sheet: Page) -> None:
        if sheet in self.sheets:
            Window.release_all_keyboards()
            self.sheets.remove(sheet)
            self.remove_widget(sheet)

    def ask(self, title: str, words: str, answer: str, then: Action) -> None:
        """Do something that is hard to take back, if the player is sure."""

        def parts() -> Parts:
            yield Words(words)
            yield Row(Button("Cancel", sheet.back), Button(answer, sheet.closing(then), primary=True))

        self.open(sheet := Dialog(self.close, title, parts))

    def prefer(self, **changes: Any) -> None:
        """Change preferences. They hold for this run even if they cannot be stored."""
        self.preferences = self.preferences.model_copy(update=changes)
        self.store.keep_setting("preferences", self.preferences)

    def later(self, work: Callable[[], Result], then: Callable[[Result], object] | None = None) -> None:
        """Do slow work off the screen's thread. Its result is dropped if the player has moved to another screen."""
        screen, job = self.screen, self._worker.submit(work)

        @mainthread
        def done(_: object) -> None:
            if job in self.jobs:
                self.jobs.remove(job)
                result = job.result()
                if then and self.screen is screen:
                    then(result)

        self.jobs.add(job)
        job.add_done_callback(done)

    def show_ruling(self, number: int) -> None:
        title, paragraphs = rulings()[number]
        self.open(Dialog(self.close, f"Ruling {number}: {title}", lambda: map(Words, paragraphs)))

    def ruling_link(self, number: int) -> Button:
        return Button(f"Ruling {number}: {rulings()[number][0]}", partial(self.show_ruling, number), "gavel")

    def explain(self, error: Exception) -> None:
        """Say what went wrong. The screen is built again from the record, which holds only what was completed."""
        title, words = "That did not work", [sentence(error)]
        if isinstance(error, Refusal):
            title, words = "The rules say no", [sentence(error.reason)]
        elif not isinstance(error, TablecamError):
            log.error("Unexpected error", exc_info=error)
            title = "Something went wrong"
            words = [
                "Every move so far is saved, and the game goes on from its record.",
                f"{type(error).__name__}. The details are in {self.store.path.with_name(LOG_NAME)}.",
            ]

        def parts() -> Parts:
            yield from (kind(text) for kind, text in zip((Words, Aside), words, strict=False))
            if isinstance(error, Refusal):
                yield self.ruling_link(error.ruling)
            yield Button("OK", sheet.back, primary=True)

        try:
            self.screen.recover()
        except Exception:
            log.exception("The screen could not be built again")
            self.go_home()
        if self.top_screen.title != title:
            self.open(sheet := Dialog(self.close, title, parts))

    def _dropped(self, _: Any, file: bytes, *__: Any) -> None:
        self.screen.on_file(os.fsdecode(file))

    def _key(self, _: Any, code: int, __: int, ___: str | None, modifiers: list[str]) -> bool:
        if self.top_screen.is_typing:
            return False
        if (key := key_name(code)) == "f11":
            self.toggle_full_screen()
        else:
            press_key(self.top_screen, key, "shift" in modifiers)
        return True

    def toggle_full_screen(self) -> None:
        Window.fullscreen = False if Window.fullscreen else "auto"
