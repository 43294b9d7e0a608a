"""Where Just measure's reading comes from: a file, or the camera's feed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tablecam.grammar import sentence
from tablecam.landscape import Change
from tablecam.measuring.overview import corrected
from tablecam.pieces import Point
from tablecam.reading import Reading
from tablecam.vision.scanning import Scan
from tablecam_app.sources import open_source, reading_of
from tablecam_app.window.board.picture import Picture
from tablecam_app.window.shell import Shell
from tablecam_calibration.table_size import TableSize


class FileSource:
    """A photo or a saved reading. `changed` hears of each new `reading` or `fault`."""

    def __init__(self, shell: Shell, changed: Callable[[], object], file: str, corners: list[Point] | None) -> None:
        self._shell, self._changed, self.file, self._corners = shell, changed, file, corners
        self.name = Path(file).name.encode(errors="replace").decode()
        self.reading: Reading | None = None
        self.picture: Picture | None = None
        self.scan: Scan | None = None
        self._size: TableSize | None = None
        self.fault = ""

    def read(self, size: TableSize | None) -> None:
        self._shell.feed.close()
        self.reading, self.fault, self._size = None, "", size
        self._shell.later(partial(self._open, size), partial(self._opened, size))

    def _open(self, size: TableSize | None) -> tuple[Scan | Reading, Picture | None] | str:
        """What the file holds, with its picture, or why it cannot be read."""
        try:
            source = open_source(self.file, size, self._corners)
        except ValueError as error:
            return sentence(error)
        return source, Picture.of(source.photo.pixels, source.camera) if isinstance(source, Scan) else None

    def _opened(self, size: TableSize | None, found: tuple[Scan | Reading, Picture | None] | str) -> None:
        if size != self._size:
            return
        if isinstance(found, str):
            self.fault = found
        else:
            source, self.picture = found
            self.reading, self.scan = reading_of(source), source if isinstance(source, Scan) else None
        self._changed()

    def correct(self, change: Change) -> None:
        assert self.reading
        self.reading = corrected(self.reading, change)
        self._changed()


class FeedSource:
    """The feed that is open already."""

    name, fault, scan = "The camera", "", None

    def __init__(self, shell: Shell) -> None:
        self._feed = shell.feed

    @property
    def reading(self) -> Reading | None:
        return self._feed.sight.reading if self._feed.sight else None

    @property
    def picture(self) -> Picture | None:
        return self._feed.picture

    def read(self, size: TableSize | None) -> None:
        self._feed.reopen(size)

    def correct(self, change: Change) -> None:
        self._feed.tell(lambda watcher: watcher.correct(change))
