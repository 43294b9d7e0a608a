import json
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np
import pytest
import shapely

from benchmarks.occlusion import with_clock
from tablecam.vision.coverage import covered_areas
from tablecam.vision.occlusion import COVERED, PX_PER_IN, Cause, Occlusion, covered_in_view, find_occlusion
from tablecam.vision.photo import Photo
from tablecam.vision.views import Overhead
from tablecam_calibration.calibrate import from_corners
from tablecam_calibration.camera import at_height
from tablecam_calibration.pale import Pale, Shape
from tablecam_calibration.table_size import TableSize

ARM = shapely.LineString([(9, -6), (11, 9)]).buffer(1.8)
PAPER = shapely.affinity.rotate(shapely.box(24, -2, 32, 7), 20)


@pytest.fixture(scope="module", params=["mat", "card-table"])
def table(request):
    """A sample picture, its calibration and the true places of its pieces."""
    truth = json.loads((Path(__file__).parents[2] / "truth" / f"{request.param}.json").read_text())
    photo = Photo.open(str(files("tablecam_data") / f"{request.param}.jpg"))
    size = TableSize(truth["table"]["width"], truth["table"]["depth"])
    places = [(piece["x"], piece["y"]) for piece in truth["beads"] + truth["pyramids"]]
    return photo.pixels, from_corners(truth["table"]["corners"], photo.size_px, size), places


def painted(picture, calibration, shape, colour):
    pixels = calibration.camera.project(at_height(shape.exterior.coords))
    return cv2.fillPoly(picture.copy(), [pixels.astype(np.int32)], colour)


def test_nothing_covers_a_table_with_only_a_game_on_it(table):
    picture, calibration, places = table
    occlusion = find_occlusion(picture, calibration)
    assert occlusion.regions() == []
    assert occlusion.at(places, radius_in=0.5).max() < COVERED


@pytest.mark.parametrize(("shape", "colour"), [(ARM, (190, 40, 40)), (ARM, (40, 60, 170)), (PAPER, (240, 238, 232))])
def test_a_thing_is_found_where_it_lies(table, shape, colour):
    picture, calibration, _ = table
    top = calibration.table.pale.region()
    (region,) = find_occlusion(painted(picture, calibration, shape, colour), calibration).regions()
    found, true = region.outline & top, shape & top
    assert region.cause is Cause.OBJECT
    assert (found & true).area > 0.75 * (found | true).area


def test_a_soft_shadow_of_the_same_shape_covers_nothing(table):
    picture, calibration, _ = table
    light = painted(np.full_like(picture, 255), calibration, ARM, (150, 150, 150))
    light = cv2.blur(light, (len(picture) // 20,) * 2)
    assert find_occlusion(cv2.multiply(picture, light, scale=1 / 255), calibration).regions() == []


def test_a_burnt_in_clock_is_lettering(table):
    picture, calibration, _ = table
    stamped = with_clock(picture, calibration, below_in=7)
    assert Cause.LETTERING in {region.cause for region in find_occlusion(stamped, calibration).regions()}


@pytest.mark.parametrize("colour", [(255, 255, 255), (255, 255, 170)], ids=["white", "yellow"])
def test_only_a_broad_burnt_out_patch_is_glare(table, colour):
    picture, calibration, _ = table
    for radius_in, is_glare in ((2, True), (0.4, False)):
        burnt = painted(picture, calibration, shapely.Point(17, 5).buffer(radius_in), colour)
        assert (Cause.GLARE in {region.cause for region in find_occlusion(burnt, calibration).regions()}) == is_glare


@pytest.mark.parametrize("rim_in", [0, 2], ids=["floor", "floor and rim"])
def test_what_is_burnt_out_all_round_the_table_does_not_cover_its_middle(table, rim_in):
    picture, calibration, _ = table
    top = calibration.table.pale.region()
    middle = top.buffer(-rim_in).segmentize(1)
    shows = painted(np.zeros_like(picture), calibration, middle, (1, 1, 1))
    areas = covered_areas(Photo(np.where(shows, picture, 255)), calibration)
    covered = shapely.union_all([shapely.Polygon(area.outline) for area in areas])
    assert (covered ^ (top - middle)).area <= 0.25 * (top - middle).area + 1


def test_a_straightened_view_of_a_round_table_may_have_any_size_and_be_partly_out_of_the_picture():
    places = np.dstack(np.meshgrid(np.arange(147), np.arange(143))) / PX_PER_IN - 3
    within_in = Pale.of(Shape.ROUND, 30, 30).inside_in(places)
    view = np.where(within_in[..., None] > 0, (60, 120, 70), (120, 105, 90)).astype(np.uint8)
    in_view = places[..., 0] < 26
    for row in (40, 100):
        cv2.line(view, (0 if row == 40 else 146, row), (60 if row == 40 else 120, row), (200, 150, 125), 12)
    covered = covered_in_view(view, within_in, in_view).max(-1)
    assert covered.shape == in_view.shape
    assert covered[40, 45] > COVERED > covered[75, 70]
    assert not covered[~in_view].any()


@pytest.mark.parametrize(("side_in", "is_told"), [(1.5, False), (3, True)])
def test_an_uncertain_thing_is_told_of_only_if_it_is_bulky(side_in, is_told):
    chances, side = np.zeros((32, 32, len(Cause)), np.float32), round(side_in * PX_PER_IN)
    chances[4 : 4 + side, 4 : 4 + side, 0] = 0.7
    grid = Overhead(np.zeros(2), np.eye(2) / PX_PER_IN, (32, 32))
    assert bool(Occlusion(grid, chances).regions()) == is_told
