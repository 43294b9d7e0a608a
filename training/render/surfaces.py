"""Made-up table tops, as linear RGB reflectance: wood, cloth, stone and carpet."""

import colorsys

import cv2
import numpy as np
from numpy.random import Generator

from tablecam_calibration.camera import Floats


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


def write_on(mask: Floats, text: str, place: tuple[int, int], font: int, scale: float, width: int) -> None:
    """Set a mask to 1 under some text. OpenCV 5 writes only on bytes."""
    mask[cv2.putText(np.zeros(mask.shape, np.uint8), text, place, font, scale, (255,), width) > 127] = 1


def tinted(rng: Generator, colour: Floats, shade: Floats) -> Floats:
    shade = shade.astype(np.float32)
    powers = rng.uniform(0.75, 1.25, 3).tolist()
    return cv2.merge([cv2.exp(shade * power) * float(part) for part, power in zip(colour, powers, strict=True)])


def _plain(rng: Generator, side: int) -> Floats:
    shade = noise(rng, side, rng.uniform(1, 3)) * rng.uniform(0, 0.15) + noise(rng, side, 40) * rng.uniform(0, 0.06)
    return tinted(rng, any_colour(rng), shade)


def _stone(rng: Generator, side: int) -> Floats:
    shade = sum(noise(rng, side, scale * rng.uniform(1, 2)) * 0.42 * rng.random() ** 2 for scale in (1.2, 3, 8, 20))
    veins = np.exp(-np.abs(noise(rng, side, 50) + 0.25 * noise(rng, side, 8)) * 20) * rng.normal(0, 0.3)
    return tinted(rng, any_colour(rng), shade + veins)


