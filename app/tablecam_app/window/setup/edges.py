"""The second step: the outline that was found, the table's size, and whether the picture is mirrored."""

from functools import partial

from tablecam.grammar import counted
from tablecam.measuring.overview import likely_size
from tablecam.reading import Reading
from tablecam.setup.mirror import mirror_question
from tablecam.setup.sizes import with_shape
from tablecam.vision.sizing import measure_table
from tablecam_app.window.camera_status import offer
from tablecam_app.window.kit import theme
from tablecam_app.window.kit.controls import Action, Button, Tool
from tablecam_app.window.kit.parts import Aside, Card, Caution, Row, Words
from tablecam_app.window.preferences import PHONE, PHOTOS
from tablecam_app.window.screen import Parts, Sheet
from tablecam_app.window.setup.camera_drawing import CameraDrawing
from tablecam_app.window.setup.outline_screen import OutlineScreen
from tablecam_app.window.setup.size_form import SizeSheet
from tablecam_app.window.setup.source import feed_status
from tablecam_app.window.shell import Shell
from tablecam_calibration.shape import Shape
from tablecam_calibration.table_size import TableSize

_DRAG = {
    Shape.RECTANGLE: "drag a corner to where the straight edges would meet",
    Shape.ROUND: "drag the points on to the rim",
}
_OTHER_SHAPE = {
    Shape.RECTANGLE: ("The table is round", Shape.ROUND),
    Shape.ROUND: ("The table has straight sides", Shape.RECTANGLE),
}


class EdgesStep(OutlineScreen):
    """It works on the feed that is open. `in_game`, the record fixes the size and shows up a mirror."""

    title = "The table's edges"

    def __init__(self, shell: Shell, size: TableSize, then: Action, back: Action, in_game: bool = False) -> None:
        super().__init__(shell, size)
        self._then, self._back, self._in_game, self.size_settled = then, back, in_game, in_game
        self._mirrored = shell.feed.learned.mirrored
        self._mirror_settled = in_game or shell.preferences.mirrored is not None
        self._shown: object = None

    def enter(self) -> None:
        self.shell.feed.listener = self._on_sight
        self.take_picture()
        self.refresh()

    def _look_again(self) -> None:
        feed = self.shell.feed
        camera = self.sight.camera_id if self.sight else feed.learned.camera
        changes = {"camera": camera, "corners": self.corners, "mirrored": self._mirrored}
        feed.reopen(self.table, feed.learned.model_copy(update=changes))
        self.enter()

    def on_dragged(self) -> None:
        self._look_again()

    def _on_sight(self) -> None:
        """Most sights bring only a newer frame, and leave the panel as it is."""
        sight, shown = self.shell.feed.sight, self._shown
        self.take_picture()
        self._shown = sight and (sight.message, sight.reading, sight.by_hand and sight)
        (self.draw_table if shown == self._shown else self.refresh)()

    def back(self) -> None:
        self._back()

    def on_file(self, file: str) -> None:
        offer(self.shell, file)

    @property
    def _reading(self) -> Reading | None:
        return self.shell.feed.sight.reading if self.shell.feed.sight else None

    def _find_again(self) -> None:
        self.corners = None
        self._look_again()

    def _resize(self, size: TableSize) -> None:
        if size.shape != self.table.shape:
            self.corners = None
        self.table, self.size_settled = size, True
        self.shell.prefer(table=size.typed)
        self._look_again()

    def _ask_size(self, size: TableSize) -> None:
        self.shell.open(SizeSheet(self.shell, size.typed, self._resize, self._ask_paper))

    def _ask_paper(self) -> None:
        def measure(paper: str) -> None:
            if (sight := self.shell.feed.sight) and sight.photo:
                self.shell.later(partial(measure_table, sight.photo, paper), self._resize)

        def parts() -> Parts:
            yield Words("Lay a sheet of paper flat on the table, and get all of it in the picture. Which size is it?")
            yield Row(Button(paper, sheet.closing(partial(measure, paper))) for paper in ("Letter", "A4"))

        self.shell.open(sheet := Sheet(self.shell, "Measure the table", parts))

    def _likely_size(self) -> TableSize | None:
        """The size that the pieces suggest, until a player has said which is right."""
        return likely_size(self._reading) if self._reading and not self.size_settled else None

    def _is_right_way_round(self) -> None:
        self._mirror_settled, preferences = True, self.shell.preferences
        if preferences.source not in (PHONE, PHOTOS):
            self.shell.prefer(mirrored_sources=preferences.mirrored_sources | {preferences.source: self._mirrored})
        self._then()

    def _flip(self) -> None:
        self._mirrored = not self._mirrored
        self._look_again()

    def _findings(self, reading: Reading) -> Parts:
        if likely := self._likely_size():
            given = Button(str(self.table), self.sets("size_settled", True))
            question = Caution("The pieces do not fit the size that you gave. Which is right?")
            yield Card(question, Row(given, Button(f"About {likely}", partial(self._ask_size, likely))))
            return
        pieces = f"{counted(len(reading.beads), 'bead')} and {counted(len(reading.pyramids), 'pyramid')}"
        yield from map(Caution, reading.warnings)
        if not reading.warnings:
            yield Words("The view is good.", "check-circle-outline", theme.GOOD)
        yield Aside(f"{self.table}, {pieces}.")

    def body(self) -> Parts:
        yield from feed_status(self.shell)
        if self.picture is None:
            yield Words("Get the whole edge of the table in view, from well above it.")
            yield CameraDrawing(self.table, self.shell.preferences.metric)
            return
        if self._reading:
            yield from self._findings(self._reading)
        elif not self._in_game and self.shell.feed.sight:
            claim, shape = _OTHER_SHAPE[self.table.shape]
            yield Button(claim, partial(self._ask_size, TableSize.parse(with_shape(self.table.typed, shape))))
        yield Words(f"The outline should follow the outer edge of the top. If not, {_DRAG[self.table.shape]}.")
        if self.sight and self.sight.reshaping.mirrored:
            yield Aside("This camera mirrors its picture, so it has been flipped back.", "flip-horizontal")

    def foot(self) -> Parts:
        sight, find = self.shell.feed.sight, Tool("Find again", self._find_again, "magnify-scan")
        ask_again = self.sets("_mirror_settled", False) if self._mirror_settled else None
        before_a_game = (
            Tool("Size", partial(self._ask_size, self.table), "tape-measure"),
            Tool("Use paper", self._ask_paper if self.picture else None, "file-outline"),
            Tool("Mirrored?", ask_again, "flip-horizontal"),
        )
        yield Row(find, None if self._in_game else before_a_game)
        ready = self._reading and not self._likely_size()
        if sight and ready and not self._mirror_settled:
            question = mirror_question(live=not sight.by_hand)
            answers = Row(Button(question.right, self._is_right_way_round), Button(question.reversed, self._flip))
            yield Card(Words(question.text, ink=theme.ACCENT), answers)
        else:
            yield Button("Next", self._then if ready else None, primary=True)
