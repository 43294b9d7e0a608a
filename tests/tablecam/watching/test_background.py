import numpy as np
import pytest

from tablecam.landscape import Pyramid
from tablecam.watching.background import Background
from tablecam.watching.straightening import Grid
from tablecam.watching.top_view import MARGIN_IN, PX_PER_IN, TopView
from tablecam_calibration.table_size import TableSize

GRID = Grid(TableSize(30, 30).pale, PX_PER_IN, MARGIN_IN)
STANCE = Pyramid(id="R1", x=15, y=15, colour="red", size=1, posture="standing")
TOP, RED, SLEEVE = (190, 160, 120), (180, 30, 30), (40, 60, 150)


def view(colour, radius_in):
    pixels = np.full((*GRID.shape, 3), TOP, np.uint8)
    pixels[GRID.discs(STANCE.centre, radius_in)] = colour
    return TopView(GRID, pixels, np.ones(GRID.shape, bool))


@pytest.mark.parametrize(("colour", "radius_in", "vacated"), [(TOP, 3, True), (RED, 0.35, False), (SLEEVE, 3, False)])
def test_a_pyramid_that_was_hidden_from_the_first_view_can_be_seen_to_have_gone(colour, radius_in, vacated):
    assert Background(view(SLEEVE, 3)).vacated(view(colour, radius_in), STANCE) is vacated


@pytest.mark.parametrize("has_been_read", [False, True])
def test_a_piece_that_never_showed_in_a_plain_spot_is_not_taken_to_have_gone(has_been_read):
    background, read = Background(plain := view(TOP, 3)), np.full(GRID.shape, has_been_read)
    background.keep(plain, read)
    assert not background.vacated(plain, STANCE)


@pytest.mark.parametrize(("colour", "vacated"), [(TOP, True), (RED, False)])
def test_a_pyramid_is_seen_to_have_gone_from_the_edge_of_a_soft_shadow(colour, vacated):
    background = Background(before := view(RED, 0.35))
    background.keep(before, before.in_view)
    shadow = np.interp(np.arange(GRID.shape[1]), GRID.pixels([(13, 15), (17, 15)])[:, 0], (1, 0.6))[:, None]
    shaded = TopView(GRID, (view(colour, 0.35).pixels * shadow).astype(np.uint8), before.in_view)
    assert background.vacated(shaded, STANCE) is vacated
