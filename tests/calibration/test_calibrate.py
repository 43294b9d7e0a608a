from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.edges import distance_errors_in, outline_error_in
from tablecam_calibration.calibrate import CalibrationError, from_corners, from_edges, settle_width
from tablecam_calibration.camera import at_height
from tablecam_calibration.evidence import USUAL_DISTORTION, Evidence, Lens, Rods
from tablecam_calibration.solve import solve
from tablecam_calibration.table_size import TableSize
from training.render import surfaces
from training.render.bare_tables import BareTable, Dressing

CARD = TableSize(34, 34)
RIMMED = BareTable(CARD, corner_in=2, rim_in=0.6, thickness_in=1.2, height_in=28)
THICK = BareTable(CARD, corner_in=1, thickness_in=1.5, height_in=28)
MAT = BareTable(TableSize(36, 24))


def corners_of(table, camera):
    return camera.project(at_height(table.size.corners_in))


@pytest.mark.parametrize("table", [RIMMED, THICK, MAT], ids=["rimmed", "thick", "mat"])
@pytest.mark.parametrize("view", [(35, 10, 0), (55, 45, 0), (70, 100, 180), (90, 0, 30)], ids=str)
def test_finds_the_outer_edge_of_the_top(table, view):
    camera = table.view(*view, distortion=-0.04)
    calibration = from_edges(table.picture(np.random.default_rng(3), camera), table.size)
    found = camera.locate(calibration.corners_px)
    assert outline_error_in(calibration, camera) < 0.15
    assert np.linalg.norm(found[1] - found[0]) == pytest.approx(table.size.width_in, abs=0.2)
    true, stated = distance_errors_in(calibration, camera)
    assert np.mean(true <= stated) > 0.9


def test_solves_the_lens_and_the_height():
    camera = RIMMED.view(50, 30, focal=0.6, distortion=-0.06)
    solved = from_edges(RIMMED.picture(np.random.default_rng(3), camera), CARD).camera
    assert solved.focal_px == pytest.approx(camera.focal_px, rel=0.03)
    assert solved.position_in[2] == pytest.approx(camera.position_in[2], rel=0.03)
    assert solved.distortion == pytest.approx(-0.06, abs=0.015)


@pytest.mark.parametrize("hidden", range(4))
def test_scatter_in_three_sides_does_not_pull_the_lens_from_the_one_expected(hidden):
    camera, sides = THICK.view(55, 3, focal=0.75, distortion=USUAL_DISTORTION), np.repeat(np.arange(4), 32)
    rng, corners = np.random.default_rng(hidden), np.array(CARD.corners_in)
    places = corners[sides] + rng.random((len(sides), 1)) * (corners[(sides + 1) % 4] - corners[sides])
    pixels = camera.project(at_height(places)) + rng.normal(0, 0.3, places.shape)
    evidence = Evidence(CARD, pixels, sides, np.full(len(sides), 0.3), Lens.expected(camera.size_px, None))
    assert solve(evidence.without(hidden), camera).camera.focal_px == pytest.approx(camera.focal_px, rel=0.03)


@pytest.mark.parametrize("seed", range(6))
def test_a_bare_surface_is_no_table(seed):
    floor = surfaces.material(np.random.default_rng(seed), 900)
    with pytest.raises(CalibrationError, match=r"no table found.*--corners"):
        from_edges((floor ** (1 / 2.2) * 255).astype(np.uint8), CARD)


@pytest.mark.parametrize(("table", "bearing"), [(THICK, 4), (MAT, 0), (MAT, 92)], ids=["square", "wide", "deep"])
def test_an_edge_out_of_the_picture_is_placed_by_the_size_and_the_lens(table, bearing):
    lowered, nod = table.view(62, bearing, size_px=(1200, 900), fill=0.95), cv2.Rodrigues(np.array([-0.01, 0, 0]))[0]
    while np.sort(corners_of(table, lowered)[:, 1])[2] < 905:
        lowered = replace(lowered, camera_from_table=nod @ lowered.camera_from_table)
    picture = table.picture(np.random.default_rng(3), lowered)
    calibration = from_edges(picture, table.size, lowered.focal_px)
    assert calibration.evidence.edge_missing
    assert outline_error_in(calibration, lowered) < 0.3
    true, stated = distance_errors_in(from_edges(picture, table.size), lowered)
    assert np.mean(true <= stated) > 0.9


def off_centre(view, size_px, off_centre_px):
    """As if a wider picture had been cropped to the table."""
    camera = MAT.view(*view, size_px=size_px, fill=0.8, distortion=0)
    right, down = np.arctan(np.divide(off_centre_px, camera.focal_px))
    turn = cv2.Rodrigues(np.array([down, -right, 0]))[0]
    return replace(camera, off_centre_px=off_centre_px, camera_from_table=turn @ camera.camera_from_table)


