from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from tablecam.watching.agenda import Agenda
from tablecam.watching.reporting import ReportTimer
from tablecam.watching.straightening import Grid
from tablecam.watching.tracker import Tracker
from tests.films.visits import TABLE
from tests.tablecam.watching.test_tracker import PLAIN, bead

GRID = Grid(TABLE.pale, 8)


def test_a_pour_that_was_long_under_a_hand_waits_for_the_third_look_at_its_doubtful_beads():
    hands = SimpleNamespace(at_work=False, in_the_way=True, uncovering=False)
    motion = SimpleNamespace(moved_s=np.zeros(GRID.shape))
    monitor = SimpleNamespace(hands=hands, motion=motion, view=SimpleNamespace(grid=GRID), agenda=Agenda(GRID))
    timer, tracker, due = ReportTimer(0), Tracker(), []
    assert not timer.is_due(monitor, tracker, 1.9, first=False)
    hands.in_the_way = False
    for time_s in (2.1, 2.2, 2.3):
        tracker.update(replace(PLAIN, pieces=[bead(5), bead(9).but(sure=False)]), "")
        due.append(timer.is_due(monitor, tracker, time_s, first=False))
    assert due == [False, False, True]
