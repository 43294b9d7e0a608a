"""The third step: names, colours, the order of play, and whose dice."""

from functools import partial

from tablecam.errors import Refusal, TablecamError
from tablecam.game.terms import LONGEST_NAME, HouseRules, Level, Seat
from tablecam.grammar import sentence
from tablecam.setup.seating import SeatDraft, Seating
from tablecam_app.window.invite import open_invite
from tablecam_app.window.kit.controls import Action, Button, Field, Square
from tablecam_app.window.kit.parts import Aside, Caution, Gap, Heading, Row, grid
from tablecam_app.window.options import house_rules_sheet, preferring
from tablecam_app.window.screen import Parts, Screen, Sheet
from tablecam_app.window.shell import Shell


class PlayersStep(Screen):
    title = "Players"

    def __init__(self, shell: Shell, then: Action, back: Action) -> None:
        super().__init__(shell)
        self._then, self._back, self.fault = then, back, ""
        self.seating = Seating(shell.preferences.seats)

    def back(self) -> None:
        self._back()

    def _doing(self, change: Action) -> Action:
        def do() -> None:
            change()
            self.sets("fault", "")()

        return do

    def _seats(self) -> list[Seat] | None:
        try:
            return self.seating.seats()
        except TablecamError as error:
            self.sets("fault", sentence(error.reason if isinstance(error, Refusal) else error))()
            return None

    def _ask_pourer(self) -> None:
        def draw(pourer: str) -> Action:
            return self._doing(partial(self.seating.draw_lots, pourer))

        def parts() -> Parts:
            yield Aside("Colours and order are drawn by lot, and whoever pours goes last.")
            yield grid((Button(seat.name, sheet.closing(draw(seat.name))) for seat in seats or ()), 2)

        if seats := self._seats():
            self.shell.open(sheet := Sheet(self.shell, "Who pours?", parts))

    def _seat(self, index: int, draft: SeatDraft) -> Parts:
        seating, number = self.seating, index + 1
        robot = partial(self.setter_of(draft, "standby"), not draft.standby)
        earlier, remove = (self._doing(partial(change, index)) for change in (seating.move_earlier, seating.remove))
        yield Row(
            Square(f"Colour {number}", self._doing(partial(seating.recolour, index)), draft.colour),
            Field(f"Player {number}", draft.name, partial(setattr, draft, "name"), longest=LONGEST_NAME),
            Square(f"Stand-by {number}", robot, "robot" if draft.standby else "robot-outline", chosen=draft.standby),
            Square(f"Earlier {number}", earlier if index else None, "arrow-up"),
            Square(f"Remove {number}", remove if seating.may_remove else None, "close"),
        )
        if draft.standby:
            choose = self.setter_of(draft, "level")
            levels = (Button(each.title(), partial(choose, each), chosen=each is draft.level) for each in Level)
            yield Row(Gap(48), levels, Gap(156))

    def body(self) -> Parts:
        yield Aside("In order of play. Tap a colour to change it, or the robot to give that seat to the stand-by.")
        for index, draft in enumerate(self.seating.drafts):
            yield from self._seat(index, draft)
        add = self._doing(self.seating.add) if self.seating.may_add else None
        yield Row(
            Button("Add a player", add, "account-plus-outline"),
            Button("Draw lots", self._ask_pourer, "shuffle-variant"),
        )
        yield Heading("Whose dice?")
        real, prefer = self.shell.preferences.real_dice, preferring(self.shell, "real_dice")
        yield Row(
            Button("The app rolls", partial(prefer, False), "tablet", chosen=not real),
            Button("We roll our own", partial(prefer, True), "dice-multiple-outline", chosen=real),
        )

    def foot(self) -> Parts:
        if self.fault:
            yield Caution(self.fault)
        name = "House rules" if self.shell.preferences.house == HouseRules() else "House rules (changed)"
        house = Button(name, lambda: self.shell.open(house_rules_sheet(self.shell)))
        invite = Button("Invite phones", partial(open_invite, self.shell), "qrcode")
        yield Row(house, invite, Button("Next", self._next, primary=True))

    def _next(self) -> None:
        if seats := self._seats():
            self.shell.prefer(seats=tuple(seats))
            self._then()
