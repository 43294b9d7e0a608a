import math
from itertools import combinations

import pytest
from shapely import Polygon

from tablecam.pieces import Posture, Size, footprint, vertices


@pytest.mark.parametrize(
    ("size", "inches"), [(1, (9 / 16, 1, 1.039)), (2, (25 / 32, 1.375, 1.429)), (3, (1, 1.75, 1.820))]
)
def test_the_makers_dimensions(size, inches):
    assert (Size(size).base_in, Size(size).height_in, Size(size).length_in) == pytest.approx(inches, abs=5e-4)


@pytest.mark.parametrize("size", Size)
def test_a_lying_pyramid_is_the_same_solid_about_its_centroid(size):
    standing, lying = ([math.dist(*pair) for pair in combinations(vertices(size, way), 2)] for way in Posture)
    assert lying == pytest.approx(standing)
    outline = Polygon(footprint(size, Posture.LYING, (5, 7), 40))
    assert outline.centroid.coords[0] == pytest.approx((5, 7))
    assert outline.exterior.is_ccw
