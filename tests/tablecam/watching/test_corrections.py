from dataclasses import replace

import pytest

from tablecam.landscape import Change
from tablecam.watching import corrections
from tablecam.watching.background import Difference
from tablecam.watching.learned import Correction
from tests.tablecam.watching.test_tracker import PLAIN, bead

READ, MEANT, OTHER = (bead(5).but(colour=colour) for colour in ("clear", "yellow", "red"))


@pytest.mark.parametrize(
    ("pieces", "more", "holds"),
    [
        ([READ], {}, True),
        ([MEANT], {}, True),
        ([OTHER], {}, False),
        ([OTHER.but(sure=False)], {}, True),
        ([OTHER], {"difference": lambda _: Difference.NONE}, True),
        ([OTHER], {"covered": lambda _: True}, True),
        ([], {}, False),
        ([], {"vacated": lambda _: False}, True),
    ],
)
def test_a_correction_holds_until_its_spot_plainly_shows_something_else(pieces, more, holds):
    assert corrections.holds(Correction(read=READ, meant=MEANT), replace(PLAIN, pieces=pieces, **more)) is holds


def test_a_phantom_stays_struck_off_through_a_look_that_does_not_see_it():
    assert corrections.holds(Correction(read=READ), PLAIN)


def test_a_piece_that_is_added_beside_a_corrected_one_leaves_that_correction_alone():
    first, added = Correction(read=READ, meant=MEANT), bead(5.35).but(id="+2")
    assert corrections.noted([first], [MEANT], Change.of(added)) == (first, Correction(meant=added))
