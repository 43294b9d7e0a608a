"""Choosing the turn's action, and swaying."""

from collections.abc import Iterator
from functools import cached_property

from tablecam import marks
from tablecam.flow.acts import Act, ShowPiece, ShowSpot, Touch
from tablecam.flow.blocks import Blocks, Offer, Text, row
from tablecam.flow.prompts.prompt import Ambiguous, Prompt
from tablecam.flow.wording import percent
from tablecam.game import acts
from tablecam.game.state import Step
from tablecam.grammar import counted
from tablecam.landscape import Bead, Either
from tablecam.overlay import INKS, Shape
from tablecam.pieces import DIE_SIDES

_MOST_LISTED = 6
_REACH_FINGERS = 5 / 6
_TOO_ALIKE_FINGERS = 1 / 6


class Acting(Prompt):
    name = "acting"

    @property
    def before_chores(self) -> bool:
        return self.game.step is Step.SWAY

    @cached_property
    def _in_doubt(self) -> set[str]:
        return {call.voter for call in self.now.threads}

    def _attempt(self, voter: str) -> Act:
        """Sway at once, unless a real die or a thread is needed first."""
        attempt = self.choices.sways.get(voter)
        if attempt is None or voter in self._in_doubt or (self.game.rolls_by_hand and attempt.target < DIE_SIDES):
            return ShowPiece(piece=voter)
        return acts.Sway(voter=voter)

    def _actions(self) -> Blocks:
        yield Text("Take one action", "heading")
        watched = bool(self.state.real and self.state.real.is_live)
        if watched and self.game.rolls_by_hand:
            yield Text("Make it on the table and it is recorded, or use the map.", icon="hand-pointing-right")
        if self.choices.may_take_stance:
            how = "put a small pyramid down" if watched else "tap a free spot"
            yield Text(f"New stance: {how}.", icon="triangle-outline")
        if self.landscape.pyramids:
            yield Text("Poll: tap any pyramid.", icon="poll")

    def body(self) -> Blocks:
        if self.game.step is Step.SWAY:
            yield Text(f"{counted(self.game.swayed, 'sway')} so far. Another?", "heading")
        else:
            yield from self._actions()
        if sways := self.choices.sways:
            yield Text("Sway: tap a lit voter. You need its number or less.", icon="dice-multiple-outline")
            best = sorted(sways.items(), key=lambda each: -each[1].target)[:_MOST_LISTED]
            offers = (
                Offer(
                    f"Voter {id}",
                    self._attempt(id),
                    detail=f"{self.landscape.bead(id).colour}, {percent(attempt.chance)}",
                    chance=attempt.chance,
                )
                for id, attempt in best
            )
            yield row(offers, across=3)
        if self._in_doubt:
            yield Text("A voter marked ? is too near a triangle's side to call. Tap it to settle that.", "aside")

    def foot(self) -> Blocks:
        if self.game.step is Step.SWAY:
            yield Offer("Stop swaying", acts.Pass(), "stop-circle-outline")

    def rests_on(self) -> Iterator[Either]:
        ids = {id for voter, each in self.choices.sways.items() for id in (voter, *each.swayable.cornerstones)}
        return (piece for piece in self.landscape.pieces if piece.id in ids)

    def under(self) -> Iterator[Shape]:
        triangles = dict.fromkeys(attempt.swayable.cornerstones for attempt in self.choices.sways.values())
        for corners in list(triangles)[:_MOST_LISTED]:
            yield marks.triangle(self.landscape, corners, INKS[self.game.active])

    def over(self) -> Iterator[Shape]:
        for bead in self.landscape.beads:
            if bead.id in self._in_doubt:
                yield from marks.swayable(bead, None)
            elif attempt := self.choices.sways.get(bead.id):
                yield from marks.swayable(bead, attempt.target)

    def tap(self, touch: Touch) -> Act | None:
        lit = [bead for bead in self.landscape.beads if bead.id in self.choices.sways or bead.id in self._in_doubt]
        live: list[Either] = [*lit, *self.landscape.pyramids]
        piece = (
            self.piece_at(touch, self.landscape.pieces, 0)
            or self.piece_at(touch, live, _REACH_FINGERS)
            or self.labelled(touch)
        )
        if isinstance(piece, Bead) and piece in lit:
            gaps_in = sorted(self.gaps_in(touch, live))
            # A sway cannot be taken back fairly, so it is never made on a guess.
            if len(gaps_in) > 1 and gaps_in[1] - gaps_in[0] < _TOO_ALIKE_FINGERS * touch.finger_in:
                raise Ambiguous
            return self._attempt(piece.id)
        if piece:
            return ShowPiece(piece=piece.id)
        if self.game.step is Step.ACT and self.landscape.table.holds((touch.x, touch.y)):
            return ShowSpot(x=touch.x, y=touch.y)
        return self.inspect(touch)
