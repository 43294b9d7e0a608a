import json
import math
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

import tablecam
from tablecam.vision.scanning import read_patch
from tablecam_app.sources import SAMPLE
from tablecam_calibration.camera import at_height
from tablecam_calibration.table_size import TableSize
from training.render.bare_tables import BareTable

TRUTH = Path(__file__).parents[2] / "truth"


def paired(reading, name):
    """The true pieces, and each piece that was read with the true one at its pixel."""
    truth = json.loads((TRUTH / f"{name}.json").read_text())
    true = truth["beads"] + truth["pyramids"]
    return truth, [(piece, min(true, key=lambda t: math.dist(t["pixel"], piece.pixel))) for piece in reading.pieces]


@pytest.mark.parametrize(("name", "size"), [("card-table", "34x34"), ("mat", "36x24")])
def test_reads_the_samples(name, size):
    reading = tablecam.scan(Path(SAMPLE).with_stem(name), size).reading
    truth, pairs = paired(reading, name)
    count = len(truth["beads"] + truth["pyramids"])
    fields = ("colour", "size", "posture")
    right = [(seen, true) for seen, true in pairs if all(getattr(seen, f, None) == true.get(f) for f in fields)]
    assert len({id(true) for _, true in right}) >= 0.97 * max(count, len(pairs))
    assert reading.warnings == ()

    errors = []
    for pyramid, true_pyramid in (pair for pair in right if "tip" in pair[1]):
        for bead, true in (pair for pair in right if "tip" not in pair[1]):
            inches = math.dist(true_pyramid["tip"], (true["x"], true["y"], truth["bead_height"]))
            measured = tablecam.measure(reading, pyramid.id, bead.id)
            errors += [(abs(measured.distance - inches), measured.error_in)] * (inches < 7)
    true_errors, stated = np.array(errors).T
    assert np.quantile(true_errors, 0.95) < 1 / 12
    assert np.mean(true_errors <= stated) > 0.9


def test_a_turned_photo_reads_the_same(tmp_path, sample):
    Image.fromarray(sample.photo.pixels).transpose(Image.Transpose.ROTATE_90).save(tmp_path / "a.jpg", quality=95)
    turned = tablecam.scan(tmp_path / "a.jpg").reading
    for one, other in ((turned, sample.reading), (sample.reading, turned)):
        assert Counter(p.description for p in one.pieces if p.sure) <= Counter(p.description for p in other.pieces)
    assert sum(not piece.sure for piece in turned.pieces) <= 3


def test_an_empty_table_has_no_pieces(tmp_path):
    table = BareTable(TableSize(34, 34), corner_in=2, rim_in=0.5, thickness_in=1, height_in=28)
    Image.fromarray(table.picture(np.random.default_rng(1), table.view(70, 5, size_px=(1920, 1080)))).save(
        tmp_path / "a.jpg"
    )
    found = tablecam.scan(tmp_path / "a.jpg")
    assert found.reading.pieces == ()
    assert tablecam.annotate(found, tablecam.find_camps(found.reading)).size == (1920, 1080)


def test_a_table_partly_out_of_the_picture_draws_a_warning(tmp_path, sample):
    Image.fromarray(sample.photo.pixels[:1900]).save(tmp_path / "a.jpg")
    reading = tablecam.scan(tmp_path / "a.jpg", corners=sample.reading.table.corners).reading
    assert "of the table is outside the picture" in reading.warnings[0]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (ImageOps.grayscale, "no colour"),
        (lambda image: image.reduce(12), "too small in the picture"),
        (lambda image: image.point(lambda level: level // 25), "is black"),
    ],
)
def test_a_view_that_cannot_show_the_pieces_is_refused(tmp_path, sample, spoil, cause):
    spoil(Image.fromarray(sample.photo.pixels)).save(tmp_path / "a.jpg")
    with pytest.raises(tablecam.TablecamError, match=cause):
        tablecam.scan(tmp_path / "a.jpg")


def test_a_photo_that_just_misses_an_edge_is_read_with_a_warning(sample):
    bottom = int(np.sort(np.array(sample.reading.table.corners)[:, 1])[2]) - 30
    reading = tablecam.scan(replace(sample.photo, pixels=sample.photo.pixels[:bottom])).reading
    assert "One edge of the table is not in the picture" in reading.warnings[0]
    assert len(reading.pieces) > 0.9 * len(sample.reading.pieces)


def test_glare_leaves_only_its_own_pieces_in_doubt_and_they_do_not_correct_the_camera(sample):
    pixels, edge = sample.photo.pixels.copy(), int(np.quantile([p.pixel[0] for p in sample.reading.pyramids], 0.3))
    pixels[:, :edge] = np.minimum(pixels[:, :edge] * np.float32(3), 255)
    lit = tablecam.scan(replace(sample.photo, pixels=pixels), corners=sample.reading.table.corners)
    within = [piece for piece in lit.reading.pyramids if piece.pixel[0] < edge - 60]
    beyond = [piece.sure for piece in lit.reading.pieces if piece.pixel[0] > edge + 60]
    assert {piece.sure for piece in within} == {False}
    assert np.mean(beyond) > 0.9
    assert lit.calibration.evidence.rods.ends_px[..., 0].mean(1).min() > edge - 60


@pytest.mark.parametrize("apart_in", [0.1, 1, 2.5, 9])
def test_patches_that_are_read_together_give_each_of_their_pieces_once_however_they_overlap(sample, apart_in):
    first = np.add(sample.reading.pyramid("R1").centre, [(-2, -2), (2, 2)])
    boxes = np.array([first, first + np.sign(17 - first[0]) * apart_in])
    patches = read_patch(sample.photo, sample.calibration, at_height(boxes), sample.reading)
    within = [piece for piece in sample.reading.pieces if (np.abs(boxes.mean(1) - piece.centre) < 2).all(1).any()]
    found = [
        [seen.description for seen in patches.beads + patches.pyramids if math.dist(seen.centre, piece.centre) < 0.2]
        for piece in within
    ]
    assert within
    assert found == [[piece.description] for piece in within]


def test_a_patch_reads_as_the_whole_table_does(sample):
    pyramid = sample.reading.pyramid("R1")
    spots = at_height(np.add(pyramid.centre, [(-2, -2), (2, 2)]))
    patch = read_patch(sample.photo, sample.calibration, spots, sample.reading)
    assert 0 < len(patch.beads + patch.pyramids) < 25
    nearest = min(patch.pyramids, key=lambda seen: math.dist(seen.centre, pyramid.centre))
    assert nearest.description == pyramid.description
    assert math.dist(nearest.tip, pyramid.tip) < 0.04
