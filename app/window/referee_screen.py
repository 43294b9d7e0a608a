"""The window's one screen: a table, and the ruling on it."""

import logging
import os
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from kivy.app import App
from kivy.clock import mainthread
from kivy.core.window import Window
from kivy.lang import Builder
from kivy.properties import ObjectProperty
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.widget import Widget

from app.sources import SAMPLE, open_source
from app.window import report
from app.window.photo_chooser import PhotoChooser
from calibration.table_size import TableSize
from tablecam.drawing.backdrop import Backdrop
from tablecam.errors import TablecamError
from tablecam.overlay import overlay
from tablecam.pieces import Point
from tablecam.rules.camps import find_camps
from tablecam.rules.polls import take_poll

log = logging.getLogger(__name__)

Builder.load_file(str(Path(__file__).with_name("theme.kv")))


class RefereeScreen(BoxLayout):
    """Photos are read on a worker thread, and only the latest request is shown."""

    backdrop = ObjectProperty(None, allownone=True)

    def __init__(self, **properties: Any) -> None:
        super().__init__(**properties)
        self.file = SAMPLE
        self.corners: list[Point] | None = None
        self.pending: Future[Backdrop] | None = None
        self._worker = ThreadPoolExecutor(1)

    def open(self, file: str, corners: list[Point] | None = None) -> None:
        self.file, self.corners, self.backdrop, self.pending = file, corners, None, None
        self.ids.view.show(None)
        typed = self.ids.table_size.text.strip()
        try:
            table = TableSize.parse(typed) if typed else None
        except ValueError as error:
            self._refuse(error)
            return
        self._tell([report.Heading(text="Reading the table..."), report.Aside(text=Path(file).name)])
        self.pending = self._worker.submit(lambda: Backdrop.of(open_source(file, table, corners)))
        self.pending.add_done_callback(self._opened)

    @mainthread
    def _opened(self, job: Future[Backdrop]) -> None:
        if job is not self.pending:
            return
        self.pending = None
        if error := job.exception():
            if not isinstance(error, TablecamError):
                log.error("Reading %s failed", self.file, exc_info=error)
            self._refuse(error)
        else:
            self.backdrop = job.result()
            self.ids.view.show(self.backdrop)
            self.show_camps()

    def _refuse(self, error: BaseException) -> None:
        reason = str(error)
        self._tell(
            [
                report.Heading(text=f"Cannot read {Path(self.file).name}"),
                report.Caution(text=f"{reason[:1].upper()}{reason[1:]}."),
            ]
        )

    def _tell(self, widgets: Iterable[Widget]) -> None:
        self.ids.report.clear_widgets()
        for widget in widgets:
            self.ids.report.add_widget(widget)
        self.ids.scroll.scroll_y = 1

    def show_camps(self) -> None:
        reading = self.backdrop.reading
        camps = find_camps(reading)
        self.ids.view.draw(overlay(reading, camps))
        self._tell(report.of_table(Path(self.file).name, reading, camps))

    def poll(self, pyramid: str) -> None:
        reading = self.backdrop.reading
        poll = take_poll(reading, pyramid)
        self.ids.view.draw(overlay(reading, poll))
        self._tell(report.of_poll(reading, poll))

    def choose(self) -> None:
        chooser = PhotoChooser(folder=str(Path.cwd() if self.file == SAMPLE else Path(self.file).resolve().parent))
        chooser.bind(on_chosen=lambda _, file: self.open(file))
        chooser.open(animation=False)


class TablecamApp(App):
    title = "tablecam"

    def __init__(self, file: str, table: TableSize | None, corners: list[Point] | None) -> None:
        super().__init__()
        self._request = file, table, corners

    def build(self) -> RefereeScreen:
        screen, (file, table, corners) = RefereeScreen(), self._request
        screen.ids.table_size.text = f"{table.width_in:g}x{table.depth_in:g}" if table else ""
        screen.open(file, corners)
        Window.bind(on_drop_file=lambda _, dropped, *__: screen.open(os.fsdecode(dropped)))
        return screen

    def open_settings(self, *_: Any) -> None:
        """F1 would open Kivy's own settings."""
