import cv2
import numpy as np
import pytest

import tablecam
from tablecam.vision.photo import Photo
from tablecam.vision.white_level import white_level


def compressed(pixels):
    return Photo(cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 80])[1], cv2.IMREAD_COLOR))


def in_sunlight(sample, gains):
    pixels, edge = sample.photo.pixels.copy(), int(np.quantile([p.pixel[0] for p in sample.reading.pieces], 0.2))
    pixels[:, :edge] = np.minimum(pixels[:, :edge] * np.float32(gains), 255)
    return pixels


@pytest.mark.parametrize("gains", [(3, 3, 3), (3, 3, 1)], ids=["white", "yellow"])
def test_a_camera_whose_white_is_235_shows_the_same_glare(sample, gains):
    lit, corners = in_sunlight(sample, gains), sample.reading.table.corners
    full, limited = (
        tablecam.scan(compressed(cv2.convertScaleAbs(lit, alpha=white / 255)), corners=corners).reading
        for white in (255, 235)
    )
    areas = [sum(cv2.contourArea(np.float32(area.outline)) for area in each.covered) for each in (full, limited)]
    assert areas[0] > 100
    assert areas[1] == pytest.approx(areas[0], rel=0.1)


def test_evenly_lit_paper_is_not_the_cameras_white_if_beads_glint(sample):
    pixels = np.minimum(sample.photo.pixels, 200)
    pixels[:200, :300] = 238
    assert white_level(Photo(pixels)) == pytest.approx(238, abs=3)
    for bead in sample.reading.beads[:10]:
        cv2.circle(pixels, np.int32(bead.pixel), 1, (255, 255, 255), cv2.FILLED)
    assert white_level(Photo(pixels)) == 255


def test_a_white_cloth_in_uneven_light_is_not_clipped():
    across = np.linspace(-1, 1, 600)
    cloth = 242 - 25 * (across**2 + across[:, None] ** 2)
    assert white_level(compressed(cv2.merge([cloth.astype(np.uint8)] * 3))) == 255
