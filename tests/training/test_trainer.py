from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from training.learn import batches, trainer  # noqa: E402
from training.learn.recipes import Recipe  # noqa: E402

SETTINGS = trainer.Settings(seed=1, steps=50, batch=2, device="cpu", bfloat16=False)


class Tiny(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = torch.nn.Conv2d(2, 2, 1)

    def forward(self, tones, hints):
        return self.conv(tones) + hints


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Trains a tiny network in a named folder, perhaps stopping at some step, and gives its weights and entry."""
    monkeypatch.setattr(trainer, "CHECKPOINT_S", 0)
    exported = []
    monkeypatch.setattr(trainer, "export", lambda network, *_: exported.append(network.conv.weight))

    def trained(folder, commit, settings=SETTINGS, stop_after=np.inf, cycles=1):
        steps = []

        def losses(said, wanted):
            steps.extend([1] if said.requires_grad else [])
            if len(steps) > stop_after:
                raise KeyboardInterrupt
            return {"miss": (said - wanted).square().mean()}

        def draw(rng, held_out, progress):
            return [tuple(progress * rng.random((3, 2, 4, 4), np.float32))]

        recipe = Recipe(Tiny, draw, losses, 2, 50, cycles=cycles)
        monkeypatch.setitem(trainer.RECIPES, "tiny", recipe)
        (tmp_path / folder).mkdir(exist_ok=True)
        entry = trainer.train("tiny", settings, commit, tmp_path / folder, tmp_path / "tiny.onnx", workers=0)
        return exported[-1], entry

    return trained


def test_a_stopped_run_ends_with_the_same_weights_and_names_both_commits(run):
    whole, _ = run("whole", "first")
    with pytest.raises(KeyboardInterrupt):
        run("stopped", "first", stop_after=27)
    resumed, entry = run("stopped", "second", stop_after=30)
    assert torch.equal(whole, resumed)
    assert entry["commits"] == ["first", "second"]
    assert not torch.equal(whole, run("other", "first", replace(SETTINGS, seed=2))[0])


def test_a_finished_run_that_is_given_another_cycle_ends_as_if_it_had_always_had_it(run):
    once, _ = run("extended", "first")
    extended, entry = run("extended", "second", cycles=2)
    assert torch.equal(extended, run("whole", "second", cycles=2)[0])
    assert not torch.equal(extended, once)
    assert (entry["commits"], entry["cycles"]) == (["first", "second"], 2)


def test_every_step_has_a_whole_batch_and_no_example_comes_twice():
    source = batches.Batches(lambda rng, *_: [(rng.random(1),) for _ in range(3)], size=4, seed=0, steps=25)
    seen = torch.stack([part for (part,) in source.after(0, 0, "cpu")])
    assert (seen.shape, len(seen.unique())) == ((25, 4, 1), 100)


def test_a_checkpoint_is_not_taken_up_with_other_settings(run):
    run("work", "first")
    with pytest.raises(trainer.ChangedSettingsError, match="'steps': 50"):
        run("work", "first", replace(SETTINGS, steps=60))
