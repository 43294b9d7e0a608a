"""`python -m benchmarks.sizes FOLDER`: how often the pyramids in some cases correct a size that is given wrongly."""

from collections import Counter
from pathlib import Path

import click

from tablecam.errors import TablecamError
from tablecam.reading import Reading
from tablecam.vision.scanning import scan
from tablecam_calibration.table_size import LARGEST_SIDE_IN, TableSize


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--tables", default=30)
def main(folder: Path, tables: int) -> None:
    for scale in (1, 0.92, 1.08, 1.2, 0.5, 2.54):
        outcomes: Counter[str] = Counter()
        for path in sorted(folder.glob("*.json"))[:tables]:
            true = Reading.load(path).table
            if max(true.width, true.depth) * scale > LARGEST_SIDE_IN:
                continue
            try:
                reading = scan(path.with_suffix(".jpg"), TableSize(true.width * scale, true.depth * scale)).reading
            except TablecamError:
                outcomes["refused"] += 1
                continue
            if size := reading.likely_size:
                outcomes["within 3%" if abs(size[0] / true.width - 1) <= 0.03 else "off"] += 1
            else:
                outcomes["warned" if any("its size" in each for each in reading.warnings) else "silent"] += 1
        click.echo(f"given {scale:.0%}: {dict(outcomes)}")


if __name__ == "__main__":
    main()
