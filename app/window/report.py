"""The widgets that the side panel is filled with. None of them reads markup, so ids and file names stay text."""

from collections.abc import Iterator
from typing import Any

from kivy.properties import BooleanProperty, ListProperty, StringProperty
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.label import Label
from kivy.uix.widget import Widget

from app import wording
from app.window.table_view import rgba
from tablecam.game.telling import counted
from tablecam.overlay import INKS
from tablecam.reading import Reading
from tablecam.rules.camps import Camps
from tablecam.rules.polls import Poll, PolledVoter

_PIPS = {1: {4}, 2: {2, 6}, 3: {2, 4, 6}, 4: {0, 2, 6, 8}, 5: {0, 2, 4, 6, 8}, 6: {0, 2, 3, 5, 6, 8}}
_MOST_LINES = 60


class Words(Label):
    """A paragraph."""


class Heading(Words):
    """What the panel is showing."""


class Aside(Words):
    """A hint."""


class Caution(Words):
    """Something to check."""


class Pip(Widget):
    shown = BooleanProperty(False)
    dark = BooleanProperty(False)


class VoterRow(BoxLayout):
    """One voter's die, lit if it gives an opinion, and its distance."""

    ink = ListProperty([1, 1, 1, 1])
    opinion = BooleanProperty(False)
    words = StringProperty()

    def __init__(self, voter: PolledVoter, **properties: Any) -> None:
        super().__init__(**properties)
        self.ink, self.opinion = rgba(INKS[voter.colour]), voter.opinion
        self.words = (
            f"{voter.id} {voter.colour}, {voter.distance:.2f} in, needs {voter.needs}+\n{wording.opinion(voter)}"
        )
        self.words += " (close)" * voter.close
        for place in range(9):
            self.ids.face.add_widget(Pip(shown=place in _PIPS[voter.die], dark=voter.opinion))


def _cautions(reading: Reading) -> Iterator[Widget]:
    yield from (Caution(text=line) for line in wording.things_to_check(reading))
    if reading.table.assumed:
        yield Aside(
            text=f"The table was assumed to be {wording.table_size(reading)}. If it is not, type its size below."
        )


def of_table(name: str, reading: Reading, camps: Camps) -> Iterator[Widget]:
    yield Heading(text="Tap a pyramid to poll it" if reading.pyramids else "No pyramids yet")
    yield Aside(text=f"{name}, {wording.table_size(reading)}")
    yield Words(text=f"{counted(len(reading.pyramids), 'pyramid')} and {wording.voters(reading)}")
    yield from _cautions(reading)
    lines = list(wording.camps(camps))
    yield from (Words(text=line) for line in lines[:_MOST_LINES])
    if len(lines) > _MOST_LINES:
        yield Aside(text=f"And {len(lines) - _MOST_LINES} more, which the camps command lists.")


def of_poll(reading: Reading, poll: Poll) -> Iterator[Widget]:
    yield Heading(text=wording.poll_title(reading, poll))
    yield Words(text=wording.poll_result(poll))
    yield from (Caution(text=line) for line in wording.poll_close_calls(poll))
    yield from (VoterRow(voter) for voter in poll.voters)
    yield from _cautions(reading)
