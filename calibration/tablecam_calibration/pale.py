"""The extent of a table's top, which the game calls the pale. Every question about it is answered here.

>>> pale = Pale.of(Shape.ROUND, 36, 36)
>>> float(pale.inside_in((18, 2))), bool(pale.contains((1, 1)))
(2.0, False)

Lengths are inches. The top fills the box from (0, 0) to (width, depth) as far as its shape allows. A method that takes
`points_in` takes one (x, y) or any array (..., 2) of them.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from tablecam_calibration.shape import Shape as Shape

Floats = NDArray[np.float64]

OUTWARDS = np.array([[0, -1], [1, 0], [0, 1], [-1, 0]])
"""From each side. Side i runs from corner i to the next, or is the quarter of a round edge that faces the same way."""
_CIRCLE_CHORDS = 512
"""At this many, a chord strays under 0.001 in from the rim of an 8 ft table."""
_ROUNDING_IN = 1e-9


@dataclass(frozen=True)
class Pale(ABC):
    """Made by `Pale.of`, or found as `.pale` on a `Table` or a `TableSize`."""

    width_in: float
    depth_in: float
    straight_sides: ClassVar[int]
    """With none, nothing in its outline fixes its turn about the middle."""

    @staticmethod
    def of(shape: Shape, width_in: float, depth_in: float) -> "Pale":
        return {Shape.RECTANGLE: Rectangle, Shape.ROUND: Circle}[shape](width_in, depth_in)

    @property
    def size_in(self) -> Floats:
        """Width and depth."""
        return np.array([self.width_in, self.depth_in], float)

    @property
    def middle_in(self) -> Floats:
        return self.size_in / 2

    @property
    def box_in(self) -> Floats:
        """The corners (4, 2) of the box round it, counter-clockwise from the origin."""
        return self.size_in * [(0, 0), (1, 0), (1, 1), (0, 1)]

    @property
    def area_sq_in(self) -> float:
        return float(self.region().area)

    def contains(self, points_in: ArrayLike, margin_in: float = 0) -> NDArray[np.bool_]:
        """Whether each point is at least the margin inside the edge. A negative margin reaches outside it."""
        return self.inside_in(points_in) >= margin_in - _ROUNDING_IN

    def region(self, margin_in: float = 0, heading_deg: float = 0) -> shapely.Polygon:
        """The places at least the margin inside the edge. See `outline_in` for the heading."""
        if 2 * margin_in >= min(self.width_in, self.depth_in):
            return shapely.Polygon()
        return shapely.polygons(self.outline_in(margin_in, heading_deg))

    def edge_points(self, spacing_in: float) -> tuple[Floats, Floats]:
        """Evenly spaced points (n, 2) counter-clockwise round the edge, and the unit vector inwards at each."""
        outline = self.outline_in()
        sides = np.roll(outline, -1, axis=0) - outline
        lengths_in = np.linalg.norm(sides, axis=1)
        starts_in = np.cumsum(lengths_in) - lengths_in
        along_in = np.arange(spacing_in / 2, lengths_in.sum(), spacing_in)
        side = np.searchsorted(starts_in, along_in, side="right") - 1
        forwards = sides[side] / lengths_in[side, None]
        return outline[side] + forwards * (along_in - starts_in[side])[:, None], forwards[:, ::-1] * [-1, 1]

    def turned(self, points_in: ArrayLike, turn_deg: float) -> Floats:
        """The points after a counter-clockwise turn about the middle."""
        cos, sin = math.cos(math.radians(turn_deg)), math.sin(math.radians(turn_deg))
        return self.middle_in + (np.asarray(points_in) - self.middle_in) @ [[cos, sin], [-sin, cos]]

    def sides_of(self, points_in: ArrayLike) -> NDArray[np.intp]:
        """The number of the side that each point near the edge belongs to."""
        return ((np.asarray(points_in) / self.middle_in - 1) @ OUTWARDS.T).argmax(-1)

    @abstractmethod
    def past_sides_in(self, points_in: Floats, sides: NDArray[np.intp]) -> Floats:
        """How far outside its own side each point (..., n, 2) is. A straight side runs on past its corners."""

    @property
    @abstractmethod
    def handles_in(self) -> Floats:
        """The points (n, 2) that a player drags to correct the outline."""

    @abstractmethod
    def inside_in(self, points_in: ArrayLike) -> Floats:
        """The signed distance from each point to the edge: positive on the table, negative off it."""

    @abstractmethod
    def nearest_inside(self, points_in: ArrayLike, margin_in: float = 0) -> Floats:
        """For each point, the nearest place at least the margin inside the edge."""

    @abstractmethod
    def outline_in(self, margin_in: float = 0, heading_deg: float = 0) -> Floats:
        """The vertices (n, 2) of the edge, moved inwards by the margin: counter-clockwise, the first not repeated.

        A curve's first vertex lies at the heading from the middle, so that its chords can turn with what is on it.
        """

    @abstractmethod
    def exit_in(self, start_in: ArrayLike, direction: ArrayLike) -> float:
        """How far a path runs along a unit vector before it leaves the table; 0 if it has left already."""

    @abstractmethod
    def turns_deg(self, step_deg: float = 1, tolerance_in: float = 0) -> list[float]:
        """The turns about the middle, from 0 up, that map it on to itself. Where any will do, one at each step.

        Sides that differ by no more than the tolerance count as equal.
        """


class Rectangle(Pale):
    straight_sides = 4

    def past_sides_in(self, points_in: Floats, sides: NDArray[np.intp]) -> Floats:
        return np.einsum("...k,...k", points_in - self.box_in.take(sides, 0), OUTWARDS.take(sides, 0))

    @property
    def handles_in(self) -> Floats:
        return self.box_in

    def inside_in(self, points_in: ArrayLike) -> Floats:
        beyond = np.abs(np.asarray(points_in) - self.middle_in) - self.middle_in
        return -np.linalg.norm(np.maximum(beyond, 0), axis=-1) - np.minimum(beyond.max(-1), 0)

    def nearest_inside(self, points_in: ArrayLike, margin_in: float = 0) -> Floats:
        margins_in = np.minimum(margin_in, self.middle_in)
        return np.clip(np.asarray(points_in), margins_in, self.size_in - margins_in)

    def outline_in(self, margin_in: float = 0, heading_deg: float = 0) -> Floats:
        return self.box_in + margin_in * np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])

    def exit_in(self, start_in: ArrayLike, direction: ArrayLike) -> float:
        axes = zip(np.asarray(start_in), np.asarray(direction), (self.width_in, self.depth_in), strict=True)
        runs_in = [((side if way > 0 else 0) - at) / way for at, way, side in axes if abs(way) > _ROUNDING_IN]
        return max(float(min(runs_in)), 0)

    def turns_deg(self, step_deg: float = 1, tolerance_in: float = 0) -> list[float]:
        return [0, 90, 180, 270] if abs(self.width_in - self.depth_in) <= tolerance_in else [0, 180]


class Circle(Pale):
    straight_sides = 0

    @property
    def radius_in(self) -> float:
        return self.width_in / 2

    def past_sides_in(self, points_in: Floats, sides: NDArray[np.intp]) -> Floats:
        return -self.inside_in(points_in)

    @property
    def handles_in(self) -> Floats:
        angles = np.radians(range(-120, 240, 60))
        return self.middle_in + self.radius_in * np.c_[np.cos(angles), np.sin(angles)]

    def inside_in(self, points_in: ArrayLike) -> Floats:
        return self.radius_in - np.linalg.norm(np.asarray(points_in) - self.middle_in, axis=-1)

    def nearest_inside(self, points_in: ArrayLike, margin_in: float = 0) -> Floats:
        points, most_in = np.asarray(points_in), max(self.radius_in - margin_in, _ROUNDING_IN)
        spokes = points - self.middle_in
        lengths_in = np.linalg.norm(spokes, axis=-1, keepdims=True)
        return points - spokes * (1 - most_in / np.maximum(lengths_in, most_in))

    def outline_in(self, margin_in: float = 0, heading_deg: float = 0) -> Floats:
        angles = math.radians(heading_deg) + np.linspace(0, math.tau, _CIRCLE_CHORDS, endpoint=False)
        return self.middle_in + (self.radius_in - margin_in) * np.c_[np.cos(angles), np.sin(angles)]

    def exit_in(self, start_in: ArrayLike, direction: ArrayLike) -> float:
        spoke = np.asarray(start_in) - self.middle_in
        outwards_in = float(spoke @ np.asarray(direction))
        half_chord_sq = outwards_in**2 + self.radius_in**2 - float(spoke @ spoke)
        return max(math.sqrt(half_chord_sq) - outwards_in, 0) if half_chord_sq > 0 else 0

    def turns_deg(self, step_deg: float = 1, tolerance_in: float = 0) -> list[float]:
        return np.arange(0, 360, step_deg).tolist()
