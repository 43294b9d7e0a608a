import shutil

import pytest

from app.sources import SAMPLE
from tests.tables import bead, red_triangle, stance, table


@pytest.fixture
def saved(tmp_path):
    pieces = *red_triangle(), stance("B[b]1", 28, 28), bead("1", 12, 12), bead("2", 8, 9, "blue")
    table(*pieces).save(tmp_path / "turn.json")
    return str(tmp_path / "turn.json")


def test_opens_on_the_sample_and_polls_each_pyramid_that_is_tapped(play, sample):
    player = play(SAMPLE)
    assert player.told[0] == "Tap a pyramid to poll it"
    assert any("assumed to be 34 x 34 in" in line for line in player.told)
    for pyramid in sample.reading.pyramids:
        player.tap(*player.screen.ids.view.on_screen(pyramid.id))
        assert player.told[0] == f"Poll on {pyramid.id}, a {pyramid.description}"


def test_a_poll_lists_its_voters_and_the_camps_come_back(play, saved):
    player = play(saved)
    player.tap(*player.screen.ids.view.on_screen("R1"))
    assert [row.split("\n")[0] for row in player.told[2:]] == ["2 blue, 2.33 in, needs 3+", "1 red, 2.90 in, needs 3+"]
    assert player.told[3].endswith(" double")
    player.press(player.screen.ids.camps)
    assert "Red camp R1-R2-R3: 1" in player.told


def test_an_id_stays_text(play, saved):
    player = play(saved)
    player.tap(*player.screen.ids.view.on_screen("B[b]1"))
    assert player.told == ["Poll on B[b]1, a small blue stance", "No committed voter is in range, so support is 0."]
    assert not any(widget.markup for widget in player.screen.ids.report.children)


def test_a_drag_pans_and_neither_it_nor_a_tap_on_bare_table_polls(play, saved):
    player = play(saved)
    view = player.screen.ids.view
    x, y = view.on_screen("R2")
    player.tap(x, y, drag=60)
    assert view.on_screen("R2") == pytest.approx((x + 60, y), abs=1)
    player.tap(x, y + 150)
    assert player.told[0] == "Tap a pyramid to poll it"
    player.tap(x + 60, y)
    assert player.told[0].startswith("Poll on R2")


def test_a_bad_file_is_explained_and_another_can_be_chosen(play, tmp_path):
    (tmp_path / "notes.jpg").write_text("not a photo")
    shutil.copy(SAMPLE, tmp_path / "good.jpg")
    player = play(str(tmp_path / "notes.jpg"))
    assert player.told[0] == "Cannot read notes.jpg"
    assert player.told[1].startswith("Not a picture")
    player.press(player.screen.ids.choose)
    chooser = player.window.children[0]
    chooser.ids.files.selection = [str(tmp_path / "good.jpg")]
    player.press(chooser.ids.open)
    assert player.told[1] == "good.jpg, 34 x 34 in"


def test_typing_a_size_reads_the_photo_again(play):
    player = play(SAMPLE)
    for typed, told in (("huge", "is not a table size"), ("86x86cm", "card-table.jpg, 33.86 x 33.86 in")):
        player.screen.ids.table_size.text = typed
        player.screen.ids.table_size.dispatch("on_text_validate")
        player.wait()
        assert told in player.told[1]
