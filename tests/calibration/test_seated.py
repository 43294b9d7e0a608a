import pytest

from benchmarks.edges import any_scene, outline_error_in
from tablecam_calibration.calibrate import from_edges

SCENES = {
    "an edge that shows only by its corners, on a grained floor": (1015, False),
    "a sleeve along the edge": (1090, False),
    "a side that is so plain as to be clear on its flanks too": (2071, False),
    "a top that takes finer shades to tell, and a lone point of another line": (2015, False),
    "a side that shows only once it is no longer taken to be where an arm is": (2033, False),
    "a side of which only two points are traced, and wrongly": (2084, False),
    "a round table": (1100, True),
}


@pytest.mark.parametrize(("seed", "round_top"), SCENES.values(), ids=SCENES)
def test_the_outline_is_found_with_four_people_at_the_table(seed, round_top):
    size, camera, picture = any_scene(seed, seated=True, round_top=round_top)
    assert outline_error_in(from_edges(picture, size), camera) < 0.125
