from dataclasses import replace
from itertools import count, pairwise

import cv2
import numpy as np
import pytest

from tablecam.pieces import Size
from tablecam.vision.photo import Photo
from tablecam.watching import patches, vigil
from tablecam.watching.sight import View
from tablecam.watching.watcher import Watcher
from tests.films.visits import TABLE, Shoot, news, stills, true_place
from training.render.filming import Arm

NO_NEWS = ("knock", "mug", "mug gone", "light", "other side")


def by_id(reading):
    return {piece.id: (piece.description, piece.centre) for piece in reading.pieces}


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


@pytest.mark.parametrize(
    "arm",
    [
        Arm(),
        Arm(200, skin=(205, 203, 200), sleeve=(205, 203, 200), shadow_depth=0.1),
        Arm(330, sleeve=(50, 70, 50), shadow_depth=0.5, shadow_blur_in=0.1),
    ],
    ids=["plain", "the table's colour", "the floor's colour with a hard shadow"],
)
def test_a_resting_hand_is_not_stillness(arm):
    shoot = Shoot("pour")
    sights = shoot.reach("stance", arm, rest_s=2.5)[3:-2]
    assert {sight.view for sight in sights} == {View.HAND}
    assert {sight.reading for sight in sights} == {shoot.opening[-1].reading}


@pytest.mark.parametrize("skin", [(205, 155, 120), (200, 198, 196)], ids=["skin", "the table's colour"])
def test_a_hand_that_is_only_just_over_a_corner_is_a_hand(skin):
    shoot = Shoot("pour")
    arm = Arm(100, skin, shadow_in=(2, 1), shadow_depth=0.4, shadow_blur_in=1)
    assert shoot.hold(0.9, shoot.with_arm((3, 4), arm))[-1].view is View.HAND
    assert shoot.hold(0.7)[-1].view is View.CLEAR


def test_an_arm_that_stays_comes_to_hide_only_its_own_patch(monkeypatch):
    monkeypatch.setattr(vigil, "PARKED_S", 1)
    shoot = Shoot("stance")
    everyone, elbow = by_id(shoot.sight.reading), ((15, 15), Arm(10))
    sights = shoot.hold(2.8, shoot.with_arm(*elbow))
    assert (sights[4].view, sights[-1].view, news(sights)) == (View.HAND, View.CLEAR, [])
    assert 0 < len(sights[-1].hidden) < 20
    shoot.hold(0.5, Arm(270).over(shoot.with_arm(*elbow), shoot.still.camera, np.array([25, 20])))
    assert shoot.sight.view is View.HAND
    assert not news(shoot.hold(0.9))
    assert (shoot.sight.view, shoot.sight.hidden, by_id(shoot.sight.reading)) == (View.CLEAR, set(), everyone)


def test_what_a_hand_hid_at_the_start_is_read_when_it_leaves():
    shoot = Shoot("pour")
    whole, shoot.watcher = len(shoot.sight.reading.pieces), Watcher(TABLE)
    shoot.hold(0.9, shoot.with_arm((15, 17)))
    assert len(news(shoot.hold(0.9))) == 1
    assert len(shoot.sight.reading.pieces) == whole


def test_a_mug_hides_only_its_own_patch():
    shoot = Shoot("nudge")
    assert not news(shoot.cut_to("mug"))
    sight, mug = shoot.sight, stills()["mug"].spot
    hidden = [true_place(sight, "mug", sight.reading.piece(id)) for id in sight.hidden]
    assert sorted(np.linalg.norm(np.subtract(hidden, mug), axis=1))[0] < 0.2
    assert np.linalg.norm(np.subtract(hidden, mug), axis=1).max() < 3
    assert "hidden" in sight.message
    assert [each.hidden for each in news(shoot.cut_to("sway by a mug"))] == [sight.hidden]
    assert not news(shoot.cut_to("mug gone"))
    assert shoot.sight.hidden == set()


def test_a_piece_that_is_not_there_when_the_mug_is_lifted_has_gone():
    shoot = Shoot("nudge")
    shoot.cut_to("mug")
    hidden, pixels = shoot.sight.hidden, shoot.still.pixels.copy()
    column, row = shoot.still.camera.project(np.array([*shoot.still.spot, 0])).astype(int)
    patch = np.s_[row - 150 : row + 150, column - 150 : column + 150]
    pixels[patch] = stills()["nudge"].pixels[patch]
    bead = np.zeros(pixels.shape[:2], np.uint8)
    cv2.circle(bead, (int(column), int(row)), 14, (1,), cv2.FILLED)
    assert len(news(shoot.hold(0.9, cv2.inpaint(pixels, bead, 3, cv2.INPAINT_TELEA)))) == 1
    assert len(hidden - by_id(shoot.sight.reading).keys()) == 1


