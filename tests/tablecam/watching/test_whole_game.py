"""A game from its pour to its win, from rendered video through the real detector."""

from itertools import islice, pairwise
from math import dist

import pytest

from tablecam.game import acts
from tablecam.referee.following import Follower
from tablecam.referee.pour_check import check_pour
from tablecam.watching.watcher import Watcher
from tablecam_calibration.table_size import TableSize
from tests.films.game import POUR, SCRIPT, Answer, begin, enter, scenes


def by_the_script():
    """The same game with no camera, every piece entered at its true place."""
    referee = begin(POUR)
    for scene in SCRIPT:
        for entered in scene.entered:
            enter(referee, entered)
        if scene.answer is Answer.CONFIRM:
            referee.play(acts.TakeStance(x=scene.placed.x, y=scene.placed.y))
    return referee


def events(referee):
    return [event for entry in referee.history.entries for event in entry.events]


def test_a_whole_game_with_a_misreading_an_illegal_move_and_a_knock_ends_with_the_right_log():
    watcher, film = Watcher(TableSize(30, 30)), scenes()
    pour = [watcher.see(*frame) for frame in next(film)[1]][-1].reading
    assert check_pour(pour, players=2).words.startswith("40 of 40 voters")
    referee = begin(pour)
    follower = Follower(referee)

    for scene, frames in film:
        for entered in scene.entered:
            enter(referee, entered)
        assert bool(follower.chores) == (bool(scene.entered) or scene.name == "Red takes it back"), scene.name
        sights = [watcher.see(*frame) for frame in frames]
        for sight in sights:
            follower.see(sight.reading, sight.hidden)
        follower.take_sure_moves()
        assert sum(sight.changed for sight in sights) == (not scene.knock), scene.name
        assert follower.chores == [], scene.name

        if scene.answer is Answer.PUT_BACK and follower.move:
            follower.decline(follower.move)
        findings = follower.findings
        stray = [scene.placed.description] if scene.answer in (Answer.PUT_BACK, Answer.MISREAD) else []
        assert [finding.pair.seen.description for finding in findings] == stray, scene.name
        if scene.answer is Answer.PUT_BACK:
            assert findings[0].ruling == 4
            assert findings[0].words.endswith("It is Blue's turn.")
            follower.put_back(findings)
        elif scene.answer is Answer.MISREAD:
            watcher.correct(follower.misread(findings))
            follower.see(watcher.reading, watcher.hidden)
        assert follower.findings == [], scene.name
        watcher.teach(referee.game.landscape)

    logged, scripted = events(referee), events(by_the_script())
    assert [event.kind for event in logged] == [event.kind for event in scripted]
    for ours, true in zip(logged, scripted, strict=True):
        if hasattr(true, "change"):
            assert (ours.change.removed, ours.backpedalling) == (true.change.removed, true.backpedalling)
            for piece, real in zip(ours.change.pieces, true.change.pieces, strict=True):
                assert piece.description == real.description
                assert dist(piece.centre, real.centre) < 1 / 8
    assert (logged[-1].ending, logged[-1].winners, referee.game.turn) == ("voters", ("red",), 19)
    assert {bead.id for bead in watcher.reading.beads} == {bead.id for bead in pour.beads}


def test_an_outline_that_followed_a_sleeve_mends_once_the_edge_shows():
    watcher, gaps_in = Watcher(TableSize(30, 30)), []
    for _, frames in islice(scenes(seated=True), 7):
        reading = [watcher.see(*frame) for frame in frames][-1].reading
        voters = [bead for bead in reading.beads if bead.colour == "clear"]
        gaps_in.append(max(min(dist(true.centre, bead.centre) for true in POUR.beads) for bead in voters))
    assert gaps_in[0] > 0.3 > 0.1 > gaps_in[-1]


@pytest.mark.parametrize("still_frames", range(14, 24, 3))
def test_a_knock_that_barely_shows_as_motion_is_no_news_whenever_it_comes(still_frames):
    before, after = next((one[-1][0], other[-1][0]) for (_, one), (scene, other) in pairwise(scenes()) if scene.knock)
    watcher = Watcher(TableSize(30, 30))
    sights = [watcher.see(photo, n / 8) for n, photo in enumerate([before] * still_frames + [after] * 10)]
    assert not any(sight.changed for sight in sights[still_frames:])
    assert len(sights[-1].reading.pieces) == len(sights[still_frames - 1].reading.pieces)
