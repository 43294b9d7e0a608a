import os

import numpy as np
import pytest

from tablecam.vision import cores
from tablecam.vision.networks import BeadOutput, ask, close_up_px


@pytest.mark.parametrize(("count", "pictures", "threads"), [(8, 1, 0), (8, 2, 7), (2, 2, 1), (1, 2, 1)])
def test_a_network_leaves_a_core_for_each_other_picture(monkeypatch, count, pictures, threads):
    monkeypatch.setattr(os, "cpu_count", lambda: count)
    with cores.shared_by(pictures):
        assert cores.network_threads() == threads
    assert cores.network_threads() == 0


def test_a_network_says_the_same_however_many_cores_it_has():
    tones = np.random.default_rng(0).normal(size=(9, *close_up_px(BeadOutput), 3)).astype(np.float32)
    hints = np.tile(np.float32([0.6, 0, 0.8, 1.25]), (9, 1))
    with cores.shared_by(1000):
        on_one = ask("bead", tones, hints)
    assert ask("bead", tones, hints) == pytest.approx(on_one, abs=1e-5)
