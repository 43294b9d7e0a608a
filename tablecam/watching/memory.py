"""How the table last looked."""

import numpy as np

from tablecam.watching.plan import Mask, Plan, grown


class Memory:
    def __init__(self, plan: Plan) -> None:
        self.last = plan
        """The latest clear look."""
        self.bare = plan
        """The same, with what was last seen under each thing that covers the table."""
        self.covered: Mask = np.zeros_like(plan.planner.top)
        self.watched = plan.planner.top
        """Where motion counts. An elbow that rests on the table is never quite still."""

    def keep(self, plan: Plan, things: Mask) -> None:
        under = grown(things, 0.5)
        self.last, self.covered, self.watched = plan, things, plan.planner.top & ~under
        if under.any() and self.watched.any():
            lit = self.bare.logs + np.median((plan.logs - self.bare.logs)[self.watched][::16], axis=0)
            self.bare = Plan(plan.planner, np.where(under[..., None], lit, plan.logs))
        else:
            self.bare = plan
