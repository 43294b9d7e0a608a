"""Makes video of rendered stills: arms that come and go with their shadows, noise, and exposure that wanders."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike

from tablecam.landscape import Landscape
from tablecam.pieces import Point
from tablecam_calibration.camera import Camera, Floats, at_height, unit

FRAMES_A_SECOND = 10
SKINS = ((236, 200, 176), (205, 155, 120), (160, 110, 78), (95, 62, 44))

Limb = tuple[Floats, float, Sequence[float]]
"""Its ends (2, 3), its thickness in inches and its colour."""


@dataclass(frozen=True)
class Still:
    """The table after an event. `spot` is where a hand went to bring it about, if one did."""

    event: str
    landscape: Landscape
    camera: Camera
    spot: Point | None
    pixels: MatLike

    def told(self) -> dict[str, object]:
        camera = {name: np.asarray(getattr(self.camera, name)).tolist() for name in Camera.__dataclass_fields__}
        truth = self.landscape.model_dump(
            mode="json", exclude_defaults=True, exclude={"pyramids": {"__all__": {"tip"}}}
        )
        return {"event": self.event, "landscape": truth, "camera": camera, "spot": self.spot}


def load_stills(video: Path) -> list[Still]:
    """Stills kept as the frames of a video, with their truth in a JSON file of the same name."""
    capture, stills = cv2.VideoCapture(str(video)), []
    for told in json.loads(video.with_suffix(".json").read_text(encoding="utf-8")):
        fields = told["camera"] | {
            name: np.array(told["camera"][name]) for name in ("camera_from_table", "position_in")
        }
        camera = Camera(**fields | {"size_px": tuple(fields["size_px"])})
        pixels = cv2.cvtColor(capture.read()[1], cv2.COLOR_BGR2RGB)
        stills.append(Still(told["event"], Landscape.model_validate(told["landscape"]), camera, told["spot"], pixels))
    return stills


@dataclass(frozen=True)
class Arm:
    """An arm that reaches in along `bearing_deg`. Its shadow falls `shadow_in` away for each inch of height."""

    bearing_deg: float = 80
    skin: Sequence[float] = SKINS[1]
    sleeve: Sequence[float] = (60, 70, 120)
    shadow_in: Point = (0.6, 0.3)
    shadow_depth: float = 0.3
    shadow_blur_in: float = 0.5

    @classmethod
    def any(cls, rng: np.random.Generator, still: Still) -> "Arm":
        """Sleeves are often the colour of the table or of the floor, which is the hardest case."""
        skin, (width, height) = SKINS[rng.integers(len(SKINS))], still.camera.size_px
        like = [
            np.median(part, axis=(0, 1)) for part in (still.pixels[height // 2 :, width // 2, None], still.pixels[:9])
        ]
        sleeve = [*like, skin, rng.uniform(10, 240, 3)][rng.integers(4)]
        shadow = rng.normal(0, 0.6, 2).tolist(), rng.uniform(0.05, 0.5), 0.08 + rng.random() ** 2
        return cls(rng.uniform(0, 360), skin, np.asarray(sleeve).tolist(), *shadow)

    def _limbs(self, tip_in: Floats) -> Iterator[Limb]:
        """Each finger, the palm, the wrist and the sleeve."""
        along = np.array([np.cos(np.radians(self.bearing_deg)), np.sin(np.radians(self.bearing_deg))])
        across = np.array([-along[1], along[0]])

        def at(back_in: float, aside_in: float = 0) -> Floats:
            return at_height(tip_in - along * back_in + across * aside_in, 0.6 + 0.2 * back_in)

        for aside_in, short_in in ((-1.4, 0.9), (-0.5, 0.2), (0.4, 0), (1.3, 0.4), (2.6, 2.8)):
            yield np.stack([at(short_in, aside_in), at(4.5, aside_in / 2)]), 0.7, self.skin
        yield np.stack([at(4.4), at(5.6)]), 3.1, self.skin
        yield np.stack([at(6), at(10)]), 2.3, self.skin
        for back_in in range(10, 50, 10):
            yield np.stack([at(back_in), at(back_in + 10)]), 3.2, self.sleeve

    def over(self, picture: MatLike, camera: Camera, tip_in: Floats) -> MatLike:
        return paint(picture, camera, list(self._limbs(tip_in)), self)


def lit(picture: MatLike, light: MatLike) -> MatLike:
    """A copy of the picture under a coarse map (rows, columns) of light, out of 255."""
    shares = cv2.cvtColor(cv2.resize(light, picture.shape[1::-1]), cv2.COLOR_GRAY2RGB)
    return cv2.multiply(picture, shares, scale=1 / 255)


def paint(picture: MatLike, camera: Camera, limbs: Sequence[Limb], lit_like: Arm) -> MatLike:
    """A copy of the picture with rounded limbs over it, and shadows that fall as an arm's do."""
    shadow = np.zeros(np.array(picture.shape[:2]) // 4, np.uint8)

    def stroke(on: MatLike, ends: Floats, thick_in: float, colour: Sequence[float], scale: float = 1) -> None:
        start, end = np.clip(camera.project(ends) * scale, -9999, 9999).round().astype(int).tolist()
        thick_px = np.clip(thick_in * camera.px_per_in(ends).mean() * scale, 1, 400)
        cv2.line(on, start, end, colour, round(thick_px), cv2.LINE_AA)

    for ends, thick_in, _ in limbs:
        cast = at_height(ends[:, :2] + ends[:, 2:] * lit_like.shadow_in)
        stroke(shadow, cast, thick_in, (255 * lit_like.shadow_depth,), 0.25)
    blur_px = lit_like.shadow_blur_in * float(camera.px_per_in(limbs[0][0][0] * [1, 1, 0])) / 4 if limbs else 1
    picture = lit(picture, 255 - cv2.GaussianBlur(shadow, (0, 0), blur_px))
    for share in (1, 0.8, 0.5):
        for ends, thick_in, colour in limbs:
            stroke(picture, ends, thick_in * share, (np.array(colour) * (1.25 - 0.45 * share)).tolist())
    return picture


def shifted(picture: MatLike, by_px: Floats) -> MatLike:
    size_px = picture.shape[1::-1]
    return cv2.getRectSubPix(picture, size_px, ((np.array(size_px) - 1) / 2 - by_px).tolist())


class Filming:
    """Frames, each with its time. `noise` is in grey levels, and exposure wanders by a share `wander`."""

    def __init__(self, seed: int = 0, noise: float = 2, wander: float = 0.04, tremble_px: float = 0) -> None:
        self._rng, self._noise, self._wander, self._tremble_px = np.random.default_rng(seed), noise, wander, tremble_px
        self._grain: MatLike = np.empty(0)
        self._frames = 0

    @property
    def time_s(self) -> float:
        """That of the next frame."""
        return self._frames / FRAMES_A_SECOND

    def frame(self, picture: MatLike) -> tuple[MatLike, float]:
        time_s, (height, width) = self.time_s, picture.shape[:2]
        self._frames += 1
        if self._tremble_px:
            picture = shifted(picture, self._rng.normal(0, self._tremble_px, 2))
        if self._grain.shape[:2] != (height + 50, width):
            specks = self._rng.standard_normal((height + 50, width, 3), np.float32)
            self._grain = (128 + self._noise * specks).round().astype(np.uint8)
        grain = self._grain[self._frames * 7 % 50 :][:height]
        return cv2.addWeighted(picture, 1 + self._wander * np.sin(time_s * 0.9), grain, 1, -128), time_s

    def hold(self, picture: MatLike, seconds: float) -> Iterator[tuple[MatLike, float]]:
        for _ in range(round(seconds * FRAMES_A_SECOND)):
            yield self.frame(picture)

    def visit(self, before: Still, after: Still, arm: Arm, rest_s: float = 0) -> Iterator[tuple[MatLike, float]]:
        """An arm reaches to the spot of `after`, changes the table, perhaps rests there, and leaves."""
        assert after.spot
        back = -unit(np.array([np.cos(np.radians(arm.bearing_deg)), np.sin(np.radians(arm.bearing_deg))]))
        for away_in in (16, 7, 2):
            yield self.frame(arm.over(before.pixels, before.camera, after.spot + back * away_in))
        yield from self.hold(arm.over(after.pixels, after.camera, after.spot + back), 0.1 + rest_s)
        for away_in in (5, 14):
            yield self.frame(arm.over(after.pixels, after.camera, after.spot + back * away_in))
