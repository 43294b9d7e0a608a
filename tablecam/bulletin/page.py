"""A game's bulletin: one HTML page that needs nothing outside itself."""

import base64
import hashlib
from collections import defaultdict
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from tablecam.bulletin.chart import chart
from tablecam.bulletin.chronicle import chronicle, pictured, turn_numbered
from tablecam.bulletin.deals import deals, parties
from tablecam.bulletin.errata import errata
from tablecam.bulletin.headlines import headline, standfirst
from tablecam.bulletin.house_rules import terms
from tablecam.bulletin.photos import shots
from tablecam.bulletin.race import ranked
from tablecam.bulletin.replay import LAYERS, outline, spans
from tablecam.bulletin.turning_points import turning_points
from tablecam.game.terms import VOTERS_TO_WIN
from tablecam.grammar import sentence, signed
from tablecam.lengths import figure
from tablecam.overlay import DARK, INKS
from tablecam.record import dates
from tablecam.record.store import Store


def _signed(number: int) -> str:
    return signed(number).replace("-", "\N{MINUS SIGN}")


def _digest(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("tablecam.bulletin"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"signed": _signed, "digest": _digest, "ranked": ranked}
    templates.filters |= {"inches": figure, "sentence": sentence}
    templates.globals |= {"turn_numbered": turn_numbered, "to_win": VOTERS_TO_WIN, "layers": LAYERS}
    templates.globals["style"] = templates.get_template("bulletin.css").render(inks=INKS, dark=DARK)
    templates.globals["script"] = templates.get_template("replay.js").render()
    return templates


def bulletin(store: Store, game: int | str | None = None) -> str:
    """The page for a finished or adjourned game. `game` is a number or an id; the default is the latest."""
    number = store.find(game).number
    history, pictures = store.load(number), store.pictures(number)
    turns, pour = chronicle(history), history.before(history.entries[0])
    frames = [pour, *(turn.game for turn in turns)]
    # Only the turn in which a game is adjourned can be empty. It has a frame, but is no part of the story.
    played = turns if turns[-1].lines else turns[:-1]
    story = frames[: len(played) + 1]
    photos = {turn: pictures[entry] for turn, entry in pictured(history, turns, pictures).items()}
    noted = [(deal, parties(deal, history, turns)) for deal in deals(history.entries)]
    deals_by_turn = defaultdict(list)
    for deal, seats in noted:
        deals_by_turn[turn_numbered(turns, deal.turn).number].append((deal, seats))
    page = _templates().get_template("bulletin.html")
    return page.render(
        number=number,
        date=dates.local(history.entries[0].at),
        game=history.game,
        headline=headline(story),
        standfirst=standfirst(story, history.game),
        turns=turns,
        frames=frames,
        first_shown=len(played),
        chart=chart(frames),
        pale=outline(pour.landscape),
        spans=spans(pour, turns),
        photos=shots(photos, frames),
        turning_points=turning_points(played, pour),
        deals=noted,
        deals_by_turn=deals_by_turn,
        errata=errata(history),
        house_rules=list(terms(history.game.start, turns)),
    )
