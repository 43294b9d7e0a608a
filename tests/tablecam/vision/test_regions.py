import cv2
import numpy as np
import pytest
import shapely

from tablecam.vision.regions import covered_by, traced


@pytest.mark.parametrize("seed", range(20))
def test_the_areas_take_in_all_of_a_mask_and_none_of_its_broad_holes(seed):
    rng, mask = np.random.default_rng(seed), np.ones((160, 160), np.uint8)
    holes = rng.integers(0, 160, (rng.integers(1, 12), 2))
    for middle in holes.tolist():
        cv2.circle(mask, middle, int(rng.integers(11, 30)), 0, cv2.FILLED)
    mask[rng.random(mask.shape) < 0.01] = 0
    areas = [area for region in traced(mask, lambda pixels: pixels / 4, 4) for area in covered_by("glare", region)]
    covered = shapely.union_all([shapely.make_valid(shapely.Polygon(area.outline)) for area in areas])
    assert shapely.contains_xy(covered.buffer(0.1), np.argwhere(mask)[:, ::-1] / 4).mean() > 0.995
    assert not shapely.contains_xy(covered, holes / 4).any()
