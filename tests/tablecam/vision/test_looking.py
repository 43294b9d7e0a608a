from dataclasses import replace

import numpy as np
import pytest

from tablecam.vision import looking
from tablecam.vision.coverage import spots_in_view


@pytest.fixture(scope="module")
def glanced(sample):
    return looking.glance(sample.photo.pixels, sample.camera, spots_in_view(sample.calibration)[0], 2)


def test_pyramids_that_the_finder_places_badly_are_placed_better_by_a_third_close_up(sample, glanced, monkeypatch):
    (_, found), part = glanced
    px_per_in = sample.camera.px_per_in(np.array([17, 17, 0]))
    strays_px = np.random.default_rng(0).normal(0, 0.2 * px_per_in, found.points_px.shape)
    rough = replace(found, points_px=found.points_px + strays_px).plus(found.output.LOG_ERRORS, 3)
    best_px = looking.examined(found, part, sample.camera).seen.points_px

    def miss_in():
        return np.abs(looking.examined(rough, part, sample.camera).seen.points_px - best_px).mean() / px_per_in

    with_third = miss_in()
    monkeypatch.setattr(looking, "_SETTLED_IN", np.inf)
    assert with_third < 0.8 * miss_in()


@pytest.mark.parametrize("kind", looking.Look._fields)
def test_a_close_up_overrules_a_finder_that_is_as_sure_of_another_colour(sample, glanced, kind):
    found, part = getattr(glanced[0], kind), glanced[1]
    close, said = looking.close_up(found, part, sample.camera), found.said.copy()
    said[:, found.output.COLOUR] = -close.said[:, found.output.COLOUR]
    seen = looking.examined(replace(found, said=said), part, sample.camera).seen
    assert (seen.colours.argmax(1) == close.colours.argmax(1)).all()
    assert np.median(seen.colours.max(1)) > 0.9
