import numpy as np
import pytest

from tablecam.vision.cells import CELL_IN, pooled
from tablecam.vision.networks import BeadOutput, PyramidOutput


def found_by(*cells):
    """The x of each bead, where cells side by side each give a logit and the x of a bead."""
    said = np.zeros((5, 8, PyramidOutput.COLUMNS.stop), np.float32)
    said[..., BeadOutput.PRESENT], said[..., BeadOutput.LOG_ERRORS] = -9, 2
    for column, (logit, x_in) in enumerate(cells, 3):
        row = said[2, column]
        row[BeadOutput.PRESENT], row[BeadOutput.LOG_ERRORS] = logit, -4
        row[BeadOutput.POINTS] = x_in - column * CELL_IN, 0
    return pooled(BeadOutput, said, -5)[1][:, 0, 0] / CELL_IN


def test_touching_beads_in_cells_side_by_side_are_both_found():
    middles_in = 3.5 * CELL_IN + np.array([-0.28, 0.28])
    assert found_by((5, middles_in[0]), (3, middles_in[1])) == pytest.approx(middles_in / CELL_IN, abs=0.02)


def test_cells_that_point_to_one_bead_find_it_once():
    assert found_by((5, 3.4 * CELL_IN), (3, 3.4 * CELL_IN)) == pytest.approx([3.4], abs=0.02)


def test_a_vague_cell_beside_a_surer_one_finds_nothing():
    assert found_by((5, 3 * CELL_IN), (-3, 3 * CELL_IN + 0.6)) == pytest.approx([3], abs=0.02)
