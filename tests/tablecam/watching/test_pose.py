"""A plain table with few or no marks on it, drawn flat."""

import cv2
import numpy as np
import pytest

from tablecam.vision.photo import Photo
from tablecam.vision.scanning import scan
from tablecam.watching.sight import View
from tablecam.watching.watcher import Watcher
from tablecam_calibration.camera import Camera, at_height
from tablecam_calibration.drift import Marks, reposed
from tests.films.visits import TABLE, Shoot, by_id, differing, news, photo

CAMERA = Camera.looking_at((15, 14, 0), (17, -8, 42), (960, 720), 950)


def drawn(card_at=None, slid_px=0, glints_in=()):
    pixels = np.full((720, 960, 3), (50, 60, 80), np.uint8)

    def fill(corners_in, colour):
        corners = CAMERA.project(at_height(corners_in)) + slid_px
        cv2.fillConvexPoly(pixels, (corners * 16).round().astype(np.int32), colour, cv2.LINE_AA, 4)

    fill(TABLE.corners_in, (190, 160, 120))
    for row, column in np.argwhere(np.random.default_rng(0).random((7, 7)) < 0.4) if card_at else ():
        fill(np.array(TABLE.corners_in) / 60 + card_at + (row * 1.1, column * 1.1), (30, 30, 30))
    for place in glints_in:
        fill(np.array(TABLE.corners_in) / 60 + place, (255, 255, 255))
    return Photo(cv2.GaussianBlur(pixels, (0, 0), 0.8))


def corners_moved_px(before, after):
    watcher = Watcher(TABLE)
    sights = [watcher.see(before if number < 6 else after, number / 10) for number in range(14)]
    assert sights[-1].view is View.CLEAR
    return np.subtract(sights[-1].reading.table.corners, sights[5].reading.table.corners)


def test_marks_that_slide_on_the_table_are_no_knock():
    assert corners_moved_px(drawn((11, 11)), drawn((11.4, 11.2))) == pytest.approx(0, abs=0.2)


def test_glints_that_shift_with_the_light_are_no_knock():
    places = np.random.default_rng(0).uniform(2, 27, (30, 2))
    assert corners_moved_px(drawn(glints_in=places), drawn(glints_in=places[:17] + 0.1)) == pytest.approx(0, abs=0.2)


def test_marks_that_are_all_lost_with_the_light_do_not_lose_the_table(monkeypatch):
    picture, watcher = drawn(glints_in=np.random.default_rng(0).uniform(2, 27, (30, 2))), Watcher(TABLE)
    assert [watcher.see(picture, number / 10) for number in range(6)][-1].view is View.CLEAR
    monkeypatch.setattr(Marks, "find", lambda *_: (np.empty((0, 2)),) * 2)
    assert {watcher.see(picture, number / 10).view for number in range(6, 20)} == {View.CLEAR}


def test_after_a_knock_the_pieces_put_right_what_the_marks_put_wrong(monkeypatch):
    shoot, find = Shoot("spin"), Marks.find
    # As glints do, every mark lands a quarter of an inch from its place.
    monkeypatch.setattr(Marks, "find", lambda marks, picture: misled(marks, *find(marks, picture)))
    keyframe_marks, before = shoot.watcher._latest.feed.monitor._keyframe.marks, by_id(shoot.sight.reading)

    def misled(marks, were, are):
        return were, are + 2 * (marks is keyframe_marks)

    assert not news(shoot.cut_to("knock"))
    assert not differing(before, by_id(shoot.sight.reading))


def test_an_outline_that_the_marks_put_wrong_after_a_knock_is_mended_by_the_edge():
    places, watcher = np.random.default_rng(0).uniform(2, 27, (30, 2)), Watcher(TABLE)
    before, after = drawn(glints_in=places), drawn(glints_in=places + 0.15, slid_px=12)
    sights = [watcher.see(before if number < 16 else after, number / 10) for number in range(40)]
    assert np.subtract(sights[-1].reading.table.corners, sights[15].reading.table.corners) == pytest.approx(12, abs=1)


@pytest.mark.parametrize("slid_px", [3, 25])
def test_a_knock_is_noticed_on_a_table_with_no_marks(slid_px):
    assert corners_moved_px(drawn(), drawn(slid_px=slid_px)) == pytest.approx(slid_px, abs=1)


def test_a_camera_that_is_reposed_many_times_keeps_its_lens_and_its_doubts():
    calibration = scan(photo("spin"), TABLE).calibration
    camera, points = calibration.camera, at_height(np.random.default_rng(0).uniform(5, 25, (12, 2)))
    moved = calibration
    for share in np.linspace(-1, 1, 100):
        moved = reposed(moved, points, camera.project(points - share * np.array([0.5, -0.3, 0])))
    assert moved.camera.position_in == pytest.approx(camera.position_in + np.array([0.5, -0.3, 0]), abs=1e-3)
    assert moved.camera.focal_px == camera.focal_px
    assert moved.spread_in(points, 5) == pytest.approx(calibration.spread_in(points, 5), rel=0.15)
