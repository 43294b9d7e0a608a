"""Asks for a table's shape and size."""

from collections.abc import Callable
from functools import partial

from tablecam.grammar import sentence
from tablecam.setup.sizes import SIZE_HINT, size_if_any, with_shape
from tablecam_app.window.kit.controls import Action, Button, Field
from tablecam_app.window.kit.parts import Caution, Row, Words
from tablecam_app.window.screen import Parts, Sheet
from tablecam_app.window.shell import Shell
from tablecam_calibration.shape import Shape
from tablecam_calibration.table_size import TableSize

_SHAPES = (("Straight sides", Shape.RECTANGLE, "rectangle-outline"), ("Round", Shape.ROUND, "circle-outline"))


class SizeForm:
    """`text` is always what is typed. `refresh` shows a change of shape, and `entered` hears Enter."""

    def __init__(self, text: str, refresh: Action, entered: Action) -> None:
        self.text, self._refresh, self._entered = text, refresh, entered

    def _reshape(self, shape: Shape) -> None:
        self.text = with_shape(self.text, shape)
        self._refresh()

    def parts(self, changed: Action = lambda: None) -> Parts:
        """`changed` hears each key."""
        buttons = {shape: Button(name, partial(self._reshape, shape), sign) for name, shape, sign in _SHAPES}

        def mark_shape() -> None:
            size = size_if_any(self.text)
            for shape, button in buttons.items():
                button.chosen = size is not None and size.shape == shape

        def typed(text: str) -> None:
            self.text = text
            mark_shape()
            for button in buttons.values():
                button.redraw()
            changed()

        mark_shape()
        yield Row(buttons.values())
        yield Field(SIZE_HINT, self.text, typed, self._entered)


class SizeSheet(Sheet):
    """`then` gets the size. With `use_paper`, there is a button for that instead."""

    title = "The table's size"

    def __init__(
        self, shell: Shell, text: str, then: Callable[[TableSize], object], use_paper: Action | None = None
    ) -> None:
        super().__init__(shell)
        self._form, self._then, self._use_paper = SizeForm(text, self.refresh, self._enter), then, use_paper
        self._fault = ""

    def _enter(self) -> None:
        try:
            size = TableSize.parse(self._form.text)
        except ValueError as error:
            self.sets("_fault", sentence(error))()
        else:
            self.back()
            self._then(size)

    def body(self) -> Parts:
        yield Words("Every distance scales with this, so type what a tape measure says of the top, rim included.")
        yield from self._form.parts()
        if self._fault:
            yield Caution(self._fault)
        paper = Button("Use paper", self.closing(self._use_paper)) if self._use_paper else None
        yield Row(paper, Button("Use this size", self._enter, primary=True))
