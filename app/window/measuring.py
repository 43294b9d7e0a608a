"""Just measure: distances and polls on a photo, a saved reading or the camera's view, with no game running."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from app import wording
from app.outputs import cases_folder
from app.sources import open_source, reading_of
from app.window.board.picture import Picture
from app.window.board.table_screen import Drag, TableScreen
from app.window.camera_status import camera_status
from app.window.fixing import additions, fixes
from app.window.kit import theme
from app.window.kit.controls import Button, Field, Tool
from app.window.kit.parts import Aside, Caution, Heading, Row, Title, Words
from app.window.kit.screen import Parts, Sheet
from app.window.options import preferring
from app.window.photo_chooser import PHOTO_ENDINGS, PhotoChooser
from app.window.play.polling import Ballot, needs
from app.window.preferences import PHOTOS
from app.window.setup.source import SourceStep, remembered_source
from calibration.table_size import TableSize
from tablecam import marks
from tablecam.cases import save_case
from tablecam.game.telling import counted, length, sentence
from tablecam.landscape import Bead, Change, Pyramid, error_between
from tablecam.overlay import WHITE, Label, Shape, Stroke, halfway, pale
from tablecam.pieces import POLITICIANS, Point, Point3
from tablecam.reading import Reading
from tablecam.rules.camps import find_camps
from tablecam.rules.polls import Poll, take_poll
from tablecam.rules.triangles import Triangles
from tablecam.validation import checked
from tablecam.vision.scanning import Scan

if TYPE_CHECKING:
    from app.window.shell import Shell

End = Bead | Pyramid | Point
_MOST_LINES = 20


@dataclass(frozen=True)
class _Held:
    """A piece or a bare spot that is being put right."""

    end: End


def _read(file: str, size: str, corners: list[Point] | None) -> tuple[Scan | Reading, Picture | None] | str:
    """What a file holds, with its picture, or why it cannot be read."""
    try:
        source = open_source(file, TableSize.parse(size) if size.strip() else None, corners)
    except ValueError as error:
        return sentence(str(error))
    return source, Picture.of(source.photo.pixels, source.camera) if isinstance(source, Scan) else None


class Measuring(TableScreen):
    """With no `file`, it shows what the eye sees."""

    title = "Just measure"

    def __init__(
        self, shell: Shell, file: str | None, table: TableSize | None = None, corners: list[Point] | None = None
    ) -> None:
        super().__init__(shell)
        self.file, self.corners, self.size_text = (
            file,
            corners,
            f"{table.width_in:g}x{table.depth_in:g}" if table else "",
        )
        self.reading: Reading | None = None
        self.picture: Picture | None = None
        self.shown: Poll | tuple[End, End] | _Held | None = None
        self._ruled: Reading | None = None
        self._source: Scan | Reading | None = None
        self.fault, self.straightened, self._said = "", False, ""

    @property
    def has_camera_view(self) -> bool:
        return bool(self.picture)

    def enter(self) -> None:
        self.shell.eye.listener = self._on_sight
        if self.file:
            self.shell.eye.close()
            self.reading, self.shown, self.fault, request = None, None, "", (self.file, self.size_text, self.corners)
            self.shell.later(partial(_read, *request), partial(self._opened, request))
        self.refresh()

    def _opened(self, request: object, found: tuple[Scan | Reading, Picture | None] | str) -> None:
        if request == (self.file, self.size_text, self.corners):
            if isinstance(found, str):
                self.fault = found
            else:
                self._source, self.picture = found
                self.reading = reading_of(self._source)
            self.refresh(from_top=True)

    def _on_sight(self) -> None:
        if sight := self.shell.eye.sight:
            news, self.picture = (sight.reading, sight.message) != (self.reading, self._said), self.shell.eye.picture
            self.shown, self.reading, self._said = (
                self.shown if sight.reading == self.reading else None,
                sight.reading,
                sight.message,
            )
            (self.refresh if news else self.draw_table)()

    def on_file(self, file: str) -> None:
        self.file, self.corners = file, None
        self.enter()

    def _use_camera(self) -> None:
        shell, before = self.shell, self.file

        def sized(size: TableSize) -> None:
            source = remembered_source(shell)
            if source and source != PHOTOS:
                shell.eye.open(source, size)
            shell.go(Measuring(shell, None if shell.eye.is_open else before, size))

        shell.go(SourceStep(shell, sized, lambda: shell.go(Measuring(shell, before))))

    def on_tap(self, at: complex) -> None:
        pyramid = self.reading and self.piece_at(at, self.reading, self.reading.pyramids)
        self.shown = take_poll(self.reading, pyramid.id) if self.reading and pyramid else None
        self.refresh(from_top=True)

    def on_hold(self, at: complex) -> None:
        if self.reading and self.file:
            self.sets("shown", _Held(self._end(at)))()

    def _amend(self, change: Change) -> None:
        assert self.reading
        with checked("the correction"):
            self.reading, self.shown = Reading(**vars(self.reading.after(change))), None
        self.refresh()

    def _keep_case(self, scan: Scan, corrected: Reading) -> None:
        def kept(path: Path) -> None:
            self.shell.open(
                Sheet(self.shell, "Case kept on this disk", lambda: [Words(str(path), "file-check-outline")])
            )

        self.shell.later(partial(save_case, scan, corrected, cases_folder()), kept)

    def _end(self, at: complex) -> End:
        assert self.reading
        return self.piece_at(at, self.reading, self.reading.pieces, 14) or self.board.on_table(at)

    def drag_from(self, at: complex) -> Drag | None:
        def drag(spot: Point, _: bool) -> None:
            self.shown = (self._end(at), self._end(complex(self.board.on_screen([(*spot, 0)])[0])))
            self.refresh(from_top=True)

        return drag if self.reading else None

    def _top(self, end: End) -> Point3:
        assert self.reading
        return (*end, 0) if isinstance(end, tuple) else self.reading.top(end)

    def _marks(self, reading: Reading) -> Iterator[Shape]:
        yield from (shape for doubt in reading.doubts for shape in marks.query((doubt.x, doubt.y), 0.5))
        if isinstance(self.shown, Poll):
            yield from marks.numbers(reading, self.shown.voters)
        if isinstance(self.shown, _Held):
            yield from marks.query(self._top(self.shown.end)[:2], 0.6)
        if isinstance(self.shown, tuple):
            one, other = map(self._top, self.shown)
            yield Stroke([one, other], marks.GOLD, 1.1)
            yield from (marks.halo(end, marks.GOLD) for end in self.shown if not isinstance(end, tuple))
            yield Label(halfway(one, other), 0.3, length(math.dist(one, other), self.shell.preferences.metric), WHITE)

    def _standing(self, reading: Reading) -> list[Shape]:
        """The pale and the camps, which are ruled on once for each reading."""
        if self._ruled is not reading:
            camps = (shape for colour in POLITICIANS for shape in marks.camps(colour, Triangles.of(reading, colour)))
            self._ruled, self._camps = reading, [pale(reading.table), *camps]
            self._camp_lines = list(wording.camps(find_camps(reading)))
        return self._camps

    def draw_table(self) -> None:
        self.board.opacity = float(bool(self.reading))
        if reading := self.reading:
            poll = self.shown if isinstance(self.shown, Poll) else None
            held = [voter.id for voter in poll.voters if voter.opinion] if poll else []
            lines = marks.poll_lines(reading, reading.pyramid(poll.pyramid), poll.voters, held) if poll else ()
            self.board.show(reading.table, self.picture, self.straightened)
            self.board.lay_pieces(reading)
            self.board.mark(self._standing(reading), lines, self._marks(reading))

    def _distance(self, one: End, other: End) -> Parts:
        metric = self.shell.preferences.metric
        yield Title(length(math.dist(self._top(one), self._top(other)), metric), "ruler", theme.ACCENT)
        names = (
            "a point on the table" if isinstance(end, tuple) else f"the top of {end.id}, a {end.description}"
            for end in (one, other)
        )
        yield Words("From {} to {}.".format(*names))
        if not isinstance(one, tuple) and not isinstance(other, tuple) and (error_in := error_between(one, other)):
            yield Aside(f"Right to within {length(error_in, metric)}, 95 times in 100.")

    def _poll(self, reading: Reading, poll: Poll) -> Parts:
        yield Heading(wording.poll_title(reading, poll))
        yield Words(wording.poll_result(poll))
        yield from map(Caution, wording.poll_close_calls(poll))
        for voter in poll.voters:
            facts = f"{length(voter.distance, self.shell.preferences.metric)}, {needs(voter)}"
            yield Ballot(voter, voter.die, facts, "Opinion" if voter.opinion else "No opinion", None)

    def body(self) -> Parts:
        yield from camera_status(self.shell)
        name, reading = Path(self.file or "The camera").name.encode(errors="replace").decode(), self.reading
        if reading is None:
            yield from (
                (Heading(f"Cannot read {name}"), Caution(self.fault))
                if self.fault
                else [Aside(f"Reading {name}...")] * bool(self.file)
            )
        elif isinstance(self.shown, tuple):
            yield from self._distance(*self.shown)
        elif isinstance(self.shown, _Held):
            end = self.shown.end
            yield from (
                additions(reading, end, POLITICIANS, self._amend)
                if isinstance(end, tuple)
                else [Heading(f"{end.id}, a {end.description}", end.colour), *fixes(end, POLITICIANS, self._amend)]
            )
        elif self.shown:
            yield from self._poll(reading, self.shown)
        else:
            yield Words("Drag between any two pieces or points to measure. Tap a pyramid to poll it.", "gesture-swipe")
            yield from [Aside("Hold a piece or a spot to put a misreading right.")] * bool(self.file)
            if isinstance(self._source, Scan) and reading is not self._source.reading:
                yield Button(
                    "Keep as a case",
                    partial(self._keep_case, self._source, reading),
                    "content-save-outline",
                    detail="The photo and your corrections, for measuring accuracy.",
                )
            yield Aside(f"{name}, {wording.table_size(reading)}")
            yield Aside(f"{counted(len(reading.pyramids), 'pyramid')} and {wording.voters(reading)}")
        if reading:
            yield from map(Caution, wording.things_to_check(reading))
            yield from [
                Aside(f"The table was assumed to be {wording.table_size(reading)}. If it is not, type its size below.")
            ] * reading.table.assumed
            lines = self._camp_lines if self.shown is None else []
            yield from map(Aside, lines[:_MOST_LINES])
            yield from [Aside(f"And {len(lines) - _MOST_LINES} more, which the camps command lists.")] * (
                len(lines) > _MOST_LINES
            )

    def foot(self) -> Parts:
        shell, metric = self.shell, self.shell.preferences.metric
        if self.file and self.shown is None:
            yield Field("Table size: 34x34 or 86x86cm", self.size_text, partial(setattr, self, "size_text"), self.enter)
        elif self.shown:
            yield Button("Show camps", self.sets("shown", None))
        yield Row(
            Tool(
                "Open photo",
                lambda: shell.open(PhotoChooser(shell, self.on_file, PHOTO_ENDINGS | {".json"})),
                "image-outline",
                key="o",
            ),
            Tool("Use camera", self._use_camera, "webcam"),
            Tool(
                "Inches" if metric else "Centimetres", partial(preferring(shell, "metric"), not metric), "tape-measure"
            ),
        )
