"""`python -m tests.diagrams`: draws the diagrams of docs/rulings.md from its examples."""

import doctest
import math
import re
from itertools import combinations
from pathlib import Path

import tablecam
from tablecam.game import acts, terms
from tablecam.overlay import INKS
from tests import tables

DOCS = Path(__file__).parents[1] / "docs"
_PARTS = re.split(r"^### (\d+)\. ", (DOCS / "rulings.md").read_text("utf-8"), flags=re.MULTILINE)
RULINGS = dict(zip(map(int, _PARTS[1::2]), _PARTS[2::2], strict=True))
PX_PER_IN = 64


def run_examples(number):
    """How many of a ruling's examples failed, and the names that they left."""
    names = {"measure": tablecam.measure, "find_camps": tablecam.find_camps} | vars(tables) | vars(terms) | vars(acts)
    text = "\n".join(re.findall(r"```pycon\n(.*?)```", RULINGS[number], re.DOTALL))
    examples = doctest.DocTestParser().get_doctest(text, names, f"ruling {number}", None, 0)
    return doctest.DocTestRunner(verbose=False).run(examples, clear_globs=False).failed, examples.globs


def diagram(referee):
    before, after = referee.game.start.landscape, referee.game.landscape
    xs, ys = zip(*(piece.centre for piece in before.pieces + after.pieces), strict=True)
    left, right = math.floor(min(xs) - 0.9), math.ceil(max(xs) + 0.9)
    bottom, top = math.floor(min(ys) - 0.9), math.ceil(max(ys) + 0.9)

    def px(x, y):
        return round((x - left) * PX_PER_IN), round((top - y) * PX_PER_IN)

    def polygon(points, style):
        return f'<polygon points="{" ".join(str(n) for point in points for n in px(*point))}" {style}/>'

    def shape(piece, style):
        if isinstance(piece, tablecam.Pyramid):
            return polygon(piece.footprint, style)
        return '<circle cx="{}" cy="{}" r="{:.1f}" {}/>'.format(*px(*piece.centre), 0.35 * PX_PER_IN, style)

    width, height = px(right, bottom)
    grid = "".join(f"M{x} 0V{height}" for x in range(0, width + 1, PX_PER_IN))
    grid += "".join(f"M0 {y}H{width}" for y in range(0, height + 1, PX_PER_IN))
    parts = [f'<rect width="{width}" height="{height}" fill="#fbfaf7"/><path d="{grid}" stroke="#ddd"/>']
    stances = [each.centre for each in after.pyramids if each.colour == "red" and not each.lying]
    parts += [polygon(corners, 'fill="#f002" stroke="#c44"') for corners in combinations(stances, 3)]
    for piece in after.pieces:
        parts.append(shape(piece, f'fill="rgb{INKS[piece.colour]}" stroke="#222"'))
    moved = [piece for piece in before.pieces if piece not in after.pieces]
    parts += [shape(piece, 'fill="none" stroke="#444" stroke-dasharray="4 3"') for piece in moved]
    for piece in after.pieces:
        parts.append('<text x="{}" y="{}" dy="5">{}</text>'.format(*px(*piece.centre), piece.id))
    lettering = 'font-family="sans-serif" font-size="14" text-anchor="middle"'
    frame = f'xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
    return f"<svg {frame} {lettering}>{''.join(parts)}</svg>\n"


if __name__ == "__main__":
    for number, text in RULINGS.items():
        if f"(rulings/{number}.svg)" in text:
            (DOCS / f"rulings/{number}.svg").write_text(diagram(run_examples(number)[1]["game"]))
