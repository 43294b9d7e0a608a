"""Made-up table tops, as linear RGB reflectance: wood, cloth, stone, prints and the table's own edge."""

import colorsys

import cv2
import numpy as np
from numpy.random import Generator

from calibration.camera import Floats

TEXELS_PER_IN = 32


def linear(hue_deg: float, saturation: float, value: float) -> Floats:
    """Linear RGB of a colour given as it looks."""
    return np.array(colorsys.hsv_to_rgb(hue_deg % 360 / 360, saturation, value), np.float32) ** 2.2


def any_colour(rng: Generator) -> Floats:
    """A colour for a table: mostly browns and greys, often baize, sometimes anything."""
    kind = rng.random()
    if kind < 0.35:
        return linear(rng.uniform(12, 42), rng.uniform(0.15, 0.75), rng.uniform(0.3, 0.92))
    if kind < 0.68:
        return linear(rng.uniform(0, 360), rng.uniform(0, 0.15), rng.uniform(0.14, 0.95))
    if kind < 0.82:
        return linear(rng.uniform(100, 170), rng.uniform(0.4, 0.85), rng.uniform(0.25, 0.75))
    return linear(rng.uniform(0, 360), rng.uniform(0.1, 0.8), rng.uniform(0.2, 0.85))


def noise(rng: Generator, side: int, across: float, along: float | None = None) -> Floats:
    """Smooth noise of about unit spread, whose features are `across` by `along` texels."""
    cells = rng.standard_normal((int(side / across) + 2, int(side / (along or across)) + 2), np.float32)
    return cv2.resize(cells, (side, side), interpolation=cv2.INTER_CUBIC)


def _tinted(rng: Generator, colour: Floats, shade: Floats) -> Floats:
    return colour * np.exp(shade[..., None] * rng.uniform(0.75, 1.25, 3).astype(np.float32))


def _plain(rng: Generator, side: int) -> Floats:
    shade = noise(rng, side, rng.uniform(1, 3)) * rng.uniform(0, 0.15) + noise(rng, side, 40) * rng.uniform(0, 0.06)
    return _tinted(rng, any_colour(rng), shade)


def _stone(rng: Generator, side: int) -> Floats:
    shade = sum(noise(rng, side, scale * rng.uniform(1, 2)) * 0.42 * rng.random() ** 2 for scale in (1.2, 3, 8, 20))
    veins = np.exp(-np.abs(noise(rng, side, 50) + 0.25 * noise(rng, side, 8)) * 20) * rng.normal(0, 0.3)
    return _tinted(rng, any_colour(rng), shade + veins)


