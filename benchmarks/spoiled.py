"""`python -m benchmarks.spoiled FOLDER`: scores saved cases after what lights, lenses and editors do to pictures."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
import cv2
import numpy as np
from cv2.typing import MatLike

from benchmarks.cases import Marks, figures, mark
from tablecam.errors import TablecamError
from tablecam.reading import Reading
from tablecam.vision.photo import Photo
from tablecam.vision.scanning import scan
from tablecam_calibration.camera import Camera, Floats, at_height
from tablecam_calibration.resampling import remapped
from tablecam_calibration.table_size import TableSize

Pictured = tuple[MatLike, Floats]
"""RGB pixels, and the table's corners (4, 2) in them."""
Spoil = Callable[[MatLike, Floats], Pictured]


def _tinted(gains: tuple[float, float, float], pixels: MatLike, corners_px: Floats) -> Pictured:
    return cv2.transform(pixels, np.diag(gains)), corners_px


def _cropped(pixels: MatLike, corners_px: Floats) -> Pictured:
    """Close to the table at the left and the top, and not at all at the other two sides."""
    left, top = (corners_px.min(0) - 0.03 * np.ptp(corners_px, axis=0)).clip(0).astype(int)
    return pixels[top:, left:], corners_px - (left, top)


def _barrelled(distortion: float, pixels: MatLike, corners_px: Floats) -> Pictured:
    """The picture is laid flat, and taken again through a lens with this distortion."""
    height, width = pixels.shape[:2]
    straight, bent = (Camera.looking_at((0, 0, 0), (0, 0, 1), (width, height), width, k) for k in (0, distortion))
    places = at_height(bent.locate(np.dstack(np.meshgrid(np.arange(width), np.arange(height)))))
    sources_px = straight.project(places).astype(np.float32)
    taken = remapped(pixels, sources_px, cv2.INTER_CUBIC)
    return taken, bent.project(at_height(straight.locate(corners_px)))


SPOILS: dict[str, Spoil] = {
    "nothing": partial(_tinted, (1, 1, 1)),
    "warm light": partial(_tinted, (1, 0.8, 0.55)),
    "amber light": partial(_tinted, (1, 0.62, 0.25)),
    "blue light": partial(_tinted, (0.55, 0.7, 1.1)),
    "pink light": partial(_tinted, (1, 0.65, 0.95)),
    "a crop": _cropped,
    "a wide lens": partial(_barrelled, -0.12),
    "a fisheye": partial(_barrelled, -0.3),
}


def _marked(path: Path, spoil: Spoil) -> tuple[Marks | None, bool]:
    """A case's marks unless it is refused, and whether its player is told that something is wrong."""
    truth = Reading.load(path)
    pixels, corners_px = spoil(Photo.open(path.with_suffix(".jpg")).pixels, np.array(truth.table.corners))
    table = truth.table.model_copy(update={"corners": corners_px.tolist()})
    try:
        reading = scan(Photo(np.ascontiguousarray(pixels, np.uint8)), TableSize.of(table)).reading
    except TablecamError:
        return None, True
    return mark(truth.model_copy(update={"table": table}), reading), bool(reading.warnings)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    click.echo("Spoiled by | Pieces right | Warned of, or refused | Silent errors a table, in the rest")
    for name, spoil in SPOILS.items():
        cases = [_marked(path, spoil) for path in sorted(folder.glob("*.json"))]
        right = figures([marks for marks, _ in cases if marks])["Pieces right"]
        quiet = [marks for marks, told in cases if marks and not told]
        silent = figures(quiet)["Silent errors a table"] if quiet else ""
        click.echo(f"{name} | {right} | {len(cases) - len(quiet)} | {silent}")


if __name__ == "__main__":
    main()
