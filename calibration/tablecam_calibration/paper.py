"""Finds a sheet of paper that lies on a table."""

import cv2
import numpy as np
from cv2.typing import MatLike

from tablecam_calibration.camera import Camera, Floats, at_height
from tablecam_calibration.errors import CalibrationError
from tablecam_calibration.resampling import remapped
from tablecam_calibration.straightening import side_strip
from tablecam_calibration.surface import Surface
from tablecam_calibration.table_size import TableSize
from tablecam_calibration.tracing import Search

_VIEW_PX_PER_IN = 10
_AREA_SHARES = (0.01, 0.45)
"""How much of the table the sheet may cover."""
_LEAST_FILL = 0.93


def no_sheet() -> CalibrationError:
    return CalibrationError("no sheet of paper found: lay a white one flat on a darker table, clear of its edges")


def _rough_sheet_in(picture: MatLike, camera: Camera, table: TableSize) -> Floats:
    """The corners (4, 2) of the pale four-sided shape that stands out at the most levels of whiteness."""
    columns, rows = (np.arange(0.3, side - 0.3, 1 / _VIEW_PX_PER_IN) for side in (table.width_in, table.depth_in))
    places = np.dstack(np.meshgrid(columns, rows))
    source = camera.project(at_height(places)).astype(np.float32)
    whiteness = cv2.medianBlur(remapped(picture, source, border=cv2.BORDER_CONSTANT).min(-1), 5)
    whiteness[~table.pale.contains(places)] = whiteness.min()
    shapes = []
    for level in range(int(whiteness.min()), int(whiteness.max()), 4):
        pale = cv2.morphologyEx((whiteness > level).astype(np.uint8), cv2.MORPH_OPEN, np.ones((7, 7)))
        for contour in cv2.findContours(pale, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            area, inside = cv2.contourArea(contour), ((contour > 0) & (contour < np.array(pale.shape[::-1]) - 1)).all()
            if inside and _AREA_SHARES[0] < area / pale.size < _AREA_SHARES[1] and len(contour) >= 4:
                corners = cv2.approxPolyN(contour.astype(np.float32), 4).reshape(-1, 2)
                if area > _LEAST_FILL * cv2.contourArea(corners):
                    shapes.append(corners)
    if not shapes:
        raise no_sheet()
    middles = np.mean(shapes, axis=1)
    alike = np.linalg.norm(middles[:, None] - middles, axis=-1) < _VIEW_PX_PER_IN / 2
    group = np.flatnonzero(alike[alike.sum(1).argmax()])
    return shapes[group[len(group) // 2]] / _VIEW_PX_PER_IN + 0.3


def find_sheet_in(picture: MatLike, camera: Camera, table: TableSize) -> Floats:
    """The sheet's corners (4, 2) on a table of a guessed size."""
    corners_px = camera.project(at_height(_rough_sheet_in(picture, camera, table)))
    lines, surface = [], Surface.unknown()
    for side in range(4):
        points, _ = side_strip(picture, np.roll(corners_px, -side, 0), 1, surface, Search()).points(0)
        if len(points) < 8:
            raise no_sheet()
        *along, x, y = cv2.fitLine(camera.locate(points).astype(np.float32), cv2.DIST_L1, 0, 1e-4, 1e-4).ravel()
        lines.append(np.cross([x, y, 1], [*along, 0]))
    meetings = np.cross(np.roll(lines, 1, axis=0), lines)
    return meetings[:, :2] / meetings[:, 2:]
