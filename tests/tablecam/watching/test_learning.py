from collections import Counter

import numpy as np
import pytest
from pydantic import ValidationError

from tablecam.landscape import Change
from tablecam.pieces import Colour
from tablecam.watching.learned import Learned
from tablecam.watching.matching import partners, same_name
from tablecam.watching.tracker import Tracker
from tablecam.watching.watcher import Watcher
from tablecam_calibration.table_size import TableSize
from tests.films.visits import TABLE, Shoot, news, photo, stills
from tests.tables import bead


def test_corrections_outlast_a_knock_a_new_light_another_side_and_a_restart():
    shoot = Shoot("spin")
    phantom, relabelled = (shoot.piece_at(stills()["spin"].landscape.bead(id).centre) for id in ("8", "9"))
    added = bead("+41", 1, 15, "clear")
    shoot.watcher.correct(Change.of(relabelled.but(colour=Colour.BLUE), added, removed=[phantom.id]))
    near_added = pytest.approx((1, 15), abs=0.1)
    for event in ("knock", "mug gone", "light", "strengthen", "other side"):
        shoot.cut_to(event, 0.7)
        reading = shoot.sight.reading
        assert shoot.piece_at(stills()["spin"].landscape.bead("8").centre) is None, event
        assert (reading.piece(relabelled.id).colour, reading.piece("+41").centre) == (Colour.BLUE, near_added), event

    stored = Learned.model_validate_json(shoot.watcher.learned.model_dump_json())
    resumed = Watcher(None, known=reading.bare(), learned=stored).see_photo(photo("other side")).reading
    assert len(partners(resumed.beads, reading.beads, alike=same_name)) == len(resumed.beads) == len(reading.beads)


def test_a_correction_lapses_when_its_spot_really_changes():
    shoot = Shoot("stance")
    place = stills()["sway"].spot
    shoot.watcher.correct(Change(removed=(shoot.piece_at(place).id,)))
    assert len(news(shoot.cut_to("sway"))) == 1
    assert shoot.piece_at(place).colour is stills()["sway"].landscape.bead("3").colour
    assert shoot.watcher.learned.corrections == ()


def test_a_correction_can_be_taken_back():
    shoot = Shoot("pour")
    piece = shoot.sight.reading.beads[0]
    shoot.watcher.correct(Change(removed=(piece.id,)))
    shoot.watcher.correct(Change.of(piece))
    assert not shoot.watcher.see_photo(photo("pour")).changed
    assert shoot.watcher.reading.piece(piece.id).centre == pytest.approx(piece.centre, abs=0.05)


def test_the_first_stored_format_is_read_and_a_later_one_is_refused():
    stored = """{"version": 1, "tints": {"red": {"middle": [0.9, 0.4, -0.2], "spread": 0.05}}, "corrections": [
        {"read": {"id": "7", "x": 1, "y": 2, "colour": "red"},
         "meant": {"id": "R1", "x": 1, "y": 2, "colour": "red", "size": 1, "posture": "standing"}}]}"""
    [correction] = Learned.model_validate_json(stored).corrections
    assert (correction.read.description, correction.meant.description) == ("red bead", "small red stance")
    with pytest.raises(ValidationError):
        Learned.model_validate_json(stored.replace('"version": 1', '"version": 3'))


def test_only_a_piece_that_the_record_agrees_with_becomes_sure(monkeypatch):
    monkeypatch.setattr("tablecam.vision.listing.SURE_CHANCE", 2)
    watcher = Watcher(TABLE)
    reading = watcher.see_photo(photo("pour")).reading
    assert not any(piece.sure for piece in reading.pieces)
    watcher.teach(reading.after(Change.of(*(each.but(colour=Colour.CLEAR) for each in reading.beads))))
    assert [bead.sure for bead in watcher.reading.beads] == [bead.colour is Colour.CLEAR for bead in reading.beads]


def test_corners_set_by_hand_follow_a_knock_and_are_used_on_resuming():
    found = np.array(Shoot("spin").sight.reading.table.corners)
    inner = found + 0.02 * (found.mean(0) - found)
    shoot = Shoot("spin", Watcher(TABLE, inner.tolist()))
    shoot.cut_to("knock", 2.5)
    record, stored = shoot.sight.reading.bare(), Learned.model_validate_json(shoot.watcher.learned.model_dump_json())
    assert np.array(stored.corners) == pytest.approx(np.array(shoot.sight.reading.table.corners), abs=0.2)
    assert np.abs(np.subtract(stored.corners, inner)).max() > 3
    resumed = Watcher(known=record, learned=stored).see_photo(photo("knock")).reading
    assert len(partners(record.pieces, resumed.pieces, 0.08)) == len(record.pieces)


def test_the_pour_teaches_the_set_while_some_spot_is_in_dispute_and_doubtful_colours_count(monkeypatch):
    monkeypatch.setattr("tablecam.vision.listing.SURE_CHANCE", 2)
    monkeypatch.setattr(Tracker, "disputed", property(lambda tracker: tracker.tracks))
    shoot = Shoot("pour")
    shoot.hold(1)
    taught = Counter(example.colour for example in shoot.watcher._latest.feed.monitor.palette.examples)
    assert taught == Counter(bead.colour for bead in shoot.still.landscape.beads if bead.colour is not Colour.CLEAR)


def test_what_the_pyramids_said_of_a_wrong_size_is_still_said_on_resuming_with_none_in_view():
    first = Watcher(wrong := TableSize(34, 34))
    likely = first.see_photo(photo("spin")).reading.likely_size
    assert likely == pytest.approx((30, 30), rel=0.04)
    stored = Learned.model_validate_json(first.learned.model_dump_json())
    assert Watcher(wrong).see_photo(photo("empty")).reading.likely_size is None
    assert Watcher(wrong, learned=stored).see_photo(photo("empty")).reading.likely_size == pytest.approx(likely, abs=1)


def test_evidence_of_the_size_that_was_stored_with_its_weight_is_read():
    stored = '{"version": 2, "size_evidence": {"scale_by_pyramids": {"value": 0.1, "spread": 0.02, "weight": 2500}}}'
    estimate = Learned.model_validate_json(stored).size_evidence.scale_by_pyramids
    assert (estimate.value, estimate.spread) == (0.1, 0.02)
