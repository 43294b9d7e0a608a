"""Quick measurements of the pieces near a few spots, for guiding a hand."""

import cv2
import numpy as np

from tablecam.landscape import Either
from tablecam.vision.photo import Photo
from tablecam.watching.matching import pair_up, same_name
from tablecam.watching.patches import Patches
from tablecam.watching.plan import PX_PER_IN
from tablecam.watching.scene import Scene

_RADIUS_IN = 1.5
"""With the reach of a patch, this takes in pieces within 3 in."""


def glimpse(scene: Scene, photo: Photo) -> tuple[Either, ...]:
    """A piece that is where the reading has it keeps its id. Any other's id starts with a question mark."""
    planner, known = scene.vantage.planner, scene.ledger.reading
    where = np.zeros(planner.top.shape, np.uint8)
    for middle in planner.pixels(scene.spots).round().astype(int).tolist():
        cv2.circle(where, middle, round(_RADIUS_IN * PX_PER_IN), (1,), cv2.FILLED)
    seen = Patches(photo, scene.vantage.calibration, planner, where.view(bool), known).pieces
    misread = [each for each in scene.learned.corrections if each.read]
    for read, piece in pair_up([each.read for each in misread if each.read], seen, alike=same_name)[0]:
        meant = next(each.meant for each in misread if each.read is read)
        seen.remove(piece)
        seen += [meant.but(x=piece.x, y=piece.y)] if meant else []
    pairs, _, strangers = pair_up(known.pieces, seen)
    named = [(old.id, new) for old, new in pairs] + [(f"?{number}", new) for number, new in enumerate(strangers, 1)]
    return tuple(piece.model_copy(update={"id": id}) for id, piece in named)