def _wood(rng: Generator, side: int) -> Floats:
    rows, columns = np.mgrid[:side, :side].astype(np.float32)
    shade = sum(noise(rng, side, scale, rng.uniform(20, 200)) * 0.4 * rng.random() ** 2 for scale in (1.2, 2.5, 9))
    rings = rows + noise(rng, side, 70, 220) * rng.uniform(0, 25)
    for x, y in rng.uniform(0, side, (rng.poisson(1.5), 2)).tolist():
        knot = np.exp(-(((columns - x) / rng.uniform(1, 2)) ** 2 + (rows - y) ** 2) / rng.uniform(15, 200))
        rings, shade = rings + 25 * knot, shade - knot * rng.uniform(0.3, 1.5)
    shade = shade - (rings / rng.uniform(4, 25) % 1) ** 3 * rng.uniform(0, 0.55)
    if rng.random() < 0.5:
        width, length = int(rng.integers(25, 140)), int(rng.integers(150, 600))
        plank = np.arange(side)[:, None] // width
        along = np.arange(side) + rng.integers(0, length, side)[plank]
        shade = shade + rng.normal(0, rng.uniform(0.05, 0.3), (side, 9)).astype(np.float32)[plank, along // length]
        shade -= ((rows % width < rng.integers(1, 4)) | (along % length < 2)) * np.float32(rng.uniform(0, 1.6))
    hue, saturation = rng.uniform(8, 40), rng.uniform(0.08, 0.85)
    return _tinted(rng, linear(hue, saturation, rng.uniform(0.3, 0.92)), shade)


def _woven(rng: Generator, side: int) -> Floats:
    wave = np.abs(np.sin(np.arange(side, dtype=np.float32) * np.pi / rng.uniform(2.5, 9))) ** 0.5 - 0.8
    shade = wave[:, None] * rng.uniform(0.1, 1.1) + wave * rng.uniform(0, 0.6) * int(rng.integers(2))
    return _tinted(rng, any_colour(rng), shade + noise(rng, side, 2, 12) * rng.uniform(0.02, 0.2))


def _checked(rng: Generator, side: int) -> Floats:
    band = (np.arange(side) // rng.uniform(8, 75) % 2).astype(np.float32)
    mix = (np.abs(band[:, None] - band) if rng.random() < 0.5 else (band[:, None] + band) / 2)[..., None]
    return _plain(rng, side) * (1 - mix) + any_colour(rng) * mix


def _print_on(rng: Generator, top: Floats) -> None:
    """Lines, rings, letters and shapes, as on game boards and tablecloths."""
    side = len(top)
    ink = (top.mean((0, 1)) * rng.uniform(0.02, 0.5) if rng.random() < 0.7 else any_colour(rng)).tolist()
    width = int(rng.integers(1, 4))
    if rng.random() < 0.5:
        for at in range(0, side, int(rng.integers(24, 70))):
            top[at : at + width] = top[:, at : at + width] = ink
    for x, y in rng.integers(0, side, (rng.integers(3, 30), 2)).tolist():
        kind, reach = rng.integers(6), int(rng.integers(6, 40))
        shape = rng.integers(-reach, reach, (rng.integers(3, 6), 2)).astype(np.int32) + np.array([x, y], np.int32)
        if kind == 0:
            cv2.circle(top, (x, y), reach, ink, width)
        elif kind == 1:
            cv2.putText(top, str(rng.integers(999)), (x, y), int(rng.integers(8)), rng.uniform(0.3, 1.2), ink, width)
        elif kind == 2:
            cv2.fillPoly(top, [shape], ink)
        elif kind == 4:
            cv2.drawMarker(top, (x, y), ink, cv2.MARKER_SQUARE, 2 * reach, width)
            cv2.drawMarker(top, (x, y), ink, cv2.MARKER_TILTED_CROSS, 2 * reach, width)
        elif kind == 3:
            cv2.drawMarker(top, (x, y), ink, int(rng.integers(7)), reach, width)
        else:
            cv2.polylines(top, [shape], True, ink, width)


_KINDS = [_plain] * 6 + [_wood] * 7 + [_stone] * 4 + [_woven] * 2


def material(rng: Generator, side: int, patterned: bool = True) -> Floats:
    """One surface (side, side, 3), its grain in any direction."""
    kinds = [*_KINDS, _checked] if patterned else _KINDS
    top = np.ascontiguousarray(kinds[rng.integers(len(kinds))](rng, side), np.float32)
    if patterned and rng.random() < 0.17:
        _print_on(rng, top)
    if rng.random() < 0.25:
        speck = (top.mean((0, 1)) * rng.uniform(0.2, 2) + rng.uniform(0, 0.3) * rng.integers(2)).tolist()
        clusters = rng.uniform(0, side, (12, 1, 2)) + rng.normal(0, rng.uniform(4, 40), (12, 4, 2))
        for x, y in clusters.reshape(-1, 2).astype(int).tolist():
            cv2.circle(top, (x, y), int(rng.integers(3)), speck, -1)
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 360), 1)
    return np.minimum(cv2.warpAffine(top, turn, (side, side), borderMode=cv2.BORDER_REFLECT), 0.95)


def table_top(rng: Generator, side: int) -> Floats:
    """A surface which, one time in four, ends at an edge with a rim and another surface beyond."""
    top = material(rng, side)
    if rng.random() < 0.25:
        rows, columns = np.mgrid[:side, :side] - side / 2
        bearing = rng.uniform(0, 2 * np.pi)
        beyond = rows * np.cos(bearing) + columns * np.sin(bearing) - rng.uniform(0, side / 4)
        top[beyond > 0] = any_colour(rng)
        floor = beyond > rng.uniform(0, 1) * TEXELS_PER_IN * rng.integers(2)
        top[floor] = material(rng, side)[floor]
    return top
