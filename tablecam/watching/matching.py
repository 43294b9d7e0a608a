"""Pairs pieces by place."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import numpy as np

from tablecam.landscape import Either, centres_in
from tablecam.pairing import best_pairs
from tablecam.reading import Doubt

SAME_PLACE_IN = 0.4

Thing = TypeVar("Thing", bound=Either | Doubt)


def same_name(one: Either, other: Either) -> bool:
    return one.description == other.description


def same_owner(one: Either, other: Either) -> bool:
    return type(one) is type(other) and one.colour is other.colour


def partners(
    ones: Sequence[Either],
    others: Sequence[Either],
    within_in: float = SAME_PLACE_IN,
    alike: Callable[[Either, Either], bool] = lambda *_: True,
) -> dict[int, int]:
    """The index in `others` for each of `ones` that has a like piece near it, for the least sum of squared gaps."""
    gaps = np.linalg.norm(centres_in(ones)[:, None] - centres_in(others), axis=-1)
    costs = np.full(gaps.shape, np.inf)
    for one, other in np.argwhere(gaps <= within_in).tolist():
        if alike(ones[one], others[other]):
            costs[one, other] = gaps[one, other] ** 2
    return best_pairs(costs)


def near(thing: Either | Doubt, others: Iterable[Thing]) -> list[Thing]:
    return [other for other in others if math.dist(thing.centre, other.centre) <= SAME_PLACE_IN]
