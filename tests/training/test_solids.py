"""Training needs PyTorch and Mitsuba, but its geometry does not."""

import numpy as np
import pytest

from tablecam.pieces import Posture, Size, vertices
from training.render import solids


@pytest.mark.parametrize("posture", Posture)
def test_a_rendered_pyramid_has_the_vertices_that_its_label_gives(posture):
    mesh = solids.pyramid(Size.MEDIUM, posture, 0.1, 0.002, 0.001).placed(3, 4, 70)
    for vertex in vertices(Size.MEDIUM, posture, (3, 4), 70):
        assert np.linalg.norm(mesh.corners - vertex, axis=-1).min() < 0.01
    assert mesh.corners[..., 2].min() > 0


@pytest.mark.parametrize("flipped", [False, True])
def test_a_rendered_bead_is_closed_faces_outwards_and_has_its_size(flipped):
    corners = solids.gem(np.random.default_rng(0), 0.7, 0.35, flipped).corners
    assert np.ptp(corners, axis=(0, 1)) == pytest.approx((0.7, 0.7, 0.35), abs=0.02)
    volume = np.linalg.det(corners).sum() / 6
    assert 0.6 < volume / (np.pi * 0.35**3) < 0.85
