"""A piece that has been tapped: what can be done with it, and how to put it right if it was misread."""

from collections.abc import Iterator

from tablecam import marks
from tablecam.errors import Refusal
from tablecam.flow.acts import NOBODY_IN_RANGE, Act, Close, Fits, ShowPiece, Touch
from tablecam.flow.blocks import Blocks, Dice, DieFace, Offer, Text, card, caution, row
from tablecam.flow.corrections import TAPPED_ERROR_IN, correction, fixes
from tablecam.flow.prompts.close_calls import thread_question
from tablecam.flow.prompts.prompt import Prompt
from tablecam.flow.state import FlowState
from tablecam.flow.view import Handle
from tablecam.flow.viewers import Viewer
from tablecam.flow.wording import CANCEL, percent, ruling_link, show_ruling
from tablecam.game import acts
from tablecam.game.state import Step
from tablecam.game.telling import named, verb
from tablecam.game.terms import Purpose, Reach, Vote
from tablecam.grammar import counted, sentence
from tablecam.landscape import Change, Either, Pyramid
from tablecam.lengths import length
from tablecam.overlay import Shape
from tablecam.pieces import DIE_SIDES, POLITICIANS, Point
from tablecam.rules import room
from tablecam.rules.deciding import decide
from tablecam.rules.stances import tight_fit

_ICONS = {Purpose.STRENGTHEN: "arrow-up-bold", Purpose.TOPPLE: "arrow-down-right-bold", Purpose.ALTER: "rotate-left"}
_FASTEST_IN = 99


class PieceCard(Prompt):
    def __init__(self, state: FlowState, viewer: Viewer, metric: bool, shown: ShowPiece) -> None:
        super().__init__(state, viewer, metric)
        self.piece, self._shown = self.landscape.piece(shown.piece), shown
        self.name = f"piece {self.piece.id}"
        self.may_act = state.is_move_of(viewer) and self.game.step in (Step.ACT, Step.SWAY) and not shown.correcting
        # On a drawn table nothing can be misread, so corrections are shown there only when asked for.
        self._may_correct = (shown.correcting or bool(state.real)) and state.may_correct(viewer)
        self.handle = Handle(self.piece.centre) if self._shows_corrections else None

    @property
    def _takes_a_die(self) -> bool:
        return False

    @property
    def _shows_corrections(self) -> bool:
        """Never under the faces of a die, where a slip would alter the record."""
        return self._may_correct and not self._takes_a_die

    def actions(self) -> Blocks:
        return ()

    def _rate_stepper(self, rate: int) -> Blocks:
        words = f"Backpedalling {rate}"
        less, more = (
            acts.Correct(change=Change(), backpedalling={self.piece.id: to}) if 1 <= to <= _FASTEST_IN else None
            for to in (rate - 1, rate + 1)
        )
        steps = (
            Offer(f"Less: {words}", less, "minus", compact=True),
            Offer(f"More: {words}", more, "plus", compact=True),
        )
        yield row(Text(words), steps)

    def body(self) -> Blocks:
        piece = self.piece
        yield Text(
            f"{named(piece).replace('voter', 'Voter', 1)}, a {piece.description}", "heading", colour=piece.colour
        )
        yield from self.actions() if self.may_act else ()
        if self._shows_corrections:
            rate = self.game.backpedalling.get(piece.id)
            yield card(
                "corrections",
                fixes(piece, [seat.colour for seat in self.game.seats]),
                self._rate_stepper(rate) if rate else None,
                Text("If its place is wrong, drag it.", "aside"),
            )

    def foot(self) -> Blocks:
        misread = Offer("Misread?", ShowPiece(piece=self.piece.id, correcting=True), "pencil-outline")
        yield row(CANCEL, misread if self._may_correct and self._takes_a_die else None)

    def _moved_to(self, spot: Point) -> Either:
        return room.put(self.piece, complex(*spot)).but(error_in=TAPPED_ERROR_IN)

    def over(self) -> Iterator[Shape]:
        yield marks.halo(self.piece)
        if self._shown.dragged_to:
            yield from marks.ghost(self.landscape, self._moved_to(self._shown.dragged_to))

    def tap(self, touch: Touch) -> Act:
        return shown if isinstance(shown := self.inspect(touch), ShowPiece) else Close()

    def drag(self, touch: Touch) -> Act:
        spot, dropped = (touch.x, touch.y), touch.gesture == "drop"
        if dropped and self.landscape.table.holds(spot):
            return correction(self._moved_to(spot))
        return self._shown.model_copy(update={"dragged_to": None if dropped else spot})


