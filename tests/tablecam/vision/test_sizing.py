from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from benchmarks.edges import any_scene
from tablecam import TablecamError, scan
from tablecam.vision import diagnosis, guessing
from tablecam.vision.coverage import spots_in_view
from tablecam.vision.looking import Look, look
from tablecam.vision.photo import Photo
from tablecam.vision.sizing import measure_table
from tablecam_calibration.camera import at_height
from tablecam_calibration.sheet import Paper
from tablecam_calibration.table_size import TableSize
from training.render.bare_tables import BareTable, Dressing

TABLE = BareTable(TableSize(40, 27.5), corner_in=1, rim_in=0.5, thickness_in=1, height_in=28)


def photo_with_sheet(sides_in, turn_deg):
    rng = np.random.default_rng(3)
    dressing = Dressing.any(rng).with_sheet((22, 12), sides_in, turn_deg)
    return Photo(TABLE.picture(rng, TABLE.view(55, 100, distortion=-0.04), dressing))


@pytest.mark.parametrize(("paper", "turn_deg"), [("letter", 0), ("Letter", 90), ("A4", 45)])
def test_a_sheet_measures_the_table_within_one_percent(paper, turn_deg):
    size = measure_table(photo_with_sheet(Paper(paper.lower()).sides_in, turn_deg), paper)
    assert (size.width_in, size.depth_in) == pytest.approx((40, 27.5), rel=0.01)


def test_a_sheet_may_lie_among_the_pieces(sample):
    corners = sample.camera.project(at_height([(3, 20), (11.5, 20), (11.5, 31), (3, 31)]))
    pixels = cv2.fillPoly(sample.photo.pixels // 2, [(corners * 16).astype(np.int32)], (235,) * 3, cv2.LINE_AA, 4)
    size = measure_table(Photo(pixels))
    assert (size.width_in, size.depth_in) == pytest.approx((34, 34), rel=0.01)


def test_what_is_wrong_with_the_sheet_is_named(sample):
    with pytest.raises(TablecamError, match="no sheet of paper"):
        measure_table(sample.photo)
    with pytest.raises(TablecamError, match="use letter or a4"):
        measure_table(sample.photo, "foolscap")
    with pytest.raises(TablecamError, match="not the shape of Letter paper"):
        measure_table(photo_with_sheet((6, 14), 0))


@pytest.mark.parametrize("given", ["31x31", "37x37", "40x40"])
def test_the_pyramids_correct_a_wrong_size(sample, given):
    assert sample.reading.likely_size is None
    reading = scan(sample.photo, given).reading
    assert reading.likely_size == pytest.approx((34, 34), rel=0.03)
    assert "By its pyramids this table is about 3" in reading.warnings[-1]


@pytest.mark.parametrize(("given", "sizes"), [("31x31", 1), ("37x34", 2), ("40x40", 2)])
def test_a_size_that_is_a_little_out_of_scale_is_corrected_with_no_survey_at_another(sample, monkeypatch, given, sizes):
    counted = Mock(wraps=diagnosis.survey)
    monkeypatch.setattr(diagnosis, "survey", counted)
    assert scan(sample.photo, given).reading.likely_size == pytest.approx((34, 34), rel=0.03)
    assert len({call.args[1].table for call in counted.call_args_list}) == sizes


@pytest.mark.parametrize("given", ["15x15", "18x18", "58x58", "60x60", "86x86"])
def test_a_size_that_is_far_out_is_corrected_too(sample, given):
    assert scan(sample.photo, given).reading.likely_size == pytest.approx((34, 34), rel=0.03)


def test_beads_alone_show_that_a_size_is_far_out(sample):
    covered = np.zeros(sample.photo.pixels.shape[:2], np.uint8)
    for pyramid in sample.reading.pyramids:
        cv2.circle(covered, np.int32(pyramid.pixel).tolist(), int(1.2 * sample.camera.px_per_in(pyramid.tip)), 1, -1)
    top = np.median(sample.photo.pixels[covered > 0], axis=0).astype(np.uint8)
    photo = Photo(np.where(covered[..., None], top, sample.photo.pixels))
    assert not scan(photo, "34x34").reading.warnings
    reading = scan(photo, "86x86").reading
    assert reading.likely_size is None
    assert "far too large for a 86 x 86 in table" in reading.warnings[-1]


def test_a_size_that_seems_wrong_is_first_blamed_on_an_edge_that_people_hide(sample):
    size, _, picture = any_scene(5028, seated=True)
    *_, first, second = scan(Photo(picture), size).reading.warnings
    assert "Check the outline before the size" in first
    assert "Check its size" in second
    assert not any("outline before" in warning for warning in scan(sample.photo, "40x40").reading.warnings)


def test_a_squashed_picture_is_stretched_back_and_its_pieces_are_given_in_its_own_pixels(sample):
    scales = np.divide((1920, 1080), sample.photo.size_px)
    found = scan(Photo(cv2.resize(sample.photo.pixels, (1920, 1080), interpolation=cv2.INTER_AREA)), "34x34")
    assert (found.reshaping.widening, found.reading.likely_size) == (pytest.approx(0.75), None)
    assert "squashed" in found.reading.warnings[0]
    true, given = ([piece.pixel for piece in each.pieces] for each in (sample.reading, found.reading_as_given))
    assert np.quantile(np.linalg.norm(np.array(true)[:, None] * scales - given, axis=-1).min(1), 0.95) < 3


@pytest.mark.parametrize(("beads", "pyramids", "is_tried"), [(20, 0, True), (20, 1, False), (40, 0, False)])
def test_other_scales_are_tried_if_all_that_is_plain_may_be_specks(sample, monkeypatch, beads, pyramids, is_tried):
    photo, calibration, looks = sample.photo, sample.calibration, []
    seen = look(photo.pixels, calibration.camera, spots_in_view(calibration)[0])
    seen = Look(*(kind.only(np.argsort(-kind.presence)[:n]) for kind, n in zip(seen, (beads, pyramids), strict=True)))
    monkeypatch.setattr(guessing, "look", lambda *given: looks.append(given) or seen)
    assert guessing.guess_scale(seen, photo.pixels, calibration).scale == 1
    assert bool(looks) == is_tried