def wood(rng: Generator, side: int) -> Floats:
    """Grain, knots and planks, along the rows."""
    rows, columns = np.mgrid[:side, :side].astype(np.float32)
    shade = sum(noise(rng, side, scale, rng.uniform(20, 200)) * 0.4 * rng.random() ** 2 for scale in (1.2, 2.5, 9))
    rings = rows + noise(rng, side, 70, 220) * rng.uniform(0, 25)
    for x, y in rng.uniform(0, side, (rng.poisson(1.5), 2)).tolist():
        stretch, size = rng.uniform(1, 2), rng.uniform(15, 200)
        knot = np.exp(-(((columns[:1] - x) / stretch) ** 2) / size) * np.exp(-((rows[:, :1] - y) ** 2) / size)
        rings, shade = rings + 25 * knot, shade - knot * rng.uniform(0.3, 1.5)
    shade = shade - (rings / rng.uniform(4, 25) % 1) ** 3 * rng.uniform(0, 0.55)
    if rng.random() < 0.5:
        width, length = int(rng.integers(25, 140)), int(rng.integers(150, 600))
        plank = np.arange(side)[:, None] // width
        along = np.arange(side) + rng.integers(0, length, side)[plank]
        shade = shade + rng.normal(0, rng.uniform(0.05, 0.3), (side, 9)).astype(np.float32)[plank, along // length]
        shade -= ((rows % width < rng.integers(1, 4)) | (along % length < 2)) * np.float32(rng.uniform(0, 1.6))
    hue, saturation = rng.uniform(8, 40), rng.uniform(0.08, 0.85)
    return tinted(rng, linear(hue, saturation, rng.uniform(0.3, 0.92)), shade)


def _woven(rng: Generator, side: int) -> Floats:
    wave = np.abs(np.sin(np.arange(side, dtype=np.float32) * np.pi / rng.uniform(2.5, 9))) ** 0.5 - 0.8
    shade = wave[:, None] * rng.uniform(0.1, 1.1) + wave * rng.uniform(0, 0.6) * int(rng.integers(2))
    return tinted(rng, any_colour(rng), shade + noise(rng, side, 2, 12) * rng.uniform(0.02, 0.2))


def _checked(rng: Generator, side: int) -> Floats:
    band = (np.arange(side) // rng.uniform(8, 75) % 2).astype(np.float32)
    mix = (np.abs(band[:, None] - band) if rng.random() < 0.5 else (band[:, None] + band) / 2)[..., None]
    return _plain(rng, side) * (1 - mix) + any_colour(rng) * mix


def _shaggy(rng: Generator, side: int) -> Floats:
    """Carpet, tweed and granite: strong flecks, from a texel to half a bead across."""
    fleck = np.exp(rng.uniform(0, np.log(7)))
    shade = noise(rng, side, fleck, fleck * rng.uniform(1, 2.5)) + noise(rng, side, fleck * 2.5) * rng.random()
    shade = [shade, np.abs(shade) * 1.6 - 1.3, np.tanh(2 * shade)][rng.integers(3)] * rng.uniform(0.1, 0.5)
    return tinted(rng, any_colour(rng), shade + noise(rng, side, 1.2) * rng.uniform(0, 0.3))


def _striped(rng: Generator, side: int) -> Floats:
    """Veneer, bamboo and ticking: uneven stripes of a second colour."""
    stripes = noise(rng, side, rng.uniform(1.5, 10), rng.uniform(80, 900)) * rng.uniform(0.3, 2) + rng.normal(0.2, 0.4)
    mix = np.clip(stripes, 0, 1)[..., None] * np.float32(rng.uniform(0.3, 1))
    return _plain(rng, side) * (1 - mix) + any_colour(rng) * mix


def _dappled(rng: Generator, side: int) -> Floats:
    """Polka dots, batik and terrazzo: flat spots, some as large as a bead."""
    mask, largest = np.zeros((side, side), np.float32), rng.uniform(6, 30)
    for x, y in rng.uniform(0, side, (int(rng.uniform(0.03, 0.5) * (side / largest) ** 2), 2)).tolist():
        cv2.ellipse(mask, ((x, y), (largest * rng.uniform(0.25, 1, 2)).tolist(), rng.uniform(0, 180)), (1,), -1)
    mask = cv2.GaussianBlur(mask, (0, 0), rng.uniform(0.5, 2)) + noise(rng, side, 3) * mask * rng.uniform(0, 0.4)
    mix = np.clip(mask, 0, 1)[..., None] * np.float32(rng.uniform(0.2, 1))
    return _plain(rng, side) * (1 - mix) + any_colour(rng) * mix


def _patterned(rng: Generator, side: int) -> Floats:
    """Flowered and paisley cloths: shapes of several colours and every size, one over another."""
    top, inks = _plain(rng, side), [any_colour(rng).tolist() for _ in range(rng.integers(2, 6))]
    printed, smallest = top.copy(), rng.uniform(3, 14)
    for x, y in rng.uniform(0, side, (rng.integers(20, 300), 2)).tolist():
        reach, turns = min(smallest / rng.random() ** 0.6, side), np.linspace(0, 2 * np.pi, rng.choice([4, 5, 40, 40]))
        petals = 1 + rng.uniform(0.15, 0.6) * np.sin(turns * rng.integers(2, 8))
        outline = complex(x, y) + reach * petals * np.exp(1j * (turns + rng.uniform(0, 2 * np.pi)))
        cv2.fillPoly(printed, [np.c_[outline.real, outline.imag].astype(np.int32)], inks[rng.integers(len(inks))])
    weave = 1 + noise(rng, side, rng.uniform(1.2, 4))[..., None] * rng.uniform(0, 0.15)
    return (top + (cv2.GaussianBlur(printed, (0, 0), rng.uniform(0.5, 1.5)) - top) * rng.uniform(0.3, 1)) * np.abs(
        weave
    )


_KINDS = [_plain] * 6 + [wood] * 7 + [_stone] * 4 + [_woven] * 2
_BUSY_KINDS = [_checked] * 2 + [_shaggy] * 4 + [_striped] * 2 + [_dappled] * 2 + [_patterned] * 2


def turned(rng: Generator, surface: Floats) -> Floats:
    side = len(surface)
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 360), 1)
    return np.minimum(cv2.warpAffine(surface, turn, (side, side), borderMode=cv2.BORDER_REFLECT), 0.95)


def material(rng: Generator, side: int, busy: bool = False) -> Floats:
    """One surface (side, side, 3), its grain in any direction."""
    kinds = _KINDS + _BUSY_KINDS * busy
    top = np.ascontiguousarray(kinds[rng.integers(len(kinds))](rng, side), np.float32)
    if rng.random() < 0.25:
        speck = (top.mean((0, 1)) * rng.uniform(0.2, 2) + rng.uniform(0, 0.3) * rng.integers(2)).tolist()
        clusters = rng.uniform(0, side, (12, 1, 2)) + rng.normal(0, rng.uniform(4, 40), (12, 4, 2))
        for x, y in clusters.reshape(-1, 2).astype(int).tolist():
            cv2.circle(top, (x, y), int(rng.integers(3 + 2 * busy)), speck, -1)
    return turned(rng, top)
