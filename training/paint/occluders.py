"""People, and what they put down on a table."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from tablecam.pieces import POLITICIANS
from tablecam_calibration.camera import Floats
from training.paint.canvas import CIRCLE, SQUARE, any_direction, any_place, capsule, hsv, stretched
from training.paint.materials import any_colour
from training.paint.tables import Top
from training.render.stuff import dye

_FINGERS = ((0.95, 2.9), (0.33, 3.3), (-0.3, 3.1), (-0.92, 2.5))
"""How far across the knuckles each starts, and its length, in inches."""


class Part(NamedTuple):
    """Polygons of one colour. `bulge_in` is the radius of their rounded edges, and `lift_in` their height."""

    outlines: list[Floats]
    colour: Floats
    bulge_in: float = 0
    lift_in: float = 0
    is_cloth: bool = False
    opacity: float = 1


def _turn(rng: Generator, spread: float) -> complex:
    return complex(np.exp(1j * rng.normal(0, spread)))


def _skin(rng: Generator, table_colour: Floats) -> Floats:
    """Often the tone, of several, that is nearest to the table's."""
    tones = [hsv(*rng.uniform([6, 0.15, 0.2], [32, 0.62, 0.97])) for _ in range(rng.choice([1, 1, 8]))]
    return min(tones, key=lambda tone: float(np.abs(tone - table_colour).sum()))


def _clothing(rng: Generator, table_colour: Floats) -> Floats:
    """Often the colour of a player's pieces, or of the table."""
    kind = rng.random()
    if kind < 0.2:
        return table_colour * np.exp(rng.normal(0, 0.05, 3) + rng.normal(0, 0.2))
    if kind < 0.45:
        return dye(rng, POLITICIANS[rng.integers(4)]) ** (1 / 2.2) * rng.uniform(0.4, 0.95)
    return any_colour(rng)


def _hand(rng: Generator, wrist: complex, way: complex, zoom: float) -> list[Floats]:
    """Spread, closed, pointing or pinching; left or right."""
    if rng.random() < 0.12:
        return [
            stretched(CIRCLE, wrist + 2.4 * zoom * way, way, rng.uniform(4, 7.5) * zoom, rng.uniform(3, 4.5) * zoom)
        ]
    curls = np.clip(rng.uniform(0.3, 1.1) + rng.normal(0, 0.12, 4), 0.15, 1)
    curls = np.array([1, 0.2, 0.2, 0.2]) if rng.random() < 0.15 else curls
    splay, width = 0.4 * rng.random() ** 1.5, rng.uniform(0.55, 0.8)
    outlines = [capsule(0.4 + 0j, 2.2 + 0j, 2.3, rng.uniform(2.8, 3.5))]
    for (across, length), curl in zip(_FINGERS, curls, strict=True):
        knuckle = complex(3.2, across * 1.15)
        outlines.append(capsule(knuckle, knuckle + length * curl * np.exp(1j * splay * across), width, 0.85 * width))
    outlines.append(capsule(1 + 0.9j, 1 + 0.9j + rng.uniform(2, 3.2) * np.exp(1j * rng.uniform(0.2, 1.1)), 1.2, 0.65))
    narrowing = rng.choice([-1, 1]) * rng.uniform(0.7, 1.05)
    return [wrist + zoom * way * (outline.real + 1j * narrowing * outline.imag) for outline in outlines]


def _arm(rng: Generator, wrist: complex, way: complex, shoulder: complex, skin: Floats, cloth: Floats) -> list[Part]:
    """A forearm that points along `way`. What is raised is nearer the camera, and so larger."""
    zoom = rng.uniform(0.8, 1.2) if rng.random() < 0.75 else rng.uniform(1.2, 1.9)
    elbow, lift = wrist - way * zoom * rng.uniform(7, 12), rng.uniform(0.3, 1) + 6 * max(zoom - 1.05, 0)
    bare = [*_hand(rng, wrist, way * _turn(rng, 0.3), zoom), capsule(elbow, wrist, 3.2 * zoom, 2.1 * zoom)]
    cuff = elbow + (wrist - elbow) * (rng.uniform(0.7, 0.95) if rng.random() < 0.7 else rng.uniform(0, 0.5))
    girth = zoom * rng.uniform(3.2, 4.8)
    sleeve = [capsule(shoulder, elbow, 1.15 * girth, girth), capsule(elbow, cuff, girth, max(0.75 * girth, 2.7 * zoom))]
    return [Part(bare, skin, rng.uniform(0.2, 0.7), lift), Part(sleeve, cloth, rng.uniform(0.5, 1.4), lift + 0.5, True)]


def person(rng: Generator, top: Top, table_colour: Floats) -> list[Part]:
    """Seated at the edge, with arms resting, folded or reaching, and perhaps leaning over the table."""
    (edge, inward), skin, cloth = top.edge_point(rng), _skin(rng, table_colour), _clothing(rng, table_colour)
    inward *= _turn(rng, 0.2)
    chest, parts = edge - inward * rng.triangular(-2, 8, 13), []
    for side in rng.permutation([-1, 1])[: rng.integers(1, 3)]:
        shoulder, reaching = chest + 7j * side * inward, rng.random() < 0.3
        wrist = edge + inward * complex(rng.uniform(3, 20) if reaching else rng.normal(1.5, 3), rng.normal(0, 5))
        way = np.exp(1j * np.angle(wrist - shoulder)) * np.exp(-1j * side * rng.uniform(-0.2, 0.6 if reaching else 1.2))
        parts += _arm(rng, wrist, way, shoulder - inward * 3 * reaching, skin, cloth)
    parts.append(Part([stretched(CIRCLE, chest - 2 * inward, inward, rng.uniform(9, 18), 19)], cloth, 1.8, 5, True))
    if rng.random() < 0.3:
        head, size = chest + inward * rng.uniform(3, 13), rng.uniform(6.5, 14)
        hair = hsv(rng.uniform(10, 45), rng.uniform(0, 0.7), 0.04 + 0.75 * rng.random() ** 2.5)
        parts.append(Part([stretched(CIRCLE, head, inward, 1.15 * size, 0.9 * size)], skin, 1.8, 7))
        parts.append(Part([stretched(CIRCLE, head - inward * rng.uniform(0, 2), inward, 1.15 * size, size)], hair, 1.8))
    return parts


