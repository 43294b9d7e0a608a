"""Everything about a game that is not a move: the menu, the log, the rulings, talk, and ways to leave."""

from collections.abc import Callable, Sequence

from tablecam.bulletin.chronicle import chronicle
from tablecam.bulletin.deals import deals, parties
from tablecam.errors import Refusal, TablecamError
from tablecam.flow import acts, log
from tablecam.flow.acts import Close, NobodyInRange, ShowSheet
from tablecam.flow.blocks import Blocks, Form, Offer, Row, Text, card, row
from tablecam.flow.rulings import rulings
from tablecam.flow.state import FlowState
from tablecam.flow.view import Sheet
from tablecam.flow.viewers import Viewer
from tablecam.flow.wording import BULLETIN, CANCEL, ruling_link
from tablecam.game import acts as game_acts
from tablecam.game.terms import LONGEST_NAME, LONGEST_NOTE, Seat
from tablecam.grammar import listed, sentence
from tablecam.pieces import Colour


def refused(refusal: Refusal) -> Sheet:
    body = Text(sentence(refusal.reason)), ruling_link(refusal.ruling), Offer("OK", Close(), primary=True)
    return Sheet("The rules say no", body)


def poll_nobody(warning: NobodyInRange) -> Sheet:
    answers = row(CANCEL, Offer("Poll anyway", warning.anyway, primary=True))
    return Sheet("Poll nobody?", (Text(sentence(warning)), answers))


class _Sheets:
    def __init__(self, state: FlowState, viewer: Viewer, shown: ShowSheet) -> None:
        self._referee, self._game, self._viewer, self._shown = state.referee, state.game, viewer, shown
        self._picked = (viewer.colour or state.game.active,) if shown.colours is None else shown.colours
        self._one = viewer.colour or next(iter(self._picked), state.game.active)

    def _picker(self, seats: Sequence[Seat], picks: Callable[[Colour], tuple[Colour, ...]]) -> Row:
        offers = (
            Offer(
                seat.name,
                self._shown.model_copy(update={"colours": picks(seat.colour)}),
                colour=seat.colour,
                chosen=seat.colour in self._picked,
            )
            for seat in seats
        )
        return row(offers, across=2)

    def _which_seat(self, seats: Sequence[Seat]) -> Blocks:
        if self._viewer.is_shared:
            yield self._picker(seats, lambda colour: (colour,))

    @property
    def _playing(self) -> list[Seat]:
        return [seat for seat in self._game.seats if seat.colour not in self._game.conceded]

    def menu(self) -> Blocks:
        offers = [
            Offer("Press release", ShowSheet(sheet="press"), "bullhorn-outline"),
            Offer("Deals", ShowSheet(sheet="deals"), "handshake-outline"),
        ]
        if not self._game.result:
            offers += [
                Offer("Hand over a seat", ShowSheet(sheet="hand_over"), "account-switch-outline"),
                Offer("Concede", ShowSheet(sheet="concede"), "flag-outline"),
            ]
        if not self._game.result and self._viewer.is_shared:
            dice = "Let the app roll" if self._game.real_dice else "Roll real dice"
            offers += [
                Offer("Agree a draw", ShowSheet(sheet="draw"), "scale-balance"),
                Offer(dice, game_acts.SwitchDice(real=not self._game.real_dice), "dice-multiple-outline"),
            ]
        if self._referee.number:
            offers.append(BULLETIN)
        yield row(offers, Offer("Rulings", ShowSheet(sheet="rulings"), "gavel"), across=2)

    def log(self) -> Blocks:
        history, page = self._referee.history, self._shown.number or 0
        yield from list(log.page_of_lines(history, page)) or [Text("Nothing has happened yet.", "aside")]
        if (pages := log.pages(history)) > 1:
            newer, older = (
                ShowSheet(sheet="log", number=to) if 0 <= to < pages else None for to in (page - 1, page + 1)
            )
            yield row(Offer("Newer", newer), Offer("Older", older))

    def rulings(self) -> Blocks:
        yield Text("Triangulation is by Brian McCue. These settle what its rules leave open.", "aside")
        yield from map(ruling_link, rulings())

    def press(self) -> Blocks:
        turn = self._shown.number
        whose = " Whose is it?" if self._viewer.is_shared else ""
        yield Text(f"A line for the bulletin, on turn {turn or self._game.turn}.{whose}", "aside")
        yield from self._which_seat(self._game.seats)
        release = Offer("Release it", acts.Press(colour=self._one, turn=turn), primary=True)
        yield Form("What they say" if self._viewer.is_shared else "What you say", LONGEST_NOTE, (release,))

    def deals(self) -> Blocks:
        def toggled(colour: Colour) -> tuple[Colour, ...]:
            others = tuple(each for each in self._picked if each is not colour)
            return others if colour in self._picked and colour is not self._viewer.colour else (*others, colour)

        yield Text("A deal is only noted, never enforced. Who is in it?", "aside")
        yield self._picker(self._game.seats, toggled)
        note = Offer("Note the deal", acts.NoteDeal(between=self._picked, turn=self._shown.number), primary=True)
        yield Form("What was promised", LONGEST_NOTE, (note,))
        history = self._referee.history
        noted = deals(history.entries)
        turns = chronicle(history) if noted else []
        for deal in reversed(noted):
            who = listed(seat.name for seat in parties(deal, history, turns))
            theirs = any(map(self._viewer.speaks_for, deal.between))
            marks = (
                Offer(text, acts.MarkDeal(deal=deal.number, kept=kept) if theirs else None, chosen=deal.kept is kept)
                for text, kept in (("Kept", True), ("Broken", False))
            )
            yield card("deal", Text(f"Turn {deal.turn}: {who}", "aside"), Text(deal.text), row(marks))

    def hand_over(self) -> Blocks:
        yield from self._which_seat(self._playing)
        offers = (
            Offer("To the stand-by", acts.Replace(colour=self._one, standby=True), "robot-outline"),
            Offer("To this player", acts.Replace(colour=self._one, standby=False), primary=True),
        )
        yield Form("The new player's name", LONGEST_NAME, offers)

    def concede(self) -> Blocks:
        yield from self._which_seat(self._playing)
        yield Text(
            "Their pieces stay where they are. To keep the seat in play, hand it to the stand-by instead.", "aside"
        )
        yield Offer(f"{self._game.seat(self._one).name} concedes", game_acts.Concede(colour=self._one), primary=True)

    def draw(self) -> Blocks:
        yield Text("Does everyone agree?")
        yield row(CANCEL, Offer("We all agree", game_acts.AgreeDraw(), primary=True))


def sheet_for(state: FlowState, viewer: Viewer, shown: ShowSheet) -> Sheet:
    if shown.sheet == "ruling":
        if shown.number not in rulings():
            raise TablecamError(f"there is no ruling {shown.number}")
        title, paragraphs = rulings()[shown.number]
        return Sheet(f"Ruling {shown.number}: {title}", tuple(map(Text, paragraphs)), "ruling")
    sheets, number = _Sheets(state, viewer, shown), state.referee.number
    title, body = {
        "menu": (f"Game {number}" if number else "Menu", sheets.menu),
        "log": ("The log", sheets.log),
        "rulings": ("Rulings", sheets.rulings),
        "press": ("Press release", sheets.press),
        "deals": ("Deals", sheets.deals),
        "hand_over": ("Hand over a seat", sheets.hand_over),
        "concede": ("Concede", sheets.concede),
        "draw": ("Agree a draw", sheets.draw),
    }[shown.sheet]
    return Sheet(title, tuple(body()), shown.sheet)
