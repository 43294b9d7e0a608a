from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st
from shapely import Point, Polygon

from tablecam import find_camps
from tests.tables import bead, position, red_triangle, stance, table


def test_a_camp_is_the_voters_of_its_colour_and_the_rest_can_be_swayed():
    beads = bead("1", 12, 12), bead("2", 15, 15), bead("3", 13, 12, "clear"), bead("4", 12, 14, "blue"), bead("5", 9, 9)
    found = find_camps(table(*red_triangle(), *beads))
    assert [(c.colour, c.cornerstones, c.voters) for c in found.camps] == [("red", ("R1", "R2", "R3"), ("1", "2"))]
    assert [(sway.by, sway.voter, sway.strength) for sway in found.swayable] == [("red", "3", 6), ("red", "4", 6)]
    assert found.close_calls == ()


def test_stances_in_a_line_and_positions_make_no_triangle():
    in_line = stance("R1", 0.1, 0.2), stance("R2", 1.2, 2.4), stance("R3", 3.3, 6.6)
    assert find_camps(table(*in_line, position("R4", 9, 1, 0), bead("1", 2, 4), bead("2", 3, 3))).camps == ()


def test_a_voter_on_an_edge_is_inside_despite_rounding():
    corners = stance("R1", 0.1, 0.1), stance("R2", 10.3, 30.7), stance("R3", 20, 1)
    assert find_camps(table(*corners, bead("1", 3.5, 10.3))).camps[0].voters == ("1",)


def test_a_voter_near_an_edge_is_a_close_call_on_either_side():
    beads = [bead(str(n), 15, y, "clear", error_in=0.04) for n, y in enumerate([10.04, 9.96, 10.06, 9.94])]
    found = find_camps(table(*red_triangle(error_in=0.03), *beads, bead("9", 25, 10, error_in=0.04)))
    assert [(call.voter, call.line, call.margin_in, call.error_in) for call in found.close_calls] == [
        ("0", ("R1", "R2"), 0.04, 0.05),
        ("1", ("R1", "R2"), 0.04, 0.05),
    ]
    assert [(sway.voter, sway.close) for sway in found.swayable] == [("0", True), ("2", False)]


def test_a_weaker_triangles_edge_is_no_close_call_for_a_sway():
    corners = stance("R1", 5, 5, 3), stance("R2", 25, 5, 3), stance("R3", 15, 25, 3), stance("R4", 15, 10)
    found = find_camps(table(*corners, bead("1", 15.01, 15, "clear", error_in=0.05)))
    assert (found.swayable[0].strength, found.swayable[0].close, found.close_calls) == (9, False, ())


PLACES = st.tuples(st.integers(0, 12), st.integers(0, 12))


@given(
    st.lists(st.tuples(PLACES, st.sampled_from("RB"), st.integers(1, 3)), min_size=5, max_size=10),
    st.lists(st.tuples(PLACES, st.sampled_from(["red", "blue", "clear"])), min_size=5, max_size=12),
)
def test_agrees_with_shapely_on_a_grid_full_of_ties(stances, voters):
    stances = [stance(f"{letter}{n}", *place, size) for n, (place, letter, size) in enumerate(stances)]
    beads = [bead(str(n), *place, colour) for n, (place, colour) in enumerate(voters)]
    camps, strongest = {}, {}
    for corners in combinations(stances, 3):
        triangle, colour = Polygon([corner.centre for corner in corners]), corners[0].colour
        if triangle.area and all(corner.colour is colour for corner in corners):
            for voter in (each for each in beads if triangle.covers(Point(each.centre))):
                if voter.colour is colour:
                    camps.setdefault(tuple(corner.id for corner in corners), []).append(voter.id)
                else:
                    strength = sum(corner.size for corner in corners)
                    strongest[colour, voter.id] = max(strength, strongest.get((colour, voter.id), 0))
    found = find_camps(table(*stances, *beads))
    assert {camp.cornerstones: list(camp.voters) for camp in found.camps} == camps
    assert {(sway.by, sway.voter): sway.strength for sway in found.swayable} == strongest