def reaching_arm(rng: Generator, knuckles: complex, table_colour: Floats) -> list[Part]:
    way = any_direction(rng)
    return _arm(
        rng, knuckles - 4 * way, way, knuckles - 24 * way, _skin(rng, table_colour), _clothing(rng, table_colour)
    )


def _cup(rng: Generator, place: complex, colour: Floats) -> list[Part]:
    """A mug, a glass, a can or a bowl, which leans away from the camera."""
    width = rng.uniform(2.4, 3.8) if rng.random() < 0.85 else rng.uniform(4, 7)
    mouth, opacity = place + any_direction(rng) * rng.uniform(0, 5), 1 if rng.random() < 0.8 else rng.uniform(0.45, 0.8)
    body = [capsule(place, mouth, width * rng.uniform(0.75, 1), width)]
    if rng.random() < 0.4:
        body.append(capsule((place + mouth) / 2, (place + mouth) / 2 + any_direction(rng) * (width / 2 + 1), 0.6, 0.6))
    drink = hsv(rng.uniform(10, 45), rng.uniform(0.3, 0.9), rng.uniform(0.08, 0.7))
    within = drink if rng.random() < 0.5 else colour * rng.uniform(0.5, 1.25)
    return [
        Part(body, colour, rng.uniform(0.3, 1), 1, opacity=opacity),
        Part([mouth + CIRCLE * width / 2], colour * rng.uniform(0.9, 1.25), opacity=opacity),
        Part([mouth + CIRCLE * (width / 2 - rng.uniform(0.1, 0.4))], within, rng.uniform(0, 0.6), opacity=opacity),
    ]


def _slab(rng: Generator, place: complex, size_in: Floats, colour: Floats, thickness_in: float) -> list[Part]:
    """Paper, a phone, a book or a box, with what may be written or shown on it."""
    way = any_direction(rng) if rng.random() < 0.7 else _turn(rng, 0.06)
    face = stretched(SQUARE, place, way, *size_in)
    lean = any_direction(rng) * thickness_in * rng.random()
    sides = [np.array([face[n - 1], face[n], face[n] + lean, face[n - 1] + lean]) for n in range(4)]
    parts = [Part([face, *sides], colour * rng.uniform(0.5, 0.9), lift_in=thickness_in), Part([face + lean], colour)]
    if rng.random() < 0.3:
        parts.append(Part([stretched(SQUARE, place + lean, way, *size_in - rng.uniform(0.3, 1.2))], any_colour(rng)))
    if rng.random() < 0.45:
        steps = np.arange(0.7 - size_in[0] / 2, size_in[0] / 2 - 0.7, rng.uniform(0.3, 1.2))
        lines = [
            stretched(SQUARE, place + lean + way * at, way, 0.12, size_in[1] * rng.uniform(0.2, 0.85)) for at in steps
        ]
        parts.append(Part(lines, any_colour(rng) * 0.6, opacity=rng.uniform(0.2, 0.9)))
    return parts


def belonging(rng: Generator, top: Top) -> list[Part]:
    """Something put down, more often than not at the edge."""
    edge, inward = top.edge_point(rng)
    place = edge + inward * rng.uniform(-0.5, 6) if rng.random() < 0.6 else any_place(rng)
    return belonging_at(rng, place)


def belonging_at(rng: Generator, place: complex) -> list[Part]:
    """A cup, a phone, paper, a small case, a book or a heap of cloth."""
    kind, colour = rng.random(), any_colour(rng)
    if kind < 0.33:
        return _cup(rng, place, colour)
    if kind < 0.55:
        dark = hsv(rng.uniform(0, 360), rng.uniform(0, 0.3), rng.uniform(0.03, 0.25))
        return _slab(rng, place, rng.uniform([5.2, 2.5], [6.8, 3.3]), dark if rng.random() < 0.7 else colour, 0.35)
    if kind < 0.75:
        white = hsv(rng.uniform(0, 360), 0.15 * rng.random() ** 2, rng.uniform(0.7, 1))
        return _slab(rng, place, np.array([11, 8.5]) * rng.uniform(0.35, 1.1, 2), white, 0.03)
    if kind < 0.82:
        return _slab(rng, place, rng.uniform([2.5, 1.2], [5.5, 2.5]), colour * rng.uniform(0.1, 1), 0.5)
    if kind < 0.94:
        return _slab(rng, place, rng.uniform([3, 2.5], [14, 9]), colour, 2 * rng.random() ** 2)
    ways = np.exp(1j * np.cumsum(rng.normal(0, 0.7, 3))) * any_direction(rng)
    joints, widths = place + np.cumsum(ways * rng.uniform(1, 6, 3)), rng.uniform(2.5, 7, 3)
    heap = [capsule(joints[n], joints[n + 1], widths[n], widths[n + 1]) for n in range(2)]
    return [Part(heap, colour, 1, 1, True)]
