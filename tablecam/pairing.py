"""Pairs the things of two lists, the best matches first."""

from collections.abc import Callable

import numpy as np


def best_pairs(costs: np.ndarray, allowed: Callable[[int, int], bool] = lambda *_: True) -> dict[int, int]:
    """A column for each row that has one. An infinite cost is never paired."""
    possible = np.argwhere(np.isfinite(costs))
    partners: dict[int, int] = {}
    taken: set[int] = set()
    for row, column in possible[np.argsort(costs[*possible.T], kind="stable")].tolist():
        if row not in partners and column not in taken and allowed(row, column):
            partners[row] = column
            taken.add(column)
    return partners
