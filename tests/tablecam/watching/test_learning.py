import pytest
from pydantic import ValidationError

from tablecam.landscape import Change
from tablecam.pieces import Colour
from tablecam.vision.scanning import scan
from tablecam.watching import tints
from tablecam.watching.learned import Learned
from tablecam.watching.plan import Planner
from tablecam.watching.watcher import Watcher
from tests.films.visits import TABLE, Shoot, news, photo, stills
from tests.tables import bead


def names(reading):
    return sorted((piece.description, round(piece.x), round(piece.y)) for piece in reading.pieces)


def test_corrections_outlast_a_knock_a_new_light_another_side_and_a_restart():
    shoot = Shoot("spin")
    phantom, relabelled = (shoot.piece_at(stills()["spin"].landscape.bead(id).centre) for id in ("8", "9"))
    added = bead("+41", 1, 15, "clear")
    shoot.watcher.correct(Change.of(relabelled.but(colour=Colour.BLUE), added, removed=[phantom.id]))
    for event in ("knock", "mug gone", "light", "strengthen", "other side"):
        shoot.cut_to(event, 0.7)
        reading = shoot.sight.reading
        assert shoot.piece_at(stills()["spin"].landscape.bead("8").centre) is None, event
        assert (reading.piece(relabelled.id).colour, reading.piece("+41").centre) == (Colour.BLUE, (1, 15)), event

    stored = Learned.model_validate_json(shoot.watcher.learned.model_dump_json())
    resumed = Watcher(None, known=reading.bare(), learned=stored).see_photo(photo("other side")).reading
    assert sorted(p.description for p in resumed.pieces) == sorted(p.description for p in reading.pieces)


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
    assert shoot.watcher.reading.piece(piece.id).centre == piece.centre


def test_only_what_the_record_agrees_with_is_learned():
    shoot = Shoot("pour")
    reading = shoot.sight.reading
    shoot.watcher.teach(reading.after(Change.of(*(each.but(colour=Colour.CLEAR) for each in reading.beads))))
    assert list(shoot.watcher.learned.tints) == [Colour.CLEAR]
    assert names(shoot.watcher.reading) == names(reading)
    shoot.watcher.teach(reading)
    assert set(shoot.watcher.learned.tints) == {each.colour for each in reading.beads}
    assert all(piece.sure for piece in shoot.watcher.reading.pieces)
    assert len(shoot.watcher.learned.model_dump_json()) < 500


def test_the_learned_set_settles_a_doubtful_colour_and_doubts_a_sure_one():
    seen = scan(photo("pour"), TABLE)
    plan, beads = Planner(seen.camera, TABLE).plan(seen.photo.pixels), seen.reading.beads
    righted, doubted = [], []
    for taught, tried in ((beads[::2], beads[1::2]), (beads[1::2], beads[::2])):
        learned = tints.learn(taught, plan)
        for each in tried:
            assert tints.recoloured(each, plan, learned) == each
            misread = each.but(colour=next(c for c in learned if c is not each.colour), sure=False)
            righted.append(tints.recoloured(misread, plan, learned).colour is each.colour)
            doubted.append(not tints.recoloured(misread.but(sure=True), plan, learned).sure)
    assert sum(righted) == sum(doubted) >= 0.75 * len(beads)


def test_the_first_stored_format_is_read_and_a_later_one_is_refused():
    stored = """{"version": 1, "tints": {"red": {"middle": [0.9, 0.4, -0.2], "spread": 0.05}}, "corrections": [
        {"read": {"id": "7", "x": 1, "y": 2, "colour": "red"},
         "meant": {"id": "R1", "x": 1, "y": 2, "colour": "red", "size": 1, "posture": "standing"}}]}"""
    [correction] = Learned.model_validate_json(stored).corrections
    assert (correction.read.description, correction.meant.description) == ("red bead", "small red stance")
    with pytest.raises(ValidationError):
        Learned.model_validate_json(stored.replace('"version": 1', '"version": 2'))
