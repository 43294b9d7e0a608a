import numpy as np
import pytest

from tablecam.vision.networks import chance
from tablecam_calibration.camera import Camera
from training.learn.covering import covered
from training.learn.glints import glinting
from training.learn.perceptron import Cases, fit_perceptron
from training.paint.scenes import paint_view
from training.render.patches import Patch


def test_the_fit_finds_the_weights_despite_one_hopeless_game():
    rng, weights = np.random.default_rng(0), [-1, 2, 0.5]
    features = np.c_[np.ones(6000), rng.normal(0, 4, (6000, 2))]
    true, games = rng.random(6000) < chance(features @ weights), np.minimum(np.arange(6000) // 50, 100)
    true[games == 100] = rng.random(1000) < 0.5
    fitted = fit_perceptron(Cases({"a": features[:, 1], "b": features[:, 2]}, true, np.ones(6000), games), 0, 0)
    assert [*fitted.biases, *fitted.inputs["a"], *fitted.inputs["b"]] == pytest.approx(weights, rel=0.25)


def test_hidden_units_learn_what_no_regression_can():
    sizes = {"size": np.random.default_rng(0).normal(7, 2, 400)}
    cases = Cases(sizes, np.abs(sizes["size"] - 7) < 1.3, np.ones(400), np.arange(400))
    without, with_units = (np.mean((fit_perceptron(cases, n, 0).logits(sizes) > 0) == cases.true) for n in (0, 4))
    assert without < 0.7 < 0.95 < with_units


def test_a_piece_that_is_painted_over_is_no_longer_taught():
    camera, hidden = Camera.looking_at((0, 0, 0), (0, -10, 30), (352, 352), 1265), 0
    beads = [{"kind": "bead", "x": x, "y": y, "height": 0.3} for x in range(-3, 4) for y in range(-3, 4)]
    patch = Patch(np.full((352, 352, 3), (255, 0, 255), np.uint8), camera, beads)
    for seed in range(8):
        after = covered(np.random.default_rng(seed), patch)
        for bead in beads:
            x, y = camera.project([bead["x"], bead["y"], 0.15]).round().astype(int)
            # Shadows darken the magenta, and only paint adds green.
            painted_share = (after.picture[y - 7 : y + 8, x - 7 : x + 8, 1] > 0).mean()
            if bead not in after.labels:
                hidden += 1
                assert painted_share > 0.3
            elif after.picture[..., 1].mean() > 20:
                assert painted_share < 0.95
    assert hidden > 20


def test_glints_are_painted_on_glass_beads_and_nowhere_else():
    camera = Camera.looking_at((0, 0, 0), (0, -20, 30), (208, 208), 1500)
    glass = {"kind": "bead", "x": 1, "y": 0.5, "diameter": 0.7, "height": 0.35, "waist": 0.1}
    button, out_of_view = glass | {"x": -1, "height": 0.1}, glass | {"x": -3.5}
    patch = Patch(np.zeros((208, 208, 3), np.uint8), camera, [glass, button, out_of_view])
    for seed in range(8):
        bright = np.argwhere(glinting(np.random.default_rng(seed), patch).picture[..., 0] > 40)[:, ::-1]
        assert np.linalg.norm(camera.locate(bright, 0.25) - (1, 0.5), axis=1).max() < 0.42


def test_a_painted_view_depends_only_on_its_seed():
    first, other, again = (paint_view(np.random.default_rng(seed)) for seed in (3, 4, 3))
    assert all(map(np.array_equal, first, again))
    assert not np.array_equal(first.pixels, other.pixels)
