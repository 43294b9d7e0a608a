from itertools import pairwise
from math import dist

import cv2
import numpy as np
import pytest

from tablecam.vision.photo import Photo
from tablecam.watching import patches
from tablecam.watching.background import Background
from tablecam.watching.sight import View
from tablecam.watching.watcher import Watcher
from tests.films.visits import TABLE, Shoot, by_id, differing, news, photo, stills
from training.render.filming import Arm

NO_NEWS = ("knock", "mug", "mug gone", "light", "other side")


def test_each_change_is_reported_once_within_a_second_and_nothing_else_is():
    shoot = Shoot("empty", noise=3)
    assert [sight.reading.pieces for sight in news(shoot.opening)] == [()]
    for number, (before, after) in enumerate(pairwise(stills().values())):
        known, event = by_id(shoot.sight.reading), after.event
        assert not after.spot or not news(shoot.reach(event, Arm(bearing_deg=70 * number))), event
        assert len(news(shoot.cut_to(event))) == (event not in NO_NEWS), event
        assert shoot.sight.view in (View.CLEAR, View.HAND), event

        altered = [piece for piece in after.landscape.pieces if piece not in before.landscape.pieces]
        now = by_id(shoot.sight.reading)
        assert len(now) == len(after.landscape.pieces), event
        assert len(differing(known, now)) == len(altered), event
        assert event in ("pour", "stance") or now.keys() <= known.keys(), event
        assert [shoot.piece_at(piece.centre).description for piece in altered] == [p.description for p in altered]


def test_a_change_of_lamp_is_no_hand():
    shoot = Shoot("mug gone")
    shoot.hold(1)
    shoot.still = stills()["light"]
    one_side = np.linspace(0.45, 1, shoot.still.pixels.shape[1])[:, None]
    assert not news(shoot.hold(0.9, (shoot.still.pixels * one_side).astype(np.uint8)))
    assert not shoot.sight.hidden
    assert len(news(shoot.hold(0.9, (stills()["strengthen"].pixels * one_side).astype(np.uint8)))) == 1


def test_only_what_changed_is_read_again(monkeypatch):
    shoot, extents_in, read_patch = Shoot("stance"), [], patches.read_patch

    def noting(photo, calibration, spots_in, *more):
        extents_in.append(np.ptp(spots_in, axis=-2).max())
        return read_patch(photo, calibration, spots_in, *more)

    shoot.hold(1)  # What is in doubt has a few more looks at first.
    monkeypatch.setattr(patches, "read_patch", noting)
    shoot.hold(2.5)
    assert extents_in == []
    shoot.cut_to("sway")
    assert 0 < len(extents_in) <= 3
    assert max(extents_in) < 7


def test_a_piece_in_focus_is_measured_with_a_hand_beside_it():
    shoot = Shoot("pour")
    before, true_spot = shoot.sight, stills()["stance"].spot
    spot = before.camera.locate(shoot.still.camera.project(np.array([*true_spot, 0])))
    shoot.watcher.focus([tuple(spot + 0.7)])
    shoot.still = stills()["stance"]
    shoot.hold(0.5, shoot.with_arm(np.add(true_spot, (0, -1.3))))
    [stance] = [piece for piece in shoot.sight.glimpsed if piece.id not in by_id(before.reading)]
    assert (shoot.sight.view, by_id(shoot.sight.reading)) == (View.HAND, by_id(before.reading))
    assert stance.centre == pytest.approx(spot, abs=1 / 8)
    shoot.watcher.focus([])
    assert shoot.hold(0.1)[0].glimpsed == ()


def test_a_view_with_no_table_says_what_to_do():
    watcher, floor = Watcher(TABLE), Photo(cv2.resize(stills()["pour"].pixels[:90, :120], (640, 480)))
    sight = [watcher.see(floor, number / 10) for number in range(8)][-1]
    assert (sight.view, sight.reading) == (View.NO_TABLE, None)
    assert sight.message.startswith("No table found")


def test_a_table_that_is_swept_is_empty():
    shoot = Shoot("spin")
    assert [sight.reading.pieces for sight in news(shoot.cut_to("empty"))] == [()]
    assert shoot.sight.hidden == set()


def slid(shoot, piece, by_px):
    pixels, (column, row) = shoot.still.pixels.copy(), np.array(piece.pixel, int)
    patch = np.s_[row - 30 : row + 30, column - 30 : column + 40]
    pixels[patch] = cv2.warpAffine(pixels, np.array([[1, 0, by_px], [0, 1, 0]]), shoot.still.camera.size_px)[patch]
    return pixels


def test_slides_too_small_to_be_news_add_up():
    shoot = Shoot("stance")
    stance = shoot.piece_at(shoot.still.spot)
    reports = [len(news(shoot.hold(1.3, slid(shoot, stance, 1.2 * step)))) for step in range(1, 7)]
    true_in = 7.2 / shoot.sight.camera.px_per_in(np.array([*stance.centre, 0]))
    assert reports[0] == 0 < sum(reports)
    assert dist(shoot.sight.reading.piece(stance.id).centre, stance.centre) == pytest.approx(true_in, abs=0.1)


def test_a_small_move_between_photos_is_seen():
    shoot, watcher = Shoot("stance"), Watcher(TABLE)
    stance = watcher.see_photo(photo("stance")).reading.piece(shoot.piece_at(shoot.still.spot).id)
    by_px = 0.2 * shoot.sight.camera.px_per_in(np.array([*stance.centre, 0]))
    sight = watcher.see_photo(Photo(slid(shoot, stance, by_px)))
    assert sight.changed
    assert dist(sight.reading.piece(stance.id).centre, stance.centre) == pytest.approx(0.2, abs=0.05)


def test_beads_that_are_too_faint_to_draw_a_look_are_reported_with_the_rest_of_the_pour(monkeypatch):
    shoot, differs = Shoot("empty"), Background.differs
    shoot.hold(1)
    monkeypatch.setattr(Background, "differs", lambda own, view: differs(own, view) & (view.grid.inside_in > 8))
    [sight] = news(shoot.reach("pour") + shoot.hold(1.5))
    assert len(sight.reading.pieces) == len(shoot.still.landscape.pieces)
