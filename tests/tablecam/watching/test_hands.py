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
