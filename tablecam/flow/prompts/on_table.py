"""What a view says of the real table: how the camera sees it, and what is still to be done on it."""

from collections.abc import Iterator

from tablecam import marks
from tablecam.flow import acts
from tablecam.flow.blocks import Blocks, Offer, Row, Text, card, caution, row
from tablecam.flow.prompts.prompt import Prompt
from tablecam.flow.real_table import RealTable
from tablecam.flow.view import Loupe
from tablecam.flow.viewers import Role
from tablecam.game.state import Step
from tablecam.game.telling import named
from tablecam.grammar import counted, listed
from tablecam.overlay import QUERY, Shape
from tablecam.referee.chores import Chore
from tablecam.watching.sight import MESSAGES, Sight, View

_MOST_CHORES = 6
_MOST_HIDDEN_NAMED = 4
_LOUPE_IN = 6
_WATCHING = (View.CLEAR, View.HAND)
_WRONG_SIZE = "If the size is wrong, every distance is off. A new game at the true size takes up the table as it is."


def camera_status(sight: Sight | None, live: bool) -> Iterator[Text]:
    """A photo that was read well needs no remark."""
    sight = sight or (Sight(View.NO_SIGNAL, MESSAGES[View.NO_SIGNAL]) if live else None)
    if sight is None:
        return
    if sight.view not in _WATCHING:
        yield caution(sight.message, "camera-flip-outline" if sight.view is View.MOVED else "eye-off-outline")
    elif not sight.message.startswith(MESSAGES[View.CLEAR]):
        yield caution(sight.message)
    elif live:
        yield Text(sight.message, "good", "eye-check-outline")


class OnTable:
    def __init__(self, real: RealTable, prompt: Prompt) -> None:
        self._real, self._follower, self._prompt, self._game = real, real.follower, prompt, prompt.game

    def status(self) -> Blocks:
        sight = self._real.sight
        if self._real.has_camera:
            is_discarded = sight and sight.view in _WATCHING and not self._real.photo_stands
            yield from camera_status(None if is_discarded else sight, self._real.is_live)
        elif self._prompt.viewer.role is Role.HOST:
            yield Text("No camera is watching. The menu can set one up.", "aside", "eye-off-outline")

    def warnings(self) -> Blocks:
        if (reading := self._real.reading) and (unread := self._prompt.state.unread_warnings):
            advice = Text(_WRONG_SIZE, "aside") if reading.likely_size else None
            yield card(
                "warnings", map(caution, unread), advice, Offer("Play on", acts.Acknowledge(warnings=(*unread,)))
            )

    def unseen(self) -> Blocks:
        """Says so when the prompt's ruling rests on a piece that is out of sight."""
        hidden = self._follower.hidden
        if pieces := [piece for piece in self._prompt.rests_on() if piece.id in hidden] if hidden else []:
            names = [named(piece) for piece in dict.fromkeys(pieces)]
            rest = len(names) - _MOST_HIDDEN_NAMED
            which = listed([*names[:_MOST_HIDDEN_NAMED], counted(rest, "other")] if rest > 0 else names)
            words = f"This rests on {which}, hidden just now."
            yield card("hidden", caution(words, "eye-off-outline"))

    def _chore_row(self, chore: Chore, chosen: bool) -> Row:
        id, told = chore.piece.id, chore.guidance(self._game.landscape, self._prompt.metric)
        task = Offer(told.task, acts.Guide(piece=id), colour=chore.piece.colour, detail=told.advice, chosen=chosen)
        return row(task, Offer(f"That will do: {id}", acts.Tick(pieces=(id,)), "check", compact=True))

    def chores(self) -> Blocks:
        if (first := self._real.chore) is None:
            return
        chores = [first, *(chore for chore in self._follower.chores if chore != first)]
        everything = acts.Tick(pieces=tuple(chore.piece.id for chore in chores))
        yield card(
            "chores",
            Text("On the table", "heading", "hand-pointing-right"),
            (self._chore_row(chore, chore is first) for chore in chores[:_MOST_CHORES]),
            Text(f"And {counted(len(chores) - _MOST_CHORES, 'other')}.", "aside") if chores[_MOST_CHORES:] else None,
            Offer("All done", everything) if len(chores) > 1 else None,
        )

    def _guides(self, chore: Chore) -> Iterator[Shape]:
        """A ghost where the piece is to be, and an arrow from where it is."""
        yield from marks.ghost(self._game.landscape, chore.piece, marks.GOLD if chore.wanted else QUERY)
        if (now := chore.seen or chore.was) and chore.wanted and not chore.is_swap:
            yield from marks.arrow(now.centre, chore.wanted.centre, marks.GOLD, 0.7)

    def shapes(self) -> Iterator[Shape]:
        yield from self._real.covered
        if self._real.sight and self._real.sight.view in _WATCHING:  # Otherwise the status says that all is hidden.
            yield from marks.hidden(self._game.landscape, self._follower.hidden)
        yield from (shape for chore in self._follower.chores for shape in self._guides(chore))

    def loupe(self) -> Loupe | None:
        if (chore := self._real.chore) is None or self._game.step in (Step.SWAY, Step.AIM):
            return None
        return Loupe(chore.piece.centre, _LOUPE_IN, (*self._guides(chore), marks.halo(chore.piece)))
