import numpy as np
import pytest

from tablecam.watching.hands import Hands
from tablecam.watching.top_view import TopView
from tests.tablecam.watching.test_background import GRID, TOP


@pytest.mark.parametrize("knocked", [False, True])
def test_what_a_knock_shifts_beyond_the_table_is_no_hand(knocked):
    def view(floor):
        pixels = np.where((GRID.inside_in > 0)[..., None], TOP, floor).astype(np.uint8)
        return TopView(GRID, pixels, np.ones(GRID.shape, bool))

    nothing, shifted = np.zeros(GRID.shape, bool), view((120, 120, 120))
    hands = Hands(view((40, 40, 40)), nothing)
    if knocked:
        hands.rebase(shifted, top_too=False)
    hands.see(shifted, nothing, GRID.inside_in < 0, 0.1)
    assert hands.at_work is not knocked


def test_a_hand_is_seen_to_leave_while_a_far_larger_shadow_stays():
    def view(*dark):
        pixels = np.full((*GRID.shape, 3), TOP, np.uint8)
        pixels[np.any(dark, axis=0)] //= 2
        return TopView(GRID, pixels, np.ones(GRID.shape, bool))

    nothing, hand, shadow = np.zeros(GRID.shape, bool), GRID.discs((4, 4), 2), GRID.discs((18, 18), 9)
    hands = Hands(view(nothing), nothing)
    hands.see(view(hand, shadow), hand, hand | shadow, 0.1)
    hands.see(view(hand, shadow), hand, nothing, 1)
    assert hands.at_work
    hands.see(view(moved := GRID.discs((20, 18), 9)), nothing, hand | (moved ^ shadow), 1.1)
    assert not hands.at_work
