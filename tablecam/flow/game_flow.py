"""The one thing that knows what a game is asking of whom."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from tablecam.flow.acts import GameAct, NobodyInRange, NotTheirs, Stale
from tablecam.flow.performing import perform
from tablecam.flow.permissions import is_stale, permits
from tablecam.flow.real_table import Tell
from tablecam.flow.state import FlowState
from tablecam.flow.viewers import Viewer
from tablecam.game.acts import CallPoll
from tablecam.game.state import Game, Step
from tablecam.pieces import Colour
from tablecam.record.database import StoreError
from tablecam.referee.referee import Referee
from tablecam.standby.choosing import choose
from tablecam.watching.learned import Learned
from tablecam.watching.sight import Sight


@dataclass(frozen=True)
class Pace:
    standby_s: float = 0.7
    """The pause before each of the stand-by's acts, so that people can follow them."""
    handover_s: float = 0.5
    """On a shared screen, a move this soon after it ended a turn was meant for that turn."""


class GameFlow:
    """Owns a game in progress. Screens reach it through a `Client` each, and a camera through `see`.

    Any thread may call anything: one lock orders them. The stand-by moves between `start` and `close`.
    """

    def __init__(self, referee: Referee, pace: Pace | None = None) -> None:
        self.referee, self.pace = referee, pace or Pace()
        self._lock = threading.RLock()
        self._subscribers: list[Callable[[], object]] = []
        self._state = FlowState(referee, self._announce)
        self._running = False
        self._standby: tuple[Game, threading.Timer] | None = None

    @property
    def game(self) -> Game:
        return self.referee.game

    @property
    def learned(self) -> Learned | None:
        """What a watcher last knew of this game's camera and pieces."""
        store = self.referee.store
        return store.note(self.referee.number, "learned", Learned) if store and self.referee.number else None

    def subscribe(self, listener: Callable[[], object]) -> Callable[[], None]:
        """It is called after each change, on the thread that made it, and must not block. Returns what ends that."""
        self._subscribers.append(listener)
        return lambda: self._subscribers.remove(listener)

    def start(self) -> None:
        """Also after `close`."""
        with self._changing():
            self._running = True

    def close(self) -> None:
        """Stop the stand-by, and finish storing pictures and drafts."""
        with self._lock:
            self._running = False
            self._wake_standby()
        self._state.background.finish()

    @contextmanager
    def looking(self) -> Iterator[FlowState]:
        """The state, which no other thread changes meanwhile."""
        with self._lock:
            yield self._state

    def act(self, viewer: Viewer, act: GameAct, after: int, text: str = "") -> None:
        """`Stale`, `NotTheirs`, `NobodyInRange` and the rules' `Refusal` all leave the game as it was."""
        with self._lock:
            if is_stale(self._state, act, after):
                raise Stale("the game has moved on since that was shown")
            if not permits(self._state, viewer, act):
                raise NotTheirs("that is not yours to do")
            if isinstance(act, CallPoll) and self.game.step is Step.ACT:
                pyramid = self.game.landscape.pyramid(act.pyramid)
                if not self.referee.choices.prospect(act.purpose, pyramid).voters:
                    raise NobodyInRange(act)
            with self._changing():
                perform(self._state, act, text)

    def set_phones(self, phones: Mapping[Colour, bool]) -> None:
        """The seats that have a phone, each with whether it is connected now."""
        with self._changing():
            self._state.phones = dict(phones)

    def attach_camera(self, tell: Tell | None, live: bool = False) -> None:
        """`tell` is the lookout's. `live` holds until a sight shows whether it sends video or photos."""
        with self._changing():
            if self._state.real:
                self._state.real.attach(tell, live)

    def see(self, sight: Sight) -> None:
        """Most sights bring only a newer frame, and are not announced."""
        with self._lock:
            if (real := self._state.real) is None:
                return
            before = real.shown
            real.see(sight)
            self._keep_up()
            if real.shown != before:
                self._announce()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            finally:
                self._keep_up()
                self._announce()

    def _keep_up(self) -> None:
        if real := self._state.real:
            try:
                if not self._state.trouble:
                    real.take_sure_moves()
            except StoreError as error:
                self._state.report(error)
            real.keep_up()
            if real.follower.in_step != self._state.drafts.in_step:
                self._state.draft(in_step=real.follower.in_step)
        self._wake_standby()

    def _announce(self) -> None:
        for listener in list(self._subscribers):
            listener()

    def _wake_standby(self) -> None:
        wanted = self.game if self._running and self._state.standby_may_move else None
        if self._standby and self._standby[0] is not wanted:
            self._standby[1].cancel()
            self._standby = None
        if wanted and not self._standby:
            timer = threading.Timer(self.pace.standby_s, self._move_standby, [wanted])
            timer.daemon, self._standby = True, (wanted, timer)
            timer.start()

    def _move_standby(self, game: Game) -> None:
        """It thinks without the lock, and its act is dropped if the game has changed meanwhile."""
        try:
            act = choose(game)
            with self._changing():
                if self._standby and self._standby[1] is threading.current_thread():
                    self.referee.play(act, by_standby=True)
        except Exception as error:
            with self._changing():
                self._state.report(error)
