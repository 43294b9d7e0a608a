import cv2
import numpy as np
import pytest
from PIL import Image, ImageEnhance

import tablecam
from tablecam.landscape import centres_in
from tablecam.vision.light import BURNT_OUT, FADED, dye_strengths, is_faded
from tablecam.vision.photo import Photo


@pytest.mark.parametrize(
    ("enhance", "factor", "cause"), [(ImageEnhance.Color, 0.25, FADED), (ImageEnhance.Brightness, 4, BURNT_OUT)]
)
def test_a_picture_that_has_lost_its_colours_says_why_and_has_no_sure_piece(sample, enhance, factor, cause):
    spoilt = Photo(np.asarray(enhance(Image.fromarray(sample.photo.pixels)).enhance(factor)))
    reading = tablecam.scan(spoilt, corners=sample.reading.table.corners).reading
    assert reading.warnings[0] == cause
    assert {piece.sure for piece in reading.pieces} == {False}


def test_pyramids_on_a_black_top_that_show_their_dye_in_a_glint_are_not_washed_out(sample):
    camera, pyramids = sample.camera, sample.reading.pyramids
    pixels, radius_px = np.full_like(sample.photo.pixels, 52), round(0.1 * camera.px_per_in(np.array([17, 17, 0])))
    assert is_faded(Photo(pixels), camera, centres_in(pyramids))
    for middle in camera.project([(*pyramid.centre, 0.17) for pyramid in pyramids]).round().astype(int).tolist():
        cv2.circle(pixels, middle, radius_px, (150, 30, 30), cv2.FILLED)
    assert not is_faded(Photo(pixels), camera, centres_in(pyramids))


def test_a_face_that_mirrors_a_lamp_is_not_taken_for_a_mark_with_no_dye():
    grey, mirroring, dyed = dye_strengths(np.tile([[[[200] * 3]], [[[255] * 3]], [[[200, 160, 40]]]], (1, 4, 5, 1)))
    assert grey == 0
    assert 0.25 * dyed < mirroring < dyed
