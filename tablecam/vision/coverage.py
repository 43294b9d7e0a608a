"""Which parts of the table a picture shows, and what follows for the pieces in those that it does not."""

import numpy as np
import shapely

from tablecam.errors import TablecamError
from tablecam.reading import Covered
from tablecam.vision.occlusion import Cause, find_occlusion
from tablecam.vision.photo import Photo
from tablecam.vision.regions import covered_by
from tablecam.vision.sightings import Sightings
from tablecam_calibration.camera import Camera, Floats, at_height
from tablecam_calibration.solve import Calibration

OUT_OF_FRAME = "frame"
LEAST_PX_PER_IN = 7
_NEAR_IN = 0.5
# Logits against there being a piece. One that lies on a sheet of paper, or beside a hand, is plain enough to bear them.
_WITHIN_LOGIT = 6
_NEAR_LOGIT = 2.5


def spots_in_view(calibration: Calibration) -> tuple[Floats, float]:
    """Table points (n, 3) on a grid that are in the picture, and their share of the table."""
    steps = np.linspace(0.01, 0.99, 40)
    spots = at_height(np.dstack(np.meshgrid(steps * calibration.table.width_in, steps * calibration.table.depth_in)))
    spots = spots[calibration.table.pale.contains(spots[..., :2])]
    pixels = calibration.camera.project(spots)
    seen = ((pixels >= 0) & (pixels <= np.array(calibration.camera.size_px) - 1)).all(-1)
    if not seen.any():
        raise TablecamError("the corners given enclose no part of the picture")
    return spots[seen], float(seen.mean())


def check_scale(px_per_in: float) -> None:
    if px_per_in < LEAST_PX_PER_IN:
        raise TablecamError(
            "the table is too small in the picture to show its beads: check its size, move closer or use more pixels"
        )


def _out_of_frame(calibration: Calibration) -> shapely.Geometry:
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * calibration.camera.size_px - 0.5
    border = calibration.camera.locate(np.linspace(corners, np.roll(corners, -1, 0), 8, axis=1).reshape(-1, 2))
    return calibration.table.pale.region() - shapely.convex_hull(shapely.multipoints(border))


def covered_areas(photo: Photo, calibration: Calibration) -> tuple[Covered, ...]:
    """The parts of the table that lie under something, or outside the picture."""
    top = calibration.table.pale.region()
    regions = [(each.cause.value, each.outline & top) for each in find_occlusion(photo.pixels, calibration).regions()]
    regions.append((OUT_OF_FRAME, _out_of_frame(calibration)))
    return tuple(area for cause, region in regions for area in covered_by(cause, region))


def _gaps_in(things: Sightings, camera: Camera, areas: list[Covered]) -> Floats:
    """How far each is from the nearest area, as seen from the camera."""
    spots = shapely.points(camera.locate(things.middles_px))
    return np.min([np.full(len(spots), np.inf), *(shapely.Polygon(a.outline).distance(spots) for a in areas)], axis=0)


def doubted_under(things: Sightings, camera: Camera, covered: tuple[Covered, ...]) -> Sightings:
    """Fingertips, folds of cloth and letters can pass for pieces, so what is seen there needs much more evidence."""
    gaps_in = _gaps_in(things, camera, [area for area in covered if area.cause in (Cause.OBJECT, Cause.LETTERING)])
    return things.plus(
        things.output.PRESENT, -np.select([gaps_in == 0, gaps_in < _NEAR_IN], [_WITHIN_LOGIT, _NEAR_LOGIT])
    )


def in_plain_view(things: Sightings, camera: Camera, covered: tuple[Covered, ...]) -> np.ndarray:
    """Which are outside every covered area."""
    return _gaps_in(things, camera, list(covered)) > 0
