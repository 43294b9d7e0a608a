import time
from concurrent.futures import ThreadPoolExecutor

import pytest

pytest.importorskip("filelock")

from training.render import patches


@pytest.fixture
def groups(monkeypatch):
    """Those that have been rendered. The command's own short run in CI traces real ones."""
    rendered = []

    def render(series, numbers, folder, samples):
        rendered.append(numbers)
        time.sleep(0.05)
        for number in numbers:
            (folder / f"{number:06}.json").touch()

    monkeypatch.setattr(patches, "_render", render)
    return rendered


def test_each_tray_is_rendered_once_however_many_workers_want_it(groups, tmp_path):
    stock = patches.Stock(patches.TRAYS, tmp_path, first=2, samples=4)
    with ThreadPoolExecutor(8) as workers:
        there = list(workers.map(lambda number: stock.rendered(number).exists(), [*range(14)] * 2))
    assert all(there)
    assert sorted(groups, key=min) == [range(10), range(10, 14)]


def test_the_trays_grow_evenly_over_the_steps_and_the_patches_do_not(tmp_path):
    trays, general = (patches.Stock(series, tmp_path, 3000, 4) for series in (patches.TRAYS, patches.GENERAL))
    assert [trays.count(progress) for progress in (0, 0.5, 1)] == [3000, 12_000, 21_000]
    assert general.count(0) == general.count(1) == 3000
