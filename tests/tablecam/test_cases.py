import numpy as np
import pytest
from click.testing import CliRunner

from benchmarks import cases
from tablecam import TablecamError
from tablecam.cases import save_case
from tablecam.pieces import Colour
from tablecam.reading import Reading
from tablecam.vision.photo import Photo


def corrected(reading):
    """As if the scan had got one bead's colour wrong and invented another."""
    first, _, *rest = reading.beads
    return reading.model_copy(update={"beads": (first.model_copy(update={"colour": Colour.BLUE}), *rest)})


def test_a_case_keeps_the_table_and_blurs_the_room(tmp_path, sample):
    paths = [save_case(sample, corrected(sample.reading), tmp_path / "new") for _ in range(2)]
    assert [path.name for path in paths] == ["case-0001.json", "case-0002.json"]
    saved, pixels = Reading.load(paths[0]), Photo.open(paths[0].with_suffix(".jpg")).pixels.astype(int)
    assert (saved.file, saved.beads) == ("case-0001.jpg", corrected(sample.reading).beads)
    x, y = np.mean(saved.table.corners, axis=0).astype(int)
    assert np.abs(pixels - sample.photo.pixels)[y - 300 : y + 300, x - 300 : x + 300].mean() < 2
    assert np.diff(pixels[:80, :80], axis=0).std() < 0.2 * np.diff(sample.photo.pixels[:80, :80] * 1.0, axis=0).std()


def test_the_benchmark_names_what_was_corrected(tmp_path, sample):
    save_case(sample, corrected(sample.reading), tmp_path)
    lines = CliRunner().invoke(cases.main, [str(tmp_path)]).output.splitlines()
    first, second, *_ = sample.reading.beads
    # A piece that is not sure may read differently once the picture has been saved again.
    unsure = [f" {piece.id} read as " for piece in sample.reading.pieces if not piece.sure]
    faults = [line.split(" at pixel")[0] for line in lines if line.startswith("case-0001: ")]
    assert [fault[11:] for fault in faults if not any(mark in fault for mark in unsure)] == [
        f"blue bead 1 read as {first.description}",
        f"invented {second.description}",
    ]
    assert lines[len(faults)].split()[-1] == f"{1 - len(faults) / len(sample.reading.pieces):.2%}"


def test_a_folder_that_cannot_be_written_is_named(tmp_path, sample):
    (tmp_path / "file").touch()
    with pytest.raises(TablecamError, match="cannot save the case"):
        save_case(sample, sample.reading, tmp_path / "file" / "cases")
