"""Voters distance themselves from convictions (ruling 25)."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Polygon

from tablecam.errors import Refusal
from tablecam.landscape import Bead, Landscape, Pyramid
from tablecam.rules import room
from tablecam.rules.room import TOUCH_IN, WIDEST_IN


class Crowd:
    """The voters of a landscape whose convictions are already where they will end up. They move one at a time."""

    def __init__(self, landscape: Landscape, heading: complex) -> None:
        self._landscape, self._heading = landscape, heading
        self._radius_in = landscape.bead_diameter / 2
        self._places = np.array([room.place(bead) for bead in landscape.beads], complex)
        self._table = room.pale(landscape.table, self._radius_in)

    @property
    def moved(self) -> list[Bead]:
        now = zip(self._landscape.beads, self._places.tolist(), strict=True)
        return [room.put(bead, at) for bead, at in now if at != room.place(bead)]

    def step_aside(self, lane: Polygon, start: complex, direction: complex) -> None:
        """Leave the ground that a mover sweeps, square to its path. One on the very middle goes left."""
        seen = (self._places - start) / direction
        inmost_first = sorted(self._on(lane), key=lambda n: (round(abs(seen[n].imag), 6), seen[n].real))
        ways = {n: direction * (1j if seen[n].imag > -TOUCH_IN / 10 else -1j) for n in inmost_first}
        self._make_way(ways, lane)

    def get_out_from_under(self, pyramid: Pyramid) -> None:
        shape, centre = room.outline(pyramid), room.place(pyramid)
        ways: dict[int, complex] = {}
        if under := self._on(shape):
            beyond = shapely.difference(room.around(shape, 4 * self._radius_in), shape)
            for n in sorted(under, key=lambda n: round(abs(self._places[n] - centre), 6)):
                at = complex(self._places[n])
                inside = room.depth_in(shape, at) > 0
                edge = room.nearest_in(beyond if inside else shape, at, self._heading)
                assert edge is not None
                way = (edge - at if inside else at - edge) if abs(edge - at) > 1e-9 else at - centre
                ways[n] = way / abs(way)
        self._make_way(ways, shape)

    def _on(self, shape: Polygon) -> list[int]:
        gaps_in = shapely.distance(shape, shapely.points(room.xy(self._places)))
        return np.flatnonzero(gaps_in < self._radius_in - TOUCH_IN).tolist()

    def _make_way(self, ways: dict[int, complex], cause: Polygon) -> None:
        """Each voter goes its way until it clears the cause and those who went before, and pushes whom it meets."""
        if not ways:
            return
        barred = [room.around(cause, self._radius_in)]
        queue = list(ways)
        for n in queue:
            start = complex(self._places[n])
            at = room.first_clear(start, ways[n], barred)
            if self._pinned(at):
                at = self._free_spot(n, barred[0], queue[queue.index(n) :])
            self._places[n] = at
            barred.append(self._around_voter(at))
            gaps_in = np.abs(self._places - at)
            for other in np.argsort(gaps_in.round(6), kind="stable").tolist():
                if gaps_in[other] >= 2 * self._radius_in - TOUCH_IN:
                    break
                if other not in ways:
                    ways[other] = (
                        complex(self._places[other] - at) / gaps_in[other] if gaps_in[other] > 1e-6 else ways[n]
                    )
                    queue.append(other)

    def _around_voter(self, at: complex) -> Polygon:
        # Drawn from the heading, so that turning the whole table turns the chords with it.
        return shapely.polygons(room.xy(at + self._heading * 2 * self._radius_in * room.CIRCLE))

    def _pinned(self, at: complex) -> bool:
        """Whether a voter here would be over the pale, or on a conviction."""
        point = shapely.points(room.xy(at))
        convictions = room.near(self._landscape.pyramids, at, WIDEST_IN + self._radius_in)
        return shapely.distance(self._table, point) > TOUCH_IN or any(
            shapely.distance(room.outline(each), point) < self._radius_in - TOUCH_IN for each in convictions
        )

    def _free_spot(self, n: int, cause: Polygon, leaving: Sequence[int]) -> complex:
        start = complex(self._places[n])
        for reach_in in (2.0, 8.0, np.inf):
            convictions = room.near(self._landscape.pyramids, start, reach_in + WIDEST_IN + self._radius_in)
            voters = np.flatnonzero(np.abs(self._places - start) < reach_in + 2 * self._radius_in).tolist()
            barred = [cause, *(room.around(room.outline(each), self._radius_in) for each in convictions)]
            barred += [self._around_voter(self._places[other]) for other in voters if other not in leaving]
            spot = room.nearest_free(start, self._heading, self._table, barred)
            if spot is not None and abs(spot - start) <= reach_in:
                return spot
        raise Refusal(f"there is no room on the table for voter {self._landscape.beads[n].id} to move to", 25)
