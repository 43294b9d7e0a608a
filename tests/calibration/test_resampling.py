import numpy as np
import pytest

from tablecam_calibration.resampling import halved, remapped

RAMP = np.dstack([*np.meshgrid(4 * np.arange(41), 4 * np.arange(23)), np.zeros((23, 41))]).astype(np.uint8)


def test_a_picture_is_remapped_between_its_pixels_and_past_its_border():
    sources = np.array([[(2.25, 7.5), (60, -3)]], np.float32)
    assert remapped(RAMP, sources).tolist() == [[[9, 30, 0], [160, 0, 0]]]


@pytest.mark.parametrize(("rows", "columns"), [(22, 40), (23, 41), (23, 39)])
def test_halving_a_picture_with_odd_sides_does_not_stretch_it(rows, columns):
    half = halved(RAMP[:rows, :columns])
    assert half[0, :, 0].tolist() == list(range(2, 4 * columns - 4, 8))
    assert half[:, 0, 1].tolist() == list(range(2, 4 * rows - 4, 8))
