from dataclasses import replace
from itertools import count, pairwise

import cv2
import numpy as np
import pytest

from tablecam.pieces import Size
from tablecam.vision.photo import Photo
from tablecam.watching import patches
from tablecam.watching.sight import View
from tablecam.watching.watcher import Watcher
from tests.films.visits import TABLE, Shoot, by_id, news, stills
from training.render.filming import Arm

NO_NEWS = ("knock", "mug", "mug gone", "light", "other side")


def test_each_change_is_reported_once_within_a_second_and_nothing_else_is():
    shoot = Shoot("empty", noise=3)
    assert [sight.reading.pieces for sight in news(shoot.opening)] == [()]
    for number, (before, after) in enumerate(pairwise(stills().values())):
        known, event = by_id(shoot.sight.reading), after.event
        assert not after.spot or not news(shoot.reach(event, Arm(bearing_deg=70 * number))), event
        assert len(news(shoot.cut_to(event))) == (event not in NO_NEWS), event
        assert shoot.sight.view is View.CLEAR, event

        altered = [piece for piece in after.landscape.pieces if piece not in before.landscape.pieces]
        now = by_id(shoot.sight.reading)
        assert len(now) == len(after.landscape.pieces), event
        assert sum(known.get(id) != piece for id, piece in now.items()) == len(altered), event
        assert event in ("pour", "stance") or now.keys() <= known.keys(), event
        assert [shoot.piece_at(piece.centre).description for piece in altered] == [p.description for p in altered]


def test_only_what_changed_is_read_again(monkeypatch):
    shoot, extents_in, read_patch = Shoot("stance"), [], patches.read_patch

    def noting(photo, calibration, spots_in, known):
        extents_in.append(np.ptp(spots_in, axis=0).max())
        return read_patch(photo, calibration, spots_in, known)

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
    assert (shoot.sight.view, shoot.sight.reading) == (View.HAND, before.reading)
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


@pytest.mark.parametrize("guided", [False, True])
def test_a_move_too_small_to_be_news_counts_for_a_piece_that_is_being_guided(guided):
    shoot = Shoot("stance")
    stance, pixels = shoot.piece_at(shoot.still.spot), shoot.still.pixels.copy()
    shoot.watcher.focus([stance.centre] * guided)
    column, row = np.array(stance.pixel, int)
    patch = np.s_[row - 30 : row + 30, column - 30 : column + 30]
    pixels[patch] = cv2.warpAffine(pixels, np.array([[1, 0, 1.5], [0, 1, 0]]), shoot.still.camera.size_px)[patch]
    shoot.reach("stance")
    shoot.hold(0.9, pixels)
    assert (shoot.sight.reading.piece(stance.id).centre != stance.centre) == guided


def test_a_new_pyramid_that_one_look_misreads_is_outvoted_and_not_sure(monkeypatch):
    shoot, read_patch, calls = Shoot("pour"), patches.read_patch, count()

    def wrong_at_first(*job):
        listing = read_patch(*job)
        wrong = tuple(pyramid.but(size=Size.LARGE) for pyramid in listing.pyramids)
        return listing if next(calls) else replace(listing, pyramids=wrong)

    monkeypatch.setattr(patches, "read_patch", wrong_at_first)
    shoot.cut_to("stance")
    stance = shoot.piece_at(shoot.still.spot)
    assert (stance.size, stance.sure) == (Size.SMALL, False)
