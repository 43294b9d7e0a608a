"""Decides when to act on the evidence, so that a move of several pieces is reported once, and whole."""

from tablecam.landscape import centres_in
from tablecam.watching.monitor import Monitor
from tablecam.watching.tracker import Tracker

_LONGEST_WAIT_S = 0.85
"""How long a change waits for the rest of its move, once its own spot is free and the hand has withdrawn."""
_LOOKING_S = 0.35
"""A doubtful piece takes three looks, and none is made while a hand is in the way."""


class ReportTimer:
    def __init__(self, time_s: float) -> None:
        self._worked_s = self._blocked_s = time_s

    def is_due(self, monitor: Monitor, tracker: Tracker, time_s: float, first: bool) -> bool:
        """The `first` report is due even if the table is empty."""
        ready = [track.anchor for track in tracker.disputed if track.rival]
        if monitor.hands.at_work:
            self._worked_s = time_s
        if monitor.hands.in_the_way:
            self._blocked_s = time_s
            return False
        free_s = monitor.view.grid.at(monitor.motion.moved_s, centres_in(ready)).max(initial=self._worked_s)
        more = monitor.hands.uncovering or monitor.agenda.owes_a_look or any(t.undecided for t in tracker.disputed)
        may_wait = time_s - free_s <= _LONGEST_WAIT_S or time_s - self._blocked_s < _LOOKING_S
        return (first or bool(ready)) and not (more and may_wait)