def test_a_change_in_a_shadow_that_falls_across_the_table_is_read():
    shoot = Shoot("pour")
    shaded = stills()["stance"].pixels.copy()
    column = int(shoot.still.camera.project(np.array([*stills()["stance"].spot, 0]))[0])
    shaded[:, column - 120 : column + 120] = shaded[:, column - 120 : column + 120] * 0.6
    [sight] = news(shoot.hold(0.9, shaded))
    assert (len(sight.reading.pieces), sight.hidden) == (len(shoot.opening[-1].reading.pieces) + 1, set())


def test_darkness_is_named_and_what_changed_in_it_is_read_afterwards():
    shoot = Shoot("pour")
    shoot.hold(0.5, shoot.still.pixels // 14)
    assert (shoot.sight.view, shoot.sight.reading) == (View.DARK, shoot.opening[-1].reading)
    assert len(news(shoot.hold(0.9, stills()["stance"].pixels // 2))) == 1


def test_a_view_that_never_stops_flickering_is_still_read():
    shoot = Shoot("pour")

    def flickering():
        for number in range(32):
            pixels = stills()["stance"].pixels.copy()
            column, row = shoot.still.camera.project(np.array([2, 15, 0])).astype(int)
            pixels[row : row + 40, column : column + 4] = number * 97 % 255
            yield shoot.filming.frame(pixels)

    assert len(news(shoot.show(flickering()))) == 1


def test_a_camera_that_sags_is_followed():
    shoot = Shoot("pour")
    pixels, size = shoot.still.pixels, shoot.still.camera.size_px
    sagging = (cv2.warpAffine(pixels, np.array([[1, 0, 0], [0, 1, step / 10]]), size) for step in range(61))
    assert not news(shoot.show(map(shoot.filming.frame, sagging)))
    moved_px = np.subtract(shoot.sight.reading.table.corners, shoot.opening[-1].reading.table.corners)
    assert moved_px.mean(0) == pytest.approx((0, 6), abs=1.5)


def test_a_piece_that_a_knock_puts_out_of_the_picture_is_hidden():
    shoot = Shoot("pour")
    whole, pixels = shoot.sight.reading, shoot.still.pixels
    rows = round(max(piece.pixel[1] for piece in whole.pieces)) + 18
    shoot.watcher = Watcher(TABLE, whole.table.corners)
    lowest = max(shoot.hold(0.6, pixels[:rows])[-1].reading.pieces, key=lambda piece: piece.pixel[1])
    assert not news(shoot.hold(0.7, np.roll(pixels, 28, axis=0)[:rows]))
    assert (shoot.sight.view, lowest.id in shoot.sight.hidden) == (View.CLEAR, True)
    assert not news(shoot.hold(0.7, pixels[:rows]))
    assert (shoot.sight.view, shoot.sight.hidden) == (View.CLEAR, set())


def test_a_picture_that_a_phone_zooms_and_shifts_is_followed():
    shoot = Shoot("pour")
    warp = np.array([[1.04, 0, 5], [0, 1.04, -20]])
    assert not news(shoot.hold(0.7, cv2.warpAffine(shoot.still.pixels, warp, shoot.still.camera.size_px)))
    corners = np.c_[shoot.opening[-1].reading.table.corners, np.ones(4)] @ warp.T
    assert np.array(shoot.sight.reading.table.corners) == pytest.approx(corners, abs=6)


def test_a_stream_that_comes_back_at_another_size_keeps_its_pieces():
    shoot = Shoot("pour")
    assert not news(shoot.hold(0.9, cv2.resize(shoot.still.pixels, None, fx=1.25, fy=1.25)))
    assert by_id(shoot.sight.reading) == by_id(shoot.opening[-1].reading)
    assert shoot.sight.camera.size_px == (1600, 1200)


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


def test_a_camera_that_hunts_for_focus_loses_no_piece():
    shoot = Shoot("pour")
    blurred = shoot.hold(0.9, cv2.GaussianBlur(shoot.still.pixels, (0, 0), 6))
    assert not news(blurred + shoot.hold(0.9))
    assert (blurred[-1].view, shoot.sight.view) == (View.BLURRED, View.CLEAR)


def test_something_in_front_of_the_camera_changes_nothing_even_if_it_looks_like_a_table():
    shoot = Shoot("pour")
    sights = shoot.hold(0.9, stills()["empty"].pixels[::-1, ::-1].copy())
    assert (sights[-1].view, sights[-1].camera) == (View.MOVED, None)
    assert not news(sights + shoot.hold(0.9))
    assert shoot.sight.view is View.CLEAR


def test_a_voter_under_something_small_is_hidden_and_not_gone():
    shoot = Shoot("stance")
    place, pixels = stills()["sway"].spot, shoot.still.pixels.copy()
    column, row = shoot.still.camera.project(np.array([*place, 0.17])).astype(int)
    pixels[row - 11 : row + 11, column - 50 : column + 50] = (20, 20, 25)
    assert not news(shoot.hold(0.9, pixels))
    assert shoot.piece_at(place).id in shoot.sight.hidden
    assert not news(shoot.hold(0.9))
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
