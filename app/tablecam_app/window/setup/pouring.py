"""The last step: the pour is counted and put right, and the map is fixed. Or a game under way is taken up."""

from collections.abc import Callable
from functools import partial

from tablecam import marks
from tablecam.drawing.covered import covered_areas
from tablecam.flow.acts import Act, ShowPiece
from tablecam.flow.corrections import additions, doubts, fixes
from tablecam.game.acts import Correct
from tablecam.grammar import counted
from tablecam.landscape import Bead, Change, Landscape, Pyramid
from tablecam.measuring.answers import piece_title
from tablecam.overlay import QUERY, pale, ring
from tablecam.pieces import VOTERS_EACH, Point
from tablecam.referee.pour_check import check_pour
from tablecam.referee.referee import Referee
from tablecam.setup.opening import Opening, cleared, made_up_pour
from tablecam_app.window.blocks import BlockParts
from tablecam_app.window.camera_status import camera_status, offer
from tablecam_app.window.kit.controls import Button, stepper
from tablecam_app.window.kit.parts import Aside, Caution, Heading, Row, Words, grid
from tablecam_app.window.screen import Parts
from tablecam_app.window.shell import Shell
from tablecam_app.window.table_screen import TableScreen
from tablecam_calibration.table_size import TableSize


class PourStep(TableScreen):
    """With a `drawn` size the app pours. Otherwise the pour is whatever the feed sees."""

    title = "The pour"

    def __init__(
        self, shell: Shell, drawn: TableSize | None, then: Callable[[Referee], object], back: Callable[[], object]
    ) -> None:
        super().__init__(shell)
        self._then, self._back, self.seats = then, back, shell.preferences.seats
        self._drawn, self._poured = drawn, made_up_pour(len(self.seats), drawn) if drawn else None
        self.picked: Bead | Pyramid | Point | None = None
        self.opening = Opening(self.seats, shell.preferences.house, shell.preferences.real_dice, self.seats[0].colour)
        self._parts = BlockParts(self._act)
        self._shown: object = None

    @property
    def landscape(self) -> Landscape | None:
        return self._poured or (self.shell.feed.sight.reading if self.shell.feed.sight else None)

    @property
    def has_camera_view(self) -> bool:
        return bool(self.shell.feed.picture)

    def enter(self) -> None:
        self.shell.feed.listener = self._on_sight
        self.refresh()

    def _on_sight(self) -> None:
        sight = self.shell.feed.sight
        shown, self._shown = self._shown, sight and (sight.message, sight.reading, sight.by_hand and sight)
        (self.draw_table if shown == self._shown else self.refresh)()

    def back(self) -> None:
        (self.sets("picked", None) if self.picked else self._back)()

    def on_file(self, file: str) -> None:
        offer(self.shell, file)

    def on_tap(self, at: complex) -> None:
        if not self._poured and (landscape := self.landscape):
            spot = self.board.on_table(at)
            on_table = landscape.table.pale.contains(spot)
            self.picked = self.piece_at(at, landscape, landscape.pieces, 8) or (spot if on_table else None)
            self.refresh(from_top=True)

    def _amend(self, change: Change) -> None:
        self.shell.feed.tell(lambda watcher: watcher.correct(change))
        self.sets("picked", None)()

    def _act(self, act: Act) -> None:
        if isinstance(act, Correct):
            self._amend(act.change)
        elif isinstance(act, ShowPiece) and self.landscape:
            self.sets("picked", self.landscape.piece(act.piece))()

    def draw_table(self) -> None:
        if (landscape := self.landscape) is None:
            return
        sight, picture = self.shell.feed.sight, self.shell.feed.picture
        spots = check_pour(sight.reading, len(self.seats)).spots if sight and sight.reading else ()
        marked = {piece.centre for piece in landscape.pieces if not piece.sure}
        self.board.show(landscape.table, picture, self.straightened)
        self.board.lay_pieces(landscape)
        spot = self.picked.centre if isinstance(self.picked, Bead | Pyramid) else self.picked
        picked = [ring(spot, 0, 0.55, QUERY, 0.6)] if spot else []
        covered = covered_areas(sight.reading) if sight and sight.reading else ()
        hidden = marks.hidden(landscape, sight.hidden if sight else ())
        queried = [shape for each in spots if each not in marked for shape in marks.query(each)]
        self.board.mark([pale(landscape.table), *covered] if picture else (), (), [*hidden, *queried, *picked])
        if spot:
            self.loupe.show(landscape.table, picture)
            self.loupe.mark((), (), picked)
            self.magnify((spot, 4))

    def _taking_up(self, landscape: Landscape) -> Parts:
        yield Heading("A game is under way. Whose turn is it?")
        choose, first = self.setter_of(self.opening, "first"), self.opening.first
        yield grid(
            (Button(s.name, partial(choose, s.colour), s.colour, chosen=s.colour is first) for s in self.seats), 2
        )
        for id, inches in self.opening.speeds(landscape).items():
            yield stepper(f"{id} backpedals at {inches}", inches, 1, 99, partial(self._set_speed, id))

    def _set_speed(self, position: str, inches: int) -> None:
        self.opening.backpedalling[position] = inches
        self.refresh()

    def _wrong_colours(self, landscape: Landscape) -> Parts:
        if change := cleared(landscape):
            yield Caution(f"{counted(len(change.beads), 'bead')} of the pour read as coloured.")
            yield Button("They are all clear", partial(self._amend, change), "check")
            return
        for colour, pieces in self.opening.unplayed(landscape):
            detail = f"{counted(len(pieces), 'piece')} read as {colour}. Check one, or go back to the players."
            yield Button(f"Nobody plays {colour}", self.sets("picked", pieces[0]), "alert-outline", detail=detail)

    def body(self) -> Parts:
        landscape, sight, colours = self.landscape, self.shell.feed.sight, self.opening.colours
        yield from camera_status(self.shell)
        if self._poured:
            yield Words(f"{len(self._poured.beads)} voters, poured for you. {self.seats[0].name} goes first.")
        elif landscape and isinstance(self.picked, Bead | Pyramid):
            yield Heading(piece_title(self.picked), self.picked.colour)
            yield from self._parts(fixes(self.picked, colours))
        elif landscape and isinstance(self.picked, tuple):
            yield from self._parts(additions(landscape, self.picked, colours))
        elif landscape and sight and sight.reading:
            check = check_pour(sight.reading, len(self.seats))
            yield Heading(check.words)
            yield Words("Tap a piece to put it right, or a bare spot to add one. Spreading a clump out also helps.")
            yield Aside("Once the game starts, this map decides every call.")
            yield from self._parts(doubts(landscape))
            yield from self._wrong_colours(landscape)
            yield from self._taking_up(landscape) if any(each.sure for each in landscape.pyramids) else ()
        else:
            yield Words(f"Pour {VOTERS_EACH * len(self.seats)} clear beads on the table.")

    def foot(self) -> Parts:
        if self.picked:
            yield Button("Cancel", self.back)
            return
        again = Button("Pour again", self._pour_again, "restart") if self._poured else None
        yield Row(again, Button("Start the game", self._check_count if self.landscape else None, primary=True))

    def _pour_again(self) -> None:
        assert self._drawn
        self._poured = made_up_pour(len(self.seats), self._drawn)
        self.refresh()

    def _check_count(self) -> None:
        assert self.landscape
        if warning := self.opening.warning(self.landscape):
            self.shell.ask("Another count", warning, "Start anyway", partial(self._start, self.landscape))
        else:
            self._start(self.landscape)

    def _start(self, landscape: Landscape) -> None:
        self._then(Referee.begin(self.opening.events(landscape, bool(self._poured)), self.shell.store))
