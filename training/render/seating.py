"""Paints four seated players over frames: resting arms, leaning heads and drinks, never quite still.

It shares nothing with the views that the occlusion network is taught on.
"""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
import shapely
from cv2.typing import MatLike

from tablecam.pieces import Point
from tablecam_calibration.camera import Camera, Floats, at_height
from tablecam_calibration.pale import Pale
from training.render.filming import SKINS, Arm, Limb, paint, shifted

_CLEARANCE_IN = 1.2
_FIDGET_PX = 2.5
_MOST_TRIES = 50


class Seating:
    """Each player keeps their seat and clothes. `shift` gives them all new poses."""

    def __init__(self, pale: Pale, seed: int) -> None:
        self._rng = rng = np.random.default_rng(seed)
        points, inwards = pale.edge_points(0.5)
        seats = ((np.arange(4) + rng.uniform(0.35, 0.65, 4)) * len(points) / 4).astype(int)
        self._seats = [(points[seat], inwards[seat]) for seat in seats]
        self._dress = [(SKINS[rng.integers(len(SKINS))], rng.uniform(15, 230, 3).tolist()) for _ in seats]
        self._shadow = Arm(shadow_in=tuple(rng.normal(0, 0.4, 2).tolist()), shadow_depth=rng.uniform(0.1, 0.4))
        self._layers: tuple[MatLike, MatLike] | None = None

    def _pose(self, player: int) -> Iterator[Limb]:
        (seat, inwards), (skin, sleeve), rng = self._seats[player], self._dress[player], self._rng
        along = np.array([-inwards[1], inwards[0]])

        def at(in_from_edge: float, aside: float, height: float) -> Floats:
            return at_height(seat + inwards * in_from_edge + along * aside, height)

        for side in (-1, 1):
            elbow = at(rng.uniform(-5, 2), side * rng.uniform(6, 11), 1.6)
            wrist = at(rng.uniform(-3, 6), side * rng.uniform(0, 8), 1.1)
            ahead = (wrist - elbow) / np.linalg.norm(wrist - elbow)
            for spread in (-0.3, -0.1, 0.1, 0.3):
                tip = wrist + 6.5 * ahead + 5 * spread * np.array([-ahead[1], ahead[0], 0])
                yield np.stack([wrist + 3 * ahead, tip]), 0.7, skin
            yield np.stack([wrist, wrist + 2.6 * ahead]), 2.9, skin
            yield np.stack([elbow, wrist]), 3.1, sleeve
            yield np.stack([at(-9, side * 7, 9), elbow]), 3.8, sleeve
        yield np.stack([at(-9, -5, 7), at(-9, 5, 7)]), 9, sleeve
        head = at(rng.uniform(-9, -2), rng.normal(0, 2), 14)
        yield np.stack([head, head + 0.5]), 6.5, (rng.uniform(0.3, 1) * np.array([110, 80, 55])).tolist()
        if rng.random() < 0.5:
            drink = at(rng.uniform(2, 4), rng.choice([-1, 1]) * rng.uniform(8, 12), 0)
            yield np.stack([drink, drink + np.array([0, 0, 3.5])]), 3, rng.uniform(30, 240, 3).tolist()

    def shift(self, camera: Camera, keep_clear: Sequence[Point] = ()) -> None:
        """Nobody hides the spots that are to be kept clear. One who cannot help it sits back, out of the picture."""
        spots = shapely.multipoints(np.reshape(keep_clear, (-1, 2)))

        def hides(limb: Limb) -> bool:
            ends, thick_in, _ = limb
            reach_in = thick_in / 2 * camera.position_in[2] / (camera.position_in[2] - ends[:, 2].max())
            return shapely.LineString(camera.locate(camera.project(ends))).distance(spots) < reach_in + _CLEARANCE_IN

        limbs: list[Limb] = []
        for player in range(len(self._seats)):
            poses = (list(self._pose(player)) for _ in range(_MOST_TRIES))
            limbs += next((pose for pose in poses if not any(map(hides, pose))), [])
        blank = np.zeros((*camera.size_px[::-1], 3), np.uint8)
        on_black, on_white = (paint(ground, camera, limbs, self._shadow) for ground in (blank, blank + 255))
        self._layers = on_black, cv2.subtract(on_white, on_black)

    def over(self, picture: MatLike, time_s: float) -> MatLike:
        assert self._layers, "shift comes first"
        sway_px = _FIDGET_PX * np.sin(time_s * np.array([1.7, 1.1]))
        people, through = (shifted(layer, sway_px) for layer in self._layers)
        return cv2.add(cv2.multiply(picture, through, scale=1 / 255), people)
