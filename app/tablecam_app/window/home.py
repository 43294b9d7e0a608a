"""The first screen."""

from datetime import datetime
from functools import partial

from kivy.graphics import Line, Triangle
from kivy.metrics import dp

from tablecam.errors import TablecamError
from tablecam.flow.practice import is_practice
from tablecam.grammar import sentence
from tablecam.overlay import INKS
from tablecam.pieces import POLITICIANS
from tablecam.record.summary import Summary
from tablecam_app.window import routes
from tablecam_app.window.invite import open_invite
from tablecam_app.window.kit import theme
from tablecam_app.window.kit.controls import Button
from tablecam_app.window.kit.parts import Caution, Part, Row
from tablecam_app.window.measuring.screen import Measuring, just_measure, measure_phones
from tablecam_app.window.options import level_sheet, options_sheet, rulings_sheet
from tablecam_app.window.past import PastGames, players_of
from tablecam_app.window.screen import Parts, Screen
from tablecam_app.window.standings import Standings

_TALL_DP = 66
_CORNERS = ((14, 16), (122, 28), (58, 104))


class Masthead(Part):
    text = "tablecam"

    def __init__(self, height_dp: float) -> None:
        super().__init__()
        self.height_dp = height_dp

    def draw(self) -> None:
        left, bottom = self.center_x - dp(230), self.center_y - dp(64)
        corners = [(left + dp(x), bottom + dp(y)) for x, y in _CORNERS]
        theme.paint(theme.FAINT)
        Line(points=[n for corner in corners for n in corner], close=True, width=dp(1.2))
        for (x, y), colour, size in zip(corners, POLITICIANS, (9, 12, 10), strict=False):
            theme.paint(INKS[colour])
            Triangle(points=[x - dp(size), y - dp(size), x + dp(size), y - dp(size), x, y + dp(2.2 * size)])
        for x, y, ink in ((52, 44, INKS[POLITICIANS[3]]), (76, 50, theme.TEXT), (60, 66, theme.TEXT)):
            theme.disc(ink, (left + dp(x), bottom + dp(y)), dp(7))
        theme.stamp(theme.lettering(self.text, round(dp(56)), True), theme.TEXT, left + dp(160), self.center_y + dp(14))
        line = theme.lettering("A referee for Brian McCue's Triangulation", round(dp(16)))
        theme.stamp(line, theme.QUIET, left + dp(163), self.center_y - dp(30))


def _resume_order(game: Summary) -> tuple[bool, datetime]:
    """A real game that is adjourned comes before any practice."""
    return not is_practice(game.drawn_table, game.seats), game.recency


def _tall(button: Button) -> Button:
    button.height_dp = _TALL_DP
    return button


class Home(Screen):
    widest_dp = 620

    def back(self) -> None:
        """There is nowhere further back."""

    def on_file(self, file: str) -> None:
        self.shell.go(Measuring(self.shell, file))

    def use_phones(self) -> None:
        """A phone has sent a picture."""
        measure_phones(self.shell, None)

    def head(self) -> Parts:
        yield Masthead(min(max(self.shell.height / dp(1) - 490, 120), 250))

    def body(self) -> Parts:
        shell, latest = self.shell, None
        try:
            latest = max((game for game in shell.store.games() if not game.result), key=_resume_order, default=None)
        except TablecamError as error:
            yield Caution(sentence(error))
        if latest:
            detail = f"Round {latest.round}: {players_of(latest)}"
            yield _tall(
                Button("Resume", partial(routes.resume, shell, latest.number), "play", detail=detail, primary=True)
            )
        start, take_up = partial(routes.new_game, shell), "Or take up one that is already on the table."
        yield _tall(Button("New game", start, "plus", detail=take_up, primary=not latest))
        yield self._practice()
        measure = "Distances and polls, with no game running."
        yield _tall(Button("Just measure", partial(just_measure, shell), "ruler", detail=measure))
        past = "Step through one, publish its bulletin, or delete it."
        yield _tall(Button("Past games", lambda: shell.go(PastGames(shell)), "history", detail=past))
        yield Row(
            Button("Invite", partial(open_invite, shell), "qrcode"),
            Button("Standings", lambda: shell.go(Standings(shell)), "podium"),
            Button("Rulings", lambda: shell.open(rulings_sheet(shell)), "gavel"),
            Button("Options", lambda: shell.open(options_sheet(shell)), "cog-outline"),
        )

    def _practice(self) -> Row:
        shell, level = self.shell, self.shell.preferences.practice_level
        detail = "Learn against the stand-by. No equipment needed."
        play = Button("Practice", partial(routes.practice, shell, level), "school-outline", detail=detail)
        choose = Button(level.title(), lambda: shell.open(level_sheet(shell)), "robot", detail="Change")
        choose.width_dp = 132
        return Row(_tall(play), choose)
