"""The filmed game, played through the app by taps with the film as its camera."""

import queue
import threading
from math import dist

from tablecam import acts
from tablecam.watching import sources
from tablecam.watching.sources import timing
from tablecam.watching.watcher import Watcher
from tests.films.game import POUR, Answer, SwayAt, begin, scenes
from tests.films.game import enter as script_enter
from tests.player import make

ANSWERS = {Answer.PUT_BACK: "Put it back", Answer.MISREAD: "Misread"}


class Projector:
    """Stands in for a camera. It gives out one frame at a time, with the film's own clock, so none is dropped."""

    def __init__(self, monkeypatch):
        self._feeds, self._seen, see = queue.Queue(), queue.Queue(), Watcher.see
        self._feed, self._time_s = None, 0.0

        def frames(_):
            self._feeds.put(feed := queue.Queue())
            yield from iter(feed.get, None)

        def seen(watcher, photo, _, **more):
            sight = see(watcher, photo, self._time_s, **more)
            self._seen.put(sight)
            return sight

        monkeypatch.setattr(sources, "frames", frames)
        monkeypatch.setattr(timing, "STALLED_S", 600)
        monkeypatch.setattr(Watcher, "see", seen)

    def connect(self):
        """Wait for the app to open the camera."""
        self._feed = self._feeds.get(timeout=60)

    def show(self, player, frames):
        """Yields after each frame has reached the screen."""
        for frame in frames:
            self._time_s = frame[1]
            self._feed.put(frame)
            sight = self._seen.get(timeout=60)
            told = threading.Event()
            player.shell.feed.tell(lambda _, told=told: told.set())
            assert told.wait(60)
            player.wait()
            yield sight


def enter(player, entered):
    match entered:
        case SwayAt(place):
            voter = min(player.game.landscape.beads, key=lambda bead: dist(bead.centre, place))
            player.touch(player.on(voter.id))
            player.press("Rolled 1")
        case _:
            make(player, entered)


def set_up(player, projector, pour):
    """Yields at the edges and at the pour, and then starts a game with real dice."""
    player.press("New game", "An IP camera")
    player.type("http", "http://127.0.0.1:9/video")
    player.type("34x34", "30x30")
    player.press("Next")
    projector.connect()
    list(projector.show(player, pour))
    yield player, "The edges"
    player.press("Clockwise", "We roll our own", "Next")
    yield player, "The pour"
    for piece in (piece for piece in player.screen.landscape.pieces if not piece.sure):
        is_poured = any(dist(piece.centre, bead.centre) < 0.3 for bead in POUR.beads)
        player.press("Check", "It is clear" if is_poured else "Not there")
        player.wait(lambda piece=piece: piece not in player.screen.landscape.pieces)
    player.press("Start the game")


def resume(player, projector, last_frame):
    player.press("Resume")
    projector.connect()
    photo, time_s = last_frame
    list(projector.show(player, [(photo, time_s - 0.1 * n) for n in range(19, -1, -1)]))


def play(open_app, projector, taps, on_screen=(), resume_before=None):
    """Four people sit at the table. Nothing is entered but passes, answers and the moves of the scenes `on_screen`.

    Yields the player, with a name for the moment, at each step. `taps` is a Counter, by turn.
    """
    player, film, scripted = open_app(), scenes(seated=True), begin(POUR)
    last = next(film)[1]
    yield from set_up(player, projector, last)

    def counting(do, *arguments):
        turn, before = player.game.turn, player.taps
        do(*arguments)
        taps[turn] += player.taps - before

    for scene, frames in film:
        if scene.name == resume_before:
            resume(player := open_app(), projector, last[-1])
            yield player, "Resumed"
        for entered in scene.entered:
            if entered == acts.Pass() or scene.name in on_screen:
                counting(enter, player, entered)
            script_enter(scripted, entered)
        if scene.answer is Answer.CONFIRM:
            scripted.play(acts.TakeStance(x=scene.placed.x, y=scene.placed.y))
        yield player, f"Before: {scene.name}"
        for sight in projector.show(player, last := frames):
            yield player, f"{sight.view}: {scene.name}"
        yield player, f"After: {scene.name}"
        if scene.answer in ANSWERS:
            counting(player.press, ANSWERS[scene.answer])
        while player.screen.view.prompt == "confirming":
            rates = [f"{rate} in" for rate in scripted.game.backpedalling.values()]
            counting(player.press, rates[0] if "backpedal?" in player.told else "Yes")
        assert player.game.voters == scripted.game.voters, f"{scene.name}:\n{player.told}"
