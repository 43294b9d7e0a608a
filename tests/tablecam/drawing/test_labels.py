import cmath
import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from tablecam import marks
from tablecam.drawing.backdrop import Backdrop
from tablecam.drawing.labels import among, place
from tablecam.drawing.projection import Projection
from tablecam.overlay import Label, overlay
from tests.tables import bead, stance, table


def on_map(landscape, shapes, turn_deg=0):
    """The labels on a map from above that is turned counter-clockwise, with their middles and sizes in inches."""
    view = Projection.from_above(landscape.table)
    scale = view.px_per_in(np.zeros(3))
    return [
        replace(each, middle=tuple(view.locate(np.array([each.middle]))[0]), size=np.divide(each.size, scale))
        for each in among(landscape, shapes, view, turn_deg)
    ]


def shared_area(one, other, spin=1):
    apart = (complex(*one.middle) - complex(*other.middle)) * spin
    gaps = (abs(apart.real), abs(apart.imag))
    return math.prod(max((a + b) / 2 - gap, 0) for a, b, gap in zip(one.size, other.size, gaps, strict=True))


def test_every_piece_of_a_photo_has_a_label_and_none_covers_another(sample):
    placed = among(sample.reading, overlay(sample.reading), Backdrop.of(sample).projection)
    assert {each.label.text.split()[0] for each in placed} - {"?"} == {piece.id for piece in sample.reading.pieces}
    assert max(shared_area(one, other) / one.font**2 for one, other in combinations(placed, 2)) < 0.1


@pytest.mark.parametrize("turn_deg", [0, 90, 180, 270, 37])
def test_in_a_crowded_poll_no_label_covers_a_bead_or_a_label_or_leaves_the_map(turn_deg):
    beads = [bead(str(n), 1.6 + n % 4 * 0.8, 15 + n // 4 * 0.9) for n in range(12)]
    reading = table(stance("R1", 0.6, 16), stance("B1", 5.2, 15.4), stance("B2", 5.2, 16.4), *beads)
    shapes = [shape for piece in reading.pieces for shape in marks.token(reading, piece, True)]
    placed = on_map(reading, [*shapes, *(marks.number(reading, each) for each in beads)], turn_deg)
    spin = cmath.rect(1, math.radians(turn_deg))
    assert len(placed) == 15
    assert max(shared_area(*pair, spin) for pair in combinations(placed, 2)) < 0.02
    for each in placed:
        assert math.dist(each.middle, each.label.at[:2]) < 4.5
        for voter in beads:
            apart = (complex(*each.middle) - complex(*voter.centre)) * spin
            clear = math.hypot(max(abs(apart.real) - each.size[0] / 2, 0), max(abs(apart.imag) - each.size[1] / 2, 0))
            assert clear > 0.8 * reading.bead_diameter / 2
        assert each.middle[0] > -1.2 or turn_deg % 90


def test_a_lone_label_sits_to_the_right_on_the_screen_however_the_map_is_turned():
    label = Label((17, 17, 0), 0.4, "R1", (0, 0, 0))
    [plain], [turned] = (on_map(table(), [label], turn_deg) for turn_deg in (0, 90))
    assert plain.middle == pytest.approx((18, 17), abs=0.2)
    assert turned.middle == pytest.approx((17, 16), abs=0.2)
    assert on_map(table(), []) == []


def test_a_label_keeps_its_place_until_something_is_put_there():
    view, label = Projection.from_above(table().table), Label((17, 17, 0), 0.4, "R1", (0, 0, 0))
    [right], [left] = place([label], view, []), place([label], view, [(18, 17, 0, 0.4)])
    assert left.middle[0] < right.middle[0]
    assert place([label], view, [], before=[left]) == [left]
    assert place([label], view, [(16, 17, 0, 0.4)], before=[left]) == [right]
