from collections import Counter

import numpy as np
import pytest

from tablecam.vision import tint
from tablecam.vision.photo import Photo
from tablecam.vision.scanning import survey_table


def colours(reading):
    return Counter(bead.colour for bead in reading.beads)


@pytest.mark.parametrize("gains", [(0.5, 1.1, 0.5), (0.45, 0.7, 1.4), (1, 0.4, 0.8), (0.4, 1, 0.3)], ids=str)
def test_a_strong_tint_leaves_the_beads_their_colours(sample, gains):
    tinted = Photo(np.clip(sample.photo.pixels * np.float32(gains), 0, 255).astype(np.uint8))
    assert colours(survey_table(tinted, sample.calibration).reading) == colours(sample.reading)


def test_a_tint_that_cannot_be_taken_out_and_leaves_no_bead_clear_is_named(sample, monkeypatch):
    monkeypatch.setattr(tint, "_by_glints", lambda *_: [])
    tinted = Photo((sample.photo.pixels * np.float32((0.25, 0.45, 1))).astype(np.uint8))
    reading = survey_table(tinted, sample.calibration).reading
    assert colours(reading)["blue"] > 2 * colours(sample.reading)["blue"]
    assert tint.NONE_CLEAR in reading.warnings
    assert {bead.sure for bead in reading.beads} == {False}
    assert any(pyramid.sure for pyramid in reading.pyramids)


def test_a_tint_that_the_beads_deny_costs_no_second_look(sample, monkeypatch):
    looks, look = [], tint.look
    monkeypatch.setattr(tint, "look", lambda *given: looks.append(given) or look(*given))
    monkeypatch.setattr(tint, "_PLAIN_CLARITY", np.inf)
    monkeypatch.setattr(tint, "_by_glints", lambda *_: [tint.Balance(np.array([1.3, 1, 0.6]))])
    assert colours(survey_table(sample.photo, sample.calibration).reading) == colours(sample.reading)
    assert len(looks) == 1
