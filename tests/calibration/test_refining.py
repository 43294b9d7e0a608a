from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.edges import outline_error_in
from tablecam_calibration.calibrate import from_corners, from_edges
from tablecam_calibration.camera import at_height
from tablecam_calibration.drift import turned
from tablecam_calibration.edges import find_edges
from tablecam_calibration.refining import improves_on, refined
from tablecam_calibration.solve import solve
from tablecam_calibration.table_size import TableSize
from tablecam_calibration.tracing import Search
from training.render.bare_tables import BareTable

SQUARE = BareTable(TableSize(34, 34), corner_in=2, rim_in=0.6, thickness_in=1.2, height_in=28)
ROUND = BareTable(TableSize.round(36), rim_in=0.5, thickness_in=1, height_in=28)


class View:
    def __init__(self, table):
        self.size, self.camera = table.size, table.view(58, 20, size_px=(960, 720), distortion=-0.03, fill=0.85)
        self.picture = table.picture(np.random.default_rng(3), self.camera)
        self.first = from_edges(self.picture, self.size, self.camera.focal_px)

    def with_sleeves(self, *bearings_deg):
        picture = self.picture.copy()
        for bearing in bearings_deg:
            place = self.size.pale.nearest_inside(self.size.pale.turned((99, self.size.depth_in / 2), bearing))
            pixel = self.camera.project(at_height(place))
            cv2.circle(picture, pixel.astype(int), 70, (40, 60, 150), -1)
        return picture


@pytest.fixture(scope="module", params=[SQUARE, ROUND], ids=["square", "round"])
def view(request):
    return View(request.param)


def test_a_knock_is_followed_in_the_same_axes(view):
    knocked = cv2.warpAffine(view.picture, np.float32([[1, 0, 14], [0, 1, -9]]), (960, 720))
    truth = replace(view.camera, off_centre_px=(14, -9))
    after = refined(view.first, knocked)
    assert outline_error_in(view.first, truth) > 0.7
    assert outline_error_in(after, truth) < 0.1
    assert np.abs(after.corners_px - view.first.corners_px - (14, -9)).max() < 8


def test_stretches_seen_at_different_times_add_up(view):
    first = from_edges(view.with_sleeves(0, 90, 180), view.size)
    pooled = refined(first, view.with_sleeves(45, 135, 225, 270))
    assert first.support < 0.85 < 0.93 < pooled.support
    assert outline_error_in(pooled, view.camera) < 0.1
    assert improves_on(pooled, first, view.picture)
    assert not improves_on(first, pooled, view.picture)
    assert not improves_on(pooled, pooled, view.picture)


@pytest.mark.parametrize(("first_hidden_deg", "still_doubted"), [((0, 90, 180, 270), True), ((), False)])
def test_a_doubt_about_a_side_lasts_until_all_of_it_has_been_seen(first_hidden_deg, still_doubted):
    view = View(SQUARE)
    first = from_edges(view.with_sleeves(*first_hidden_deg), view.size)
    doubted = replace(first, evidence=replace(first.evidence, doubts_in=np.ones(4)))
    assert refined(doubted, view.with_sleeves(*range(0, 360, 45))).in_doubt is still_doubted


@pytest.mark.parametrize(("out_px", "improves"), [(0, False), (2, True), (30, False)])
def test_part_of_an_edge_puts_right_an_outline_that_has_drifted_but_does_not_overturn_one(out_px, improves):
    view = View(SQUARE)
    picture = np.roll(view.with_sleeves(0, 90, 180, 270), out_px, axis=(0, 1))
    assert improves_on(from_edges(picture, view.size), view.first, picture) is improves


def test_part_of_an_edge_overturns_an_outline_that_barely_fits_its_own_points():
    view = View(SQUARE)
    picture = np.roll(view.with_sleeves(0, 90, 180, 270), 12, axis=(0, 1))
    strained = replace(view.first, misfit=0.95 * len(view.first.evidence.sides))
    assert not strained.in_doubt
    assert improves_on(fresh := from_edges(picture, view.size), strained, picture)
    assert not improves_on(fresh, view.first, picture)


def test_an_outline_in_doubt_never_improves_on_one_that_is_not(view):
    doubted = replace(view.first, evidence=replace(view.first.evidence, doubts_in=np.ones(4)))
    assert not improves_on(doubted, from_edges(view.with_sleeves(0, 90, 180), view.size), view.picture)


def test_an_outline_that_lacks_a_side_gives_way_to_one_that_shows_parts_of_all_four():
    view = View(SQUARE)
    picture = view.with_sleeves(0, 90, 180, 270)
    evidence, all_four = view.first.evidence.without(1), from_edges(picture, view.size)
    three = solve(replace(evidence, lens=replace(evidence.lens, focal_px=0.8 * view.camera.focal_px)), view.camera)
    assert not three.in_doubt
    assert three.apart_in(all_four) > 0.5
    assert improves_on(all_four, three, picture)
    assert not improves_on(three, all_four, picture)
    assert not improves_on(three, replace(view.first, misfit=1e3), picture)


def test_pooling_survives_a_change_of_axes(view):
    first = turned(from_edges(view.with_sleeves(0, 90, 180), view.size), 90)
    pooled = refined(first, view.with_sleeves(45, 135, 225, 270))
    assert pooled.support > 0.93
    assert pooled.apart_in(first) < 0.3


def test_places_said_to_be_covered_are_skipped(view):
    by_hand = from_corners(view.first.handles_px, view.camera.size_px, view.size)
    after = refined(by_hand, view.picture, covered=lambda places: np.abs(places[:, 0] - 17) < 5)
    assert (np.abs(after.camera.locate(after.evidence.points_px)[:, 0] - 17) > 4).all()
    assert by_hand.support == 0 < 0.6 < after.support < 0.9


def test_a_short_reach_keeps_to_the_line_that_was_set_by_hand(view):
    inner = view.size.pale.nearest_inside(view.size.handles_in, 0.55)
    by_hand = from_corners(view.camera.project(at_height(inner)), view.camera.size_px, view.size)
    assert outline_error_in(refined(by_hand, view.picture, reach_in=0.25), view.camera) > 0.4
    assert outline_error_in(refined(by_hand, view.picture), view.camera) < 0.1


def test_a_picture_without_the_table_refines_nothing(view):
    assert refined(view.first, np.full_like(view.picture, 90)) is None
    assert refined(view.first, np.random.default_rng(0).integers(0, 255, view.picture.shape, np.uint8)) is None


def test_a_camera_that_is_far_astray_finds_no_edge():
    corners_px = np.array([(0, 9e5), (9e5, 9e5), (9e5, 0), (0, 0)])
    assert find_edges(np.zeros((720, 960, 3), np.uint8), corners_px, SQUARE.size, Search()) is None
