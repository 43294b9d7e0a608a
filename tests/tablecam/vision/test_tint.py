from collections import Counter

import numpy as np
import pytest

from tablecam.vision import tint
from tablecam.vision.photo import Photo
from tablecam.vision.scanning import survey_table


def colours(reading):
    return Counter(bead.colour for bead in reading.beads)


@pytest.mark.parametrize("gains", [(0.5, 1.1, 0.5), (0.45, 0.7, 1.4)], ids=["green", "blue"])
def test_a_strong_tint_leaves_the_beads_their_colours(sample, gains):
    tinted = Photo(np.clip(sample.photo.pixels * np.float32(gains), 0, 255).astype(np.uint8))
    assert colours(survey_table(tinted, sample.calibration).reading) == colours(sample.reading)


def test_a_tint_that_the_beads_deny_costs_no_second_look(sample, monkeypatch):
    looks, look = [], tint.look
    monkeypatch.setattr(tint, "look", lambda *given: looks.append(given) or look(*given))
    monkeypatch.setattr(tint, "_PLAIN_CLARITY", np.inf)
    monkeypatch.setattr(tint, "_by_glints", lambda *_: tint.Balance(np.array([1.3, 1, 0.6])))
    assert colours(survey_table(sample.photo, sample.calibration).reading) == colours(sample.reading)
    assert len(looks) == 1
