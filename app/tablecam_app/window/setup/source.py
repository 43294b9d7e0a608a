"""The first step: what the table is seen with, and how large it is."""

from collections.abc import Callable
from functools import partial

from kivy.metrics import dp

from tablecam.grammar import sentence
from tablecam.setup.sizes import size_if_any
from tablecam.watching import sources
from tablecam.watching.sources import cameras
from tablecam_app.window.camera_status import camera_status
from tablecam_app.window.invite import open_invite
from tablecam_app.window.kit.controls import Button, Field
from tablecam_app.window.kit.parts import Aside, Caution, Gap, Heading, Row, TopColumn
from tablecam_app.window.preferences import NO_CAMERA, PHONE, PHOTOS
from tablecam_app.window.screen import Parts, Screen
from tablecam_app.window.setup.camera_drawing import CameraDrawing
from tablecam_app.window.setup.size_form import SizeForm
from tablecam_app.window.shell import Shell
from tablecam_calibration.table_size import TableSize

_ADDRESS = "address"
_TWO_COLUMNS_DP = 900


def remembered_source(shell: Shell) -> str | None:
    """A camera's name or address, `PHONE` or `PHOTOS`. None for no camera, or an address to be typed again."""
    source = shell.address or None if shell.preferences.source_is_cut else shell.preferences.source
    return None if source == NO_CAMERA else source


def feed_status(shell: Shell) -> Parts:
    """How the camera's view is, or how to bring in the phone that is to be the camera."""
    feed = shell.feed
    if shell.preferences.source == PHONE and feed.takes_photos and not (feed.sight or feed.reading_photo):
        detail = "Scan the code with it, and choose Camera."
        yield Button("Invite a phone", partial(open_invite, shell), "qrcode", detail=detail, primary=True)
    else:
        yield from camera_status(shell)


class SourceStep(Screen):
    """`then` gets the table's size once the choice is stored. A game under way has a `size` that cannot change."""

    title, widest_dp = "Camera and table", 980

    def __init__(
        self,
        shell: Shell,
        then: Callable[[TableSize], object],
        back: Callable[[], object],
        size: TableSize | None = None,
    ) -> None:
        super().__init__(shell)
        self._then, self._back, self._size = then, back, size
        self.cameras: list[str] | None = None
        self.choice, self.address, self.fault = shell.preferences.source, "", ""
        self._form = SizeForm(shell.preferences.table, self.refresh, self._next)
        self._drawing: CameraDrawing | None = None

    def enter(self) -> None:
        self.shell.feed.close()
        self.shell.later(cameras.list_cameras, self._found)
        self.refresh()

    def _found(self, names: list[str]) -> None:
        self.cameras = names
        if self.choice is None:
            self.choice = names[0] if names else PHONE
        elif self.choice not in (*names, PHONE, PHOTOS, NO_CAMERA, _ADDRESS):
            known = remembered_source(self.shell) or ""
            self.choice, self.address = _ADDRESS, known if sources.is_url(known) or sources.is_file(known) else ""
        self.refresh()

    def back(self) -> None:
        self._back()

    def _option(self, name: str, choice: str, sign: str, detail: str) -> Button:
        return Button(name, self.sets("choice", choice), sign, detail=detail, chosen=self.choice == choice)

    def _address_field(self) -> Field:
        def typed(text: str) -> None:
            self.address, field.input.password = text.strip(), sources.shown(text) != text

        field = Field("http://... or rtsp://..., or a video file", self.address, typed, self._next)
        typed(self.address)
        return field

    def _sources(self) -> Parts:
        yield Heading("What sees the table?")
        for name in self.cameras or ():
            yield self._option(name, name, "webcam", "Watches the whole game from a stand or a shelf.")
        yield self._option("A phone", PHONE, "cellphone", "On a shelf or in the hand. It joins by a code.")
        yield self._option("Photos", PHOTOS, "image-outline", "Files on this computer, taken when the table changes.")
        yield self._option("An IP camera", _ADDRESS, "cctv", "Give the address that its app shows.")
        if self.choice == _ADDRESS:
            yield self._address_field()
            if self.shell.preferences.source_is_cut:
                yield Aside(f"Last time: {self.shell.preferences.source}")
                yield Aside("The rest may hold a password, so it was not stored.")
        detail = "Keep the record by touch." if self._size else "Play on a table that is drawn on the screen."
        yield self._option("No camera", NO_CAMERA, "tablet", detail)
        if not self.cameras:
            yield Aside("Looking for webcams..." if self.cameras is None else "No webcam is plugged in.", "webcam-off")

    def _table(self) -> Parts:
        if not self._size:
            yield Heading("How large is the top, rim included?")
            yield from self._form.parts(self._size_changed)
        if self.choice != NO_CAMERA:
            if not self._size:
                yield Aside("Not sure? A sheet of paper can measure it at the next step.")
            self._drawing = CameraDrawing(self._table_size(), self.shell.preferences.metric)
            yield self._drawing

    def _table_size(self) -> TableSize | None:
        return self._size or size_if_any(self._form.text)

    def _size_changed(self) -> None:
        """Building the screen again would take the keyboard from the field."""
        if self._drawing:
            self._drawing.show(self._table_size())

    def body(self) -> Parts:
        if self.shell.width < dp(_TWO_COLUMNS_DP):
            yield from (*self._sources(), *self._table())
        else:
            yield Row(TopColumn(self._sources()), Gap(16), TopColumn(self._table()))

    def foot(self) -> Parts:
        if self.fault:
            yield Caution(self.fault)
        yield Button("Next", self._next if self.cameras is not None else None, primary=True)

    def _next(self) -> None:
        source = self.address if self.choice == _ADDRESS else self.choice
        try:
            size = self._size or TableSize.parse(self._form.text)
            if not source:
                raise ValueError("type the camera's address")
        except ValueError as error:
            self.fault = sentence(error)
            self.refresh()
            return
        self.shell.address, shown = source, sources.shown(source) if self.choice == _ADDRESS else source
        self.shell.prefer(source=shown, source_is_cut=shown != source, table=self._form.text)
        self._then(size)
