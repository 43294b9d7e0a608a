"""Training needs PyTorch and Dr.Jit, but its geometry does not."""

import numpy as np
import pytest

from tablecam.pieces import Posture, Size, vertices
from training.render import solids


@pytest.mark.parametrize("posture", Posture)
def test_a_rendered_pyramid_has_the_vertices_that_its_label_gives(posture):
    solid = solids.pyramid(Size.MEDIUM, posture, 0.1, 0.002, 0.001).placed(3, 4, 70)
    tip, *base = (vertices(Size.MEDIUM, posture, (3, 4), 70) - solid.middle_in) @ solid.axes / solid.half_in
    assert tip == pytest.approx((0, 0, 1), abs=0.01)
    assert np.abs(base) == pytest.approx(np.ones((4, 3)), abs=0.01)
    assert max(z for _, _, z in base) < 0


@pytest.mark.parametrize("flipped", [False, True])
def test_a_rendered_bead_rests_on_the_table_and_has_its_size(flipped):
    box = solids.gem(np.random.default_rng(0), 0.7, 0.35, flipped).placed(3, 4, 0).box_in
    assert box.mean(0) == pytest.approx((3, 4, 0.175), abs=0.005)
    assert np.ptp(box, axis=0) == pytest.approx((0.7, 0.7, 0.35), abs=0.04)


@pytest.mark.parametrize("seed", range(5))
def test_turning_a_bead_over_lifts_its_waist_above_its_middle(seed):
    upright, flipped = (solids.waist_in(solids.gem(np.random.default_rng(seed), 0.7, 0.35, way)) for way in (0, 1))
    assert 0 < upright < 0.175
    assert flipped == pytest.approx(0.35 - upright)
