from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from benchmarks.edges import outline_error_in
from tablecam.vision.photo import Photo
from tablecam.watching import outlining
from tablecam.watching.monitor import Monitor
from tablecam.watching.outlining import Outliner
from tablecam.watching.straightening import Grid
from tablecam.watching.surveying import Surveyor
from tablecam.watching.tracker import Tracker
from tablecam_calibration.calibrate import from_corners
from tablecam_calibration.camera import at_height
from tablecam_calibration.drift import reposed
from tablecam_calibration.refining import refined
from tests.calibration.test_refining import SQUARE, View

GRID = Grid(SQUARE.size.pale, 8, 3)


@pytest.fixture(scope="module")
def view():
    return View(SQUARE)


def pose(number):
    """Something covers one spot or another, well inside the edge."""
    covered = GRID.discs([(8 + 6 * number, 17)], 2)
    return SimpleNamespace(covered=covered, blocked=covered)


@pytest.mark.parametrize(("poses", "mended"), [((1, 2), True), ((0, 0, 0), False), ((1, 1, 1), False)])
def test_the_inside_of_a_rim_is_outvoted_by_two_new_poses(view, poses, mended, monkeypatch):
    monkeypatch.setattr(outlining, "refined", lambda present, *_: present)  # As where the rim's outside is faint.
    inner = view.camera.project(at_height(view.size.pale.nearest_inside(view.size.handles_in, 0.55)))
    outline = refined(from_corners(inner, view.camera.size_px, view.size), view.picture, reach_in=0.25)
    outliner = Outliner(GRID, pose(0))
    for number in poses:
        outline = outliner.best(outline, Photo(view.with_sleeves(90 * number)), pose(number))
    assert (outline_error_in(outline, view.camera) < 0.1) is mended


def test_a_few_stretches_do_not_replace_the_whole_edge(view):
    trembled = cv2.warpAffine(view.with_sleeves(*range(0, 360, 45)), np.float32([[1, 0, 1], [0, 1, 1]]), (960, 720))
    assert refined(view.first, trembled).support < 0.7
    assert Outliner(GRID, pose(0)).best(view.first, Photo(trembled), pose(0)).support > 0.9


@pytest.mark.parametrize(("doubt_in", "number", "due"), [(1, 1, True), (1, 0, False), (0, 1, False)])
def test_a_doubted_outline_is_surveyed_as_soon_as_people_shift(view, doubt_in, number, due):
    first = replace(view.first, evidence=replace(view.first.evidence, doubts_in=np.full(4, doubt_in)))
    monitor = Monitor(Photo(view.picture), first, GRID, None)
    monitor.visibility = pose(0)
    surveyor = Surveyor(monitor, SimpleNamespace(beads=(), pyramids=()), 0)
    for time_s in (1, 3, 7):
        assert surveyor.is_due(monitor, Tracker(), time_s) is bool(doubt_in)
    monitor.visibility = pose(number)
    assert surveyor.is_due(monitor, Tracker(), 8) is due
    assert not surveyor.is_due(monitor, Tracker(), 9)


@pytest.fixture
def vote(view, monkeypatch):
    """Gives an outliner one fresh outline for each new pose, and says whether it then keeps to the first."""
    monkeypatch.setattr(outlining, "refined", lambda *_: None)
    monkeypatch.setattr(outlining, "improves_on", lambda *_: False)

    def vote(*slides_in, doubt_in=0):
        outliner, outline, box = Outliner(GRID, pose(0)), view.first, at_height(view.size.pale.box_in)
        for number, slide_in in enumerate(slides_in, 1):
            fresh = reposed(view.first, box, view.first.camera.project(box + np.array([slide_in, 0, 0])))
            fresh = replace(fresh, evidence=replace(fresh.evidence, doubts_in=np.full(4, doubt_in)))
            monkeypatch.setattr(outlining, "calibrate", lambda *_, fresh=fresh: fresh)
            outline = outliner.best(outline, Photo(view.picture), pose(number % 3))
        return outline is view.first

    return vote


@pytest.mark.parametrize(
    ("slides_in", "kept"), [((1, 1), False), ((1, -1), True), ((0, 0, 1, 1), True), ((0, 0, 1, 1, 1, 1), False)]
)
def test_an_outline_gives_way_only_to_poses_that_agree_and_outnumber_those_for_it(vote, slides_in, kept):
    assert vote(*slides_in) is kept


def test_outlines_that_are_in_doubt_have_no_vote(vote):
    assert vote(1, 1, 1, doubt_in=1)
