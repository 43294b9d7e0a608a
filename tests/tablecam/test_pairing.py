from itertools import permutations

import numpy as np
import pytest

from tablecam.pairing import best_pairs


def gaps(ones, others):
    return np.abs(np.subtract.outer(ones, others))


def test_a_row_of_touching_beads_that_is_nudged_is_five_small_moves():
    row = np.arange(5) * 0.7
    assert best_pairs(gaps(row, row + 0.4)) == {n: n for n in range(5)}


def test_a_bead_that_stayed_is_not_used_to_join_one_that_left_to_one_that_came():
    assert best_pairs(gaps([0, 4], [4, 8]), limit=6) == {1: 0}


def test_what_cannot_be_paired_is_left():
    assert best_pairs(np.array([[np.inf, np.inf], [1, np.inf]])) == {1: 0}


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0)])
def test_an_empty_list_has_no_pairs(shape):
    assert best_pairs(np.empty(shape)) == {}


@pytest.mark.parametrize("limit", [0.5, 1e6, 1e9])
def test_no_other_pairing_costs_less(limit):
    rng = np.random.default_rng(0)
    for _ in range(100):
        costs = rng.random(rng.integers(1, 6, 2)).round(1)
        costs[rng.random(costs.shape) < 0.4] = np.inf
        savings = np.maximum(limit - costs, 0)
        wide = savings if len(savings) <= len(savings.T) else savings.T
        most = max(wide[range(len(wide)), order].sum() for order in permutations(range(len(wide.T)), len(wide)))
        pairs = best_pairs(costs, limit)
        assert len(set(pairs.values())) == len(pairs)
        assert sum(savings[pair] for pair in pairs.items()) == pytest.approx(most, abs=1e-3)
