"""A game's record as lines to read, newest first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tablecam.flow.blocks import Text
from tablecam.game import events
from tablecam.game.history import History
from tablecam.game.state import Game
from tablecam.game.telling import tell
from tablecam.game.terms import Vote
from tablecam.grammar import listed

_MOST_LATEST = 4
ENTRIES_A_PAGE = 25


def _votes(game: Game, declared: events.Declared) -> str:
    assert game.poll
    weights = {voter.id: voter.weight for voter in game.poll.polled.voters}
    sums = {vote: sum(weights[id] for id, cast in declared.votes.items() if cast is vote) for vote in Vote}
    return f"{game.seat(declared.colour).name} votes {listed(f'{n} {vote}' for vote, n in sums.items() if n)}."


def lines_of(history: History, entries: Sequence[events.Entry]) -> Iterator[Text]:
    for game, event in history.replay(entries):
        if isinstance(event, events.Declared):
            yield Text(_votes(game, event), "aside", colour=event.colour)
        elif words := tell(game, event):
            yield Text(words, die=event.die if isinstance(event, events.Swayed) else None)


def _taken_back(history: History, undone: events.Undone) -> Text:
    lines = list(lines_of(history, [history.entries[undone.entry - 1]]))
    first = next((line for line in lines if line.style == "plain"), lines[0] if lines else Text("a step of a poll."))
    return Text(f"Taken back: {first.text}", "aside", "undo")


def latest_lines(history: History) -> tuple[Text, ...]:
    lines = list(lines_of(history, history.standing[-_MOST_LATEST - 2 :]))
    if history.game.result:
        lines.pop()  # The outcome is the prompt itself.
    if isinstance(last := history.entries[-1].events[0], events.Undone):
        lines.append(_taken_back(history, last))
    newest_first = lines[: -_MOST_LATEST - 1 : -1]
    return (*newest_first[:1], *(replace(line, style="aside") for line in newest_first[1:]))


def pages(history: History) -> int:
    return -(-len(history.entries) // ENTRIES_A_PAGE)


def page_of_lines(history: History, page: int) -> Iterator[Text]:
    """Page 0 is the newest. What was undone stays, with the line that took it back (ruling 28)."""
    end, round = max(len(history.entries) - page * ENTRIES_A_PAGE, 0), None
    for entry in reversed(history.entries[max(end - ENTRIES_A_PAGE, 0) : end]):
        game = history.before(entry)
        match entry.events[0]:
            case events.Undone() as undone:
                lines = [_taken_back(history, undone)]
            case events.Pressed(colour=colour, text=text):
                lines = [Text(f"{game.seat(colour).name} tells the press: {text}", "aside", "bullhorn-outline")]
            case events.DealNoted(text=text):
                lines = [Text(f"A deal: {text}", "aside", "handshake-outline")]
            case _:
                lines = list(lines_of(history, [entry]))
        if lines and game.round != round:
            round = game.round
            yield Text(f"Round {round}", "heading")
        yield from reversed(lines)
