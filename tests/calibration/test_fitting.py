import numpy as np
import pytest

from tablecam_calibration.fitting import gauss_newton


@pytest.mark.filterwarnings("error")
def test_a_step_that_overflows_is_shortened_in_silence():
    assert gauss_newton(lambda terms: np.exp(terms) - 2000, 1).terms == pytest.approx([np.log(2000)], abs=1e-3)
