"""A new stance before it is confirmed, and a bare spot that may hold a missed piece."""

from collections.abc import Iterator
from functools import cached_property

from tablecam import marks
from tablecam.errors import Refusal
from tablecam.flow.acts import Act, ShowSpot, Touch
from tablecam.flow.blocks import Blocks, Offer, Text, card, caution, row
from tablecam.flow.corrections import additions
from tablecam.flow.prompts.prompt import Prompt
from tablecam.flow.view import Handle
from tablecam.flow.wording import CANCEL, ruling_link
from tablecam.game.acts import TakeStance
from tablecam.grammar import counted, sentence
from tablecam.landscape import Change
from tablecam.overlay import INKS, QUERY, Shape, ring
from tablecam.pieces import Point, Size
from tablecam.rules import stances
from tablecam.rules.camps import Swayable, swayable_by
from tablecam.rules.triangles import Triangles

_MOST_TRIANGLES = 8
_GROWTH = {
    Size.SMALL: "No room to grow here.",
    Size.MEDIUM: "Room to grow to medium only.",
    Size.LARGE: "Room to grow to large.",
}


class Spot(Prompt):
    """A bare spot, with the reason if it was meant for a stance that cannot go there. `usual` takes its taps."""

    name = "spot"

    def __init__(self, usual: Prompt, spot: Point, refusal: Refusal | None = None) -> None:
        super().__init__(usual.state, usual.viewer, usual.metric)
        self._usual, self.spot, self._refusal = usual, spot, refusal

    def body(self) -> Blocks:
        if self._refusal:
            yield caution(sentence(self._refusal.reason))
            yield ruling_link(self._refusal.ruling)
        if self.state.real:
            colours = [seat.colour for seat in self.game.seats]
            yield card("corrections", additions(self.landscape, self.spot, colours))

    def foot(self) -> Blocks:
        yield CANCEL

    def over(self) -> Iterator[Shape]:
        yield ring(self.spot, 0, 0.5, QUERY, 1)

    def tap(self, touch: Touch) -> Act | None:
        return self._usual.tap(touch)


class Placing(Spot):
    name = "placing"

    def __init__(self, usual: Prompt, act: TakeStance) -> None:
        super().__init__(usual, (act.x, act.y))
        self.act, self.stance, self.handle = act, stances.new_stance(self.game, act), Handle(self.spot)
        self._after = self.landscape.after(Change.of(self.stance))

    @cached_property
    def _captured(self) -> list[Swayable]:
        """The voters that it would put in a triangle, or in a stronger one."""
        colour, now = self.game.active, self.choices.sways
        swayable = swayable_by(colour, Triangles.of(self._after, colour, self.game.calls))
        return [each for each in swayable if each.voter not in now or each.strength > now[each.voter].target]

    def body(self) -> Blocks:
        yield Text(f"New stance {self.stance.id}", "heading")
        if (wanted := 2 - len(self.choices.triangles(self.game.active).stances)) > 0:
            yield Text(f"{counted(wanted, 'more stance')} will make a triangle.", icon="triangle-outline")
        else:
            yield Text(f"It would capture {counted(len(self._captured), 'more voter')}.", icon="triangle-outline")
        most = stances.room_to_grow(self.landscape, self.stance)
        yield Text(_GROWTH[most], icon="arrow-expand") if most is Size.LARGE else caution(_GROWTH[most])
        yield from super().body()

    def foot(self) -> Blocks:
        yield row(CANCEL, Offer("Take this stance", self.act, "check", primary=True))

    def under(self) -> Iterator[Shape]:
        for corners in list(dict.fromkeys(each.cornerstones for each in self._captured))[:_MOST_TRIANGLES]:
            yield marks.triangle(self._after, corners, marks.GOLD)

    def over(self) -> Iterator[Shape]:
        yield from marks.ghost(self.landscape, self.stance, INKS[self.stance.colour])
        yield marks.halo(self.stance, marks.GOLD)
        for each in self._captured:
            yield from marks.swayable(self.landscape.bead(each.voter), each.strength)

    def drag(self, touch: Touch) -> Act | None:
        return ShowSpot(x=touch.x, y=touch.y) if self.landscape.table.holds((touch.x, touch.y)) else None


def placing_near(usual: Prompt, spot: Point) -> Prompt:
    """At the nearest place to a finger where a stance fits."""
    try:
        return Placing(usual, stances.nearest_room(usual.game, TakeStance(x=spot[0], y=spot[1])))
    except Refusal as refusal:
        return Spot(usual, spot, refusal)