@pytest.mark.parametrize("off_centre_px", [(120, 80), (0, -150)], ids=str)
@pytest.mark.parametrize("view", [(50, 30), (65, 45)], ids=str)
def test_a_picture_of_no_cameras_shape_is_taken_to_be_cropped_and_its_errors_allow_for_that(view, off_centre_px):
    camera = off_centre(view, (1300, 1100), off_centre_px)
    calibration = from_edges(MAT.picture(np.random.default_rng(3), camera), MAT.size)
    true, stated = distance_errors_in(calibration, camera)
    stretch, spread = calibration.proportions
    assert np.mean(true <= stated) > 0.9
    assert abs(stretch) < 2 * spread


def test_edges_that_fit_no_centred_lens_free_its_centre():
    camera = off_centre((80, 10), (1440, 1080), (250, 150))
    calibration = from_edges(MAT.picture(np.random.default_rng(3), camera), MAT.size)
    assert calibration.evidence.cropped
    assert outline_error_in(calibration, camera) < 0.1


def test_a_table_with_two_edges_out_of_the_picture_is_not_guessed():
    with pytest.raises(CalibrationError, match="no table found"):
        from_edges(THICK.picture(np.random.default_rng(3), THICK.view(80, 0))[:560, :800], CARD)


def test_a_plain_side_is_told_from_a_grained_top_of_the_same_colour():
    rng, camera = np.random.default_rng(0), THICK.view(50, 3)
    top = np.exp(0.25 * surfaces.noise(rng, 1024, 2))[..., None] * np.float32([0.3, 0.2, 0.1])
    picture = THICK.picture(rng, camera, Dressing(top, np.full_like(top, 0.6), top[0, 0], side_shade=1))
    assert outline_error_in(from_edges(picture, CARD), camera) < 0.15


def test_a_table_of_another_shape_is_refused():
    with pytest.raises(CalibrationError, match="not the shape of a 34 x 34 in table"):
        from_edges(MAT.picture(np.random.default_rng(3), MAT.view(85, 20)), CARD)


@pytest.mark.parametrize("order", [[0, 1, 2, 3], [1, 0, 3, 2], [1, 2, 3, 0]])
def test_corners_by_hand_go_either_way_round(order):
    camera = MAT.view(60, 25, distortion=USUAL_DISTORTION)
    calibration = from_corners(corners_of(MAT, camera)[order], camera.size_px, MAT.size)
    assert distance_errors_in(calibration, camera)[0].max() < 0.02


def test_a_nearly_square_table_seen_from_its_side_needs_the_lens_to_settle_its_width():
    table = BareTable(TableSize(34, 32))
    camera = table.view(55, 0, focal=0.55)
    picture = table.picture(np.random.default_rng(3), camera)
    assert not settle_width(from_edges(picture, table.size))[1]
    calibration, known = settle_width(from_edges(picture, table.size, camera.focal_px))
    assert known
    assert distance_errors_in(calibration, camera)[0].max() < 0.03


def test_corners_that_are_no_rectangle_are_in_doubt():
    camera = THICK.view(85, 10)
    corners = corners_of(THICK, camera)
    assert not from_corners(corners, camera.size_px, CARD).in_doubt
    corners[2] += 40
    assert from_corners(corners, camera.size_px, CARD).in_doubt


def test_crossed_corners_are_refused():
    camera = MAT.view(60, 25)
    with pytest.raises(CalibrationError, match="round the table in order"):
        from_corners(corners_of(MAT, camera)[[0, 2, 1, 3]], camera.size_px, MAT.size)


def test_from_straight_above_only_rods_or_a_stated_lens_give_the_height():
    camera = THICK.view(90, 0, focal=0.5)
    corners, tip = corners_of(THICK, camera), np.array([[2, 2, 1.75]])
    blind = from_corners(corners, camera.size_px, CARD)
    assert blind.parallax_spread_in(tip) > 0.1

    feet = np.array([[3, 4], [30, 5], [28, 29], [6, 25]])
    heights = np.tile([0, 1.75], (4, 1))
    ends = camera.project(at_height(np.stack([feet, feet], 1), heights))
    leaning = blind.with_rods(Rods(ends, heights, np.zeros(4), np.full(4, 0.4)))
    for calibration in (leaning, from_corners(corners, camera.size_px, CARD, camera.focal_px)):
        assert calibration.camera.position_in[2] == pytest.approx(camera.position_in[2], rel=0.03)
        assert calibration.parallax_spread_in(tip) < 0.05


@pytest.mark.parametrize("distortion", [0, -0.06])
def test_corners_by_hand_leave_the_lens_unknown_and_say_so(distortion):
    camera = MAT.view(60, 25, distortion=distortion)
    true, stated = distance_errors_in(from_corners(corners_of(MAT, camera), camera.size_px, MAT.size), camera)
    assert np.mean(true <= stated) > 0.9