class VoterCard(PieceCard):
    @property
    def _takes_a_die(self) -> bool:
        attempt = self.choices.sways.get(self.piece.id) if self.may_act else None
        return bool(attempt and self.game.rolls_by_hand and attempt.target < DIE_SIDES)

    def actions(self) -> Blocks:
        id, game = self.piece.id, self.game
        yield from (thread_question(game, call) for call in self.now.threads if call.voter == id)
        if (attempt := self.choices.sways.get(id)) is None:
            try:
                decide(game, acts.Sway(voter=id), lambda _: 1)
            except Refusal as refusal:
                yield Text(sentence(refusal.reason), "aside")
                yield ruling_link(refusal.ruling)
        elif self._takes_a_die:
            yield Text(f"Roll a die and tap what it shows. {attempt.target} or less sways.")
            faces = (DieFace(n, acts.Sway(voter=id, die=n), n <= attempt.target) for n in range(1, DIE_SIDES + 1))
            yield Dice("Rolled", tuple(faces))
        else:
            yield Offer(f"Sway, {percent(attempt.chance)}", acts.Sway(voter=id), chance=attempt.chance, primary=True)

    def rests_on(self) -> Iterator[Either]:
        if attempt := self.choices.sways.get(self.piece.id):
            yield from (self.piece, *map(self.landscape.piece, attempt.swayable.cornerstones))

    def under(self) -> Iterator[Shape]:
        if attempt := self.choices.sways.get(self.piece.id):
            yield marks.triangle(self.landscape, attempt.swayable.cornerstones, marks.GOLD)


class PyramidCard(PieceCard):
    piece: Pyramid

    @property
    def _in_range(self) -> list[Reach]:
        return self.choices.prospect(Purpose.ALTER if self.piece.lying else Purpose.TOPPLE, self.piece).voters

    def _poll(self, purpose: Purpose) -> Offer:
        doing = verb(self.game, purpose, self.piece)
        try:
            prospect = self.choices.prospect(purpose, self.piece)
        except Refusal as refusal:
            why = f"{sentence(refusal.reason)} Ruling {refusal.ruling}."
            return Offer(f"Cannot {doing}", show_ruling(refusal.ruling), "gavel", detail=why)
        text, call = sentence(doing).removesuffix("."), acts.CallPoll(purpose=purpose, pyramid=self.piece.id)
        if not prospect.voters:
            return Offer(text, call, _ICONS[purpose], detail="No chance", chance=0, warning=sentence(NOBODY_IN_RANGE))
        helpful = Vote.FOR if purpose is Purpose.STRENGTHEN else Vote.AGAINST
        alone, helped = percent(prospect.chance), percent(prospect.chance_with(dict.fromkeys(POLITICIANS, helpful)))
        odds = f"{alone} with the obvious votes"
        detail = odds if helped == alone else f"{odds}, {helped} if all help"
        return Offer(text, call, _ICONS[purpose], detail=detail, chance=prospect.chance)

    def actions(self) -> Blocks:
        if self.game.step is not Step.ACT:
            return
        voters = len(self._in_range)
        yield Text(f"{counted(voters, 'voter')} in range.", "aside") if voters else caution("Nobody is in range.")
        yield from map(self._poll, [Purpose.ALTER] if self.piece.lying else [Purpose.STRENGTHEN, Purpose.TOPPLE])
        if tight := tight_fit(self.game, self.piece):
            question = f"Too close to call: the next size lacks room by {length(tight[0], places=3)}. Try the piece."
            yield card("close call", caution(question, "ruler"), Offer("It fits", Fits(pyramid=self.piece.id)))

    def rests_on(self) -> Iterator[Either]:
        return iter((self.piece, *room.near(self.landscape.beads, room.place(self.piece), DIE_SIDES)))

    def under(self) -> Iterator[Shape]:
        return marks.poll_lines(self.landscape, self.piece, self._in_range)
