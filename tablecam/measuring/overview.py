"""What is shown of a reading before anything is asked: its camps and its doubts, on the picture."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tablecam import marks
from tablecam.drawing.covered import covered_areas
from tablecam.flow.blocks import Blocks, Text, caution
from tablecam.flow.corrections import doubts
from tablecam.grammar import counted
from tablecam.landscape import Change
from tablecam.measuring.answers import Answer, Campaign, camps_unseen
from tablecam.overlay import Shape, pale
from tablecam.pieces import POLITICIANS
from tablecam.reading import Reading
from tablecam.validation import checked
from tablecam_calibration.table_size import TableSize


def corrected(reading: Reading, change: Change) -> Reading:
    with checked("the correction"):
        return Reading(**vars(reading.after(change)))


def likely_size(reading: Reading) -> TableSize | None:
    """What the pieces suggest, where they do not fit the table's size."""
    return TableSize(*reading.likely_size, reading.table.shape) if reading.likely_size else None


def doubt_marks(reading: Reading) -> Iterator[Shape]:
    """Where a piece may be missing. An unsure piece is marked with the piece."""
    yield from covered_areas(reading)
    for doubt in reading.doubts:
        yield from marks.query(doubt.centre, 0.5)


@dataclass(frozen=True)
class Overview(Answer):
    @cached_property
    def campaigns(self) -> list[Campaign]:
        """Of each colour that has a triangle."""
        every = (Campaign(self.reading, colour) for colour in POLITICIANS)
        return [each for each in every if len(each.triangles.corners)]

    @cached_property
    def standing(self) -> list[Shape]:
        """The pale, the camps and the doubts, which every answer has under it."""
        camps = [shape for each in self.campaigns for shape in marks.camps(each.colour, each.triangles)]
        return [pale(self.reading.table), *camps, *doubt_marks(self.reading)]

    @property
    def counts(self) -> str:
        return f"{counted(len(self.reading.beads), 'voter')} and {counted(len(self.reading.pyramids), 'pyramid')}"

    def warnings(self) -> Blocks:
        """What could make any answer wrong."""
        return map(caution, self.reading.warnings)

    def blocks(self, metric: bool) -> Blocks:
        """Its offers carry `Correct` and `ShowPiece` acts."""
        yield Text("Drag between any two pieces or points to measure. Tap a pyramid to poll it.", icon="gesture-swipe")
        yield from camps_unseen(self.reading)
        yield from doubts(self.reading)
        if spots := len(self.reading.doubts):
            yield caution(f"A piece may be missing at {counted(spots, 'spot')} marked ?. Hold one to add it.")
