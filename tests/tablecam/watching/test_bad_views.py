import cv2
import numpy as np
import pytest

from tablecam.landscape import turn_between
from tablecam.vision.photo import Photo
from tablecam.watching.sight import View
from tablecam.watching.watcher import FLIPPED, WARY_S, Watcher
from tablecam_calibration.solve import Calibration
from tests.films.visits import TABLE, Shoot, by_id, differing, news, stills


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
    assert not differing(by_id(shoot.opening[-1].reading), by_id(shoot.sight.reading))
    assert shoot.sight.camera.size_px == (1600, 1200)


@pytest.mark.parametrize(("blur_px", "view"), [(0.8, View.CLEAR), (2.5, View.BLURRED), (6, View.BLURRED)])
def test_a_camera_that_hunts_for_focus_loses_no_piece(blur_px, view):
    shoot = Shoot("pour")
    blurred = shoot.hold(0.9, cv2.GaussianBlur(shoot.still.pixels, (0, 0), blur_px))
    assert not news(blurred + shoot.hold(0.9))
    assert (blurred[-1].view, shoot.sight.view) == (view, View.CLEAR)


def test_a_picture_that_stays_soft_is_watched_in_the_end():
    shoot = Shoot("pour")
    soft = cv2.GaussianBlur(shoot.still.pixels, (0, 0), 2.5)
    assert {sight.view for sight in shoot.hold(9, soft)[2:]} == {View.BLURRED}
    assert shoot.hold(2, soft)[-1].view is View.CLEAR


def test_a_camera_that_has_just_been_opened_is_read_once_its_exposure_has_settled():
    watcher, pixels = Watcher(TABLE), stills()["pour"].pixels
    gains = np.r_[np.linspace(0.3, 1, 12), np.ones(8)]
    sights = [watcher.see(Photo(cv2.convertScaleAbs(pixels, alpha=gain)), n / 10) for n, gain in enumerate(gains)]
    assert [sight.reading for sight in sights[:12]] == [None] * 12
    assert len(news(sights)) == 1


def test_a_camera_that_starts_out_of_focus_reads_the_table_again_once_it_is_sharp():
    shoot = Shoot("stance")
    whole, shoot.watcher = shoot.sight.reading, Watcher(TABLE)
    first = shoot.hold(1.5, cv2.GaussianBlur(shoot.still.pixels, (0, 0), 2.5))[-1].reading
    readings = (whole, first, shoot.hold(1.5)[-1].reading)
    true, soft, sharp = (sorted(piece.description for piece in each.pieces) for each in readings)
    assert soft != sharp == true


def test_something_in_front_of_the_camera_changes_nothing_even_if_it_looks_like_a_table():
    shoot = Shoot("pour")
    sights = shoot.hold(0.9, stills()["empty"].pixels[::-1, ::-1].copy())
    assert (sights[-1].view, sights[-1].camera) == (View.MOVED, None)
    assert not news(sights + shoot.hold(0.9))
    assert shoot.sight.view is View.CLEAR


@pytest.mark.parametrize(("edges_in_doubt", "view"), [(False, View.CLEAR), (True, View.MOVED)])
def test_another_table_is_believed_in_the_end_unless_its_edges_are_in_doubt(edges_in_doubt, view, monkeypatch):
    shoot, other = Shoot("pour"), Photo(stills()["empty"].pixels[::-1, ::-1].copy())
    shoot.hold(0.4, other.pixels)
    monkeypatch.setattr(Calibration, "in_doubt", edges_in_doubt)
    assert shoot.watcher.see(other, shoot.sight.time_s + WARY_S).view is view


def test_night_mode_is_named_and_no_piece_is_vouched_for_through_a_sway():
    shoot = Shoot("stance")
    grey = cv2.cvtColor(cv2.cvtColor(stills()["sway"].pixels, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    assert not news(shoot.hold(0.9, grey))
    assert (shoot.sight.view, shoot.sight.hidden) == (View.GREY, by_id(shoot.sight.reading).keys())
    assert "colour" in shoot.sight.message
    assert len(news(shoot.cut_to("sway"))) == 1


def test_a_picture_that_turns_into_its_mirror_image_is_put_right():
    shoot = Shoot("topple")
    before = shoot.sight.reading
    assert not news(shoot.hold(0.9, stills()["topple"].pixels[:, ::-1].copy()))
    assert (shoot.sight.message, shoot.watcher.learned.mirrored) == (FLIPPED, True)
    [spun] = news(shoot.hold(0.9, stills()["spin"].pixels[:, ::-1].copy()))
    [turn] = [turn_between(each, spun.reading.piece(each.id)) for each in before.pyramids if each.lying]
    assert turn == pytest.approx(30, abs=6)


@pytest.mark.parametrize(("gains", "view"), [(0.03, View.DARK), ((1, 0.8, 0.9), View.GREY)], ids=["dark", "infrared"])
def test_a_first_picture_that_cannot_be_read_gives_the_cause_and_no_reading(gains, view):
    sight = Watcher(TABLE).see_photo(
        Photo((stills()["pour"].pixels[..., [1, 1, 1]] * np.array(gains)).astype(np.uint8))
    )
    assert (sight.view, sight.reading) == (view, None)


def test_a_phone_that_is_being_swung_is_not_read_until_it_is_steady():
    watcher, pixels = Watcher(TABLE), stills()["pour"].pixels
    slides_px = np.r_[np.arange(-160, 0, 40), np.zeros(6, int)]
    sights = [watcher.see(Photo(np.roll(pixels, slide, 1)), n / 5) for n, slide in enumerate(slides_px)]
    assert [bool(sight.camera) for sight in sights] == [False] * 5 + [True] * 5


def test_a_tint_that_comes_in_mid_game_changes_no_voter():
    shoot = Shoot("stance")
    before = by_id(shoot.sight.reading)
    tinted, swayed = (
        np.clip(stills()[event].pixels * np.float32([0.45, 0.7, 1.4]), 0, 255).astype(np.uint8)
        for event in ("stance", "sway")
    )
    assert not news(shoot.hold(1.5, tinted))
    assert [len(differing(before, by_id(sight.reading))) for sight in news(shoot.hold(1.5, swayed))] == [1]
