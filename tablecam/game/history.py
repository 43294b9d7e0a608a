"""A game's log, with the state that it has reached. Undo, resuming and replay all come from this one list."""

from collections.abc import Iterable, Iterator, Sequence

from tablecam.game.dice import faces_in
from tablecam.game.events import Aside, Entry, Event, Started, Undone
from tablecam.game.folding import apply, opening
from tablecam.game.state import Game


def keep_standing(standing: list[Entry], entry: Entry) -> None:
    """Bring a list of the entries that are play, and not undone, up to date."""
    first = entry.events[0]
    while isinstance(first, Undone) and standing and standing[-1].number >= first.entry:
        standing.pop()
    if not isinstance(first, Undone | Aside):
        standing.append(entry)


class History:
    """`entries` is everything, in order. `standing` is the play that has not been undone."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries: list[Entry] = []
        self.standing: list[Entry] = []
        self.fallen: dict[str, int] = {}
        """Every die that has been rolled, undone or not, by name."""
        self._games: list[Game] = []
        for entry in entries:
            self.add(entry)

    @property
    def game(self) -> Game:
        """Where the game stands now."""
        return self._games[-1]

    def before(self, entry: Entry) -> Game:
        """The game as an entry found it."""
        if entry.number > 1:
            return self._games[entry.number - 2]
        start = entry.events[0]
        assert isinstance(start, Started)
        return opening(start)

    def after(self, entry: Entry) -> Game:
        return self._games[entry.number - 1]

    def _fold(self, entry: Entry, fallen: dict[str, int]) -> Game:
        first = entry.events[0]
        game = self.before(self.entries[first.entry - 1] if isinstance(first, Undone) else entry)
        for event in entry.events:
            fallen.update(faces_in(game, event))
            game = apply(game, event)
        return game

    def outcome(self, entry: Entry) -> Game:
        """Where the game would stand with one more entry."""
        return self._fold(entry, {})

    def add(self, entry: Entry) -> None:
        game = self._fold(entry, self.fallen)
        keep_standing(self.standing, entry)
        self.entries.append(entry)
        self._games.append(game)

    def replay(self, entries: Sequence[Entry]) -> Iterator[tuple[Game, Event]]:
        """Each event of some entries, with the game just before it."""
        for entry in entries:
            game = self.before(entry)
            for event in entry.events:
                yield game, event
                game = apply(game, event)
