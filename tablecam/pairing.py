"""Pairs the things of two lists by optimal assignment."""

import lap
import numpy as np


def best_pairs(costs: np.ndarray, limit: float = 1e6) -> dict[int, int]:
    """A column for each row that has one, at the least total cost.

    Leaving a row and a column unpaired costs `limit`, so no pair costs that much, and no chain of pairs is made
    that costs more than leaving its two ends alone.
    """
    if not costs.size:  # lapjv would abort the process.
        return {}
    # It takes a million for infinity, so its costs are shares of the limit.
    _, columns, _ = lap.lapjv(np.minimum(costs / limit, 1), extend_cost=True)
    return {row: column for row, column in enumerate(columns.tolist()) if column >= 0 and costs[row, column] < limit}
