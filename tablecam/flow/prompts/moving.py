"""Shifting, aiming a toppled stance, and spending support on spin or speed."""

import math
from collections.abc import Iterator, Sequence

from tablecam import marks
from tablecam.flow.acts import Act, ShiftAll, ShowAim, Touch
from tablecam.flow.blocks import Blocks, Offer, Text, row
from tablecam.flow.prompts.close_calls import shave_questions
from tablecam.flow.prompts.prompt import Prompt
from tablecam.flow.state import FlowState
from tablecam.flow.view import Handle
from tablecam.flow.viewers import Viewer
from tablecam.flow.wording import ruling_link
from tablecam.game import acts
from tablecam.game.terms import SPIN_DEG, Call
from tablecam.grammar import counted, signed
from tablecam.landscape import Either, Landscape, Pyramid
from tablecam.overlay import Shape
from tablecam.rules import room, toppling
from tablecam.rules.shifting import close_shaves, course, shift

_FAR_IN = 1000
_NUDGE_DEG = 5


def fate(landscape: Landscape, position: Pyramid, rate: int, calls: Sequence[Call] = ()) -> str:
    """What a position comes to if nothing else moves."""
    run = course(landscape, position, _FAR_IN, calls)
    shifts = max(math.ceil(run.travelled_in / rate - 1e-6) if run.struck else int(run.travelled_in / rate) + 1, 1)
    when = "at its next shift" if shifts == 1 else f"in {counted(shifts, 'shift')}"
    if run.struck is None:
        return f"Goes beyond the pale {when}."
    return f"{'Meets' if run.struck.lying else 'Fells'} {run.struck.id} {when}."


def _preview(landscape: Landscape, position: Pyramid, rate: int) -> Iterator[Shape]:
    yield from marks.path(course(landscape, position, rate), rate, marks.GOLD, course(landscape, position, _FAR_IN))
    yield from marks.ghost(landscape, position)


class Shifting(Prompt):
    name = "shifting"

    def body(self) -> Blocks:
        game, several = self.game, len(self.game.to_shift) > 1
        yield Text(f"First, shift your {'positions' if several else 'position'}", "heading", "arrow-right-bold-outline")
        if several:
            yield Text("The order is yours, and may change what they hit.", "aside")
        for id in game.to_shift:
            rate = game.backpedalling[id]
            yield from shave_questions(id, close_shaves(self.landscape, self.choices.courses[id], rate, game.calls))
            words, detail = f"{id} shifts {rate} in", fate(self.landscape, self.landscape.pyramid(id), rate, game.calls)
            yield Offer(words, acts.Shift(pyramid=id), detail=detail) if several else Text(f"{words}. {detail}")
        if self.state.real and self.state.real.is_live:
            yield Text("Slide it on the table, base first, or tap Shift to be guided.", "aside", "hand-pointing-right")

    def foot(self) -> Blocks:
        text = "Shift all, in this order" if len(self.game.to_shift) > 1 else "Shift"
        yield Offer(text, ShiftAll(), "check", primary=True)

    def rests_on(self) -> Iterator[Either]:
        for run in (self.choices.courses[id] for id in self.game.to_shift):
            halfway = room.place(run.mover) + run.direction * run.travelled_in / 2
            yield from room.near(self.landscape.pyramids, halfway, run.travelled_in / 2 + room.WIDEST_IN)

    def over(self) -> Iterator[Shape]:
        id = self.game.to_shift[0]
        for piece in shift(self.landscape, id, self.game.backpedalling[id], self.game.calls).change.pieces:
            yield from marks.ghost(self.landscape, piece)


class Aiming(Prompt):
    """Nothing is aimed until the player has said where."""

    name, handle = "aiming", Handle(None)

    def __init__(self, state: FlowState, viewer: Viewer, metric: bool, travel_deg: float | None = None) -> None:
        super().__init__(state, viewer, metric)
        self.stance, support = toppling.polled(self.game)
        self.rate = toppling.backpedalling(self.stance, support)
        self.travel_deg = None if travel_deg is None else self._allowed(travel_deg)

    def _allowed(self, travel_deg: float) -> float:
        return toppling.nearest_aim(self.landscape, self.stance, round(travel_deg, 1))

    def body(self) -> Blocks:
        yield Text(f"{self.stance.id} falls, backpedalling {self.rate}", "heading")
        if self.state.real and self.state.real.is_live:
            yield Text("Lay it down on the table, with its base the way it should travel.", icon="hand-pointing-right")
            yield Text("Or drag on the map to where it should travel, and let go.", "aside", "gesture-swipe")
        else:
            yield Text("Drag on the table to where it should travel, and let go.", icon="gesture-swipe")
        if self.travel_deg is not None:
            yield Text(fate(self.landscape, toppling.laid(self.stance, self.travel_deg), self.rate), "accent", "target")
        yield ruling_link(19)

    def foot(self) -> Blocks:
        now = self.travel_deg
        left, right = (
            Offer(f"Aim {way}", ShowAim(travel_deg=((now or 0) + by) % 360), f"rotate-{way}", compact=True, key=way)
            for way, by in (("left", _NUDGE_DEG), ("right", -_NUDGE_DEG))
        )
        yield row(left, Offer("Lay it down", None if now is None else acts.Aim(travel_deg=now), primary=True), right)

    def over(self) -> Iterator[Shape]:
        yield marks.halo(self.stance, marks.GOLD)
        if self.travel_deg is not None:
            yield from _preview(self.landscape, toppling.laid(self.stance, self.travel_deg), self.rate)

    def _towards(self, x: float, y: float) -> float:
        return math.degrees(math.atan2(y - self.stance.y, x - self.stance.x))

    def tap(self, touch: Touch) -> Act:
        target = self.piece_at(touch, self.landscape.pyramids) or touch
        return ShowAim(travel_deg=self._towards(target.x, target.y))

    def drag(self, touch: Touch) -> Act:
        travel_deg = self._towards(touch.x, touch.y)
        if touch.gesture == "drop":
            return acts.Aim(travel_deg=self._allowed(travel_deg))
        return ShowAim(travel_deg=travel_deg)


class Spending(Prompt):
    name = "spending"

    def __init__(self, state: FlowState, viewer: Viewer, metric: bool) -> None:
        super().__init__(state, viewer, metric)
        self.position, self.support = toppling.polled(self.game)
        self.rate, self.spun = self.game.backpedalling[self.position.id], toppling.spun(self.position, self.support)

    def body(self) -> Blocks:
        support, paced = self.support, self.rate + self.support
        yield Text(f"Spend {signed(support)} on {self.position.id}", "heading")
        way = "left" if support > 0 else "right"
        spin = f"Spin {abs(support) * SPIN_DEG}\N{DEGREE SIGN} {way}"
        detail = f"The gold path. {fate(self.landscape, self.spun, self.rate)}"
        yield Offer(spin, acts.Spend(on="spin"), f"rotate-{way}", detail=detail)
        speed = f"{'Hasten' if support > 0 else 'Slow'} it to {paced}" if paced > 0 else "Stand it up"
        detail = fate(self.landscape, self.position, paced) if paced > 0 else "It becomes a stance where it is."
        yield Offer(speed, acts.Spend(on="speed"), "speedometer", detail=detail)
        yield ruling_link(20)

    def over(self) -> Iterator[Shape]:
        return _preview(self.landscape, self.spun, self.rate)
