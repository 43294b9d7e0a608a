"""Set-up with a real table in view: its shape, its outline and a mirrored camera."""

import io
import math

import numpy as np
import pytest
from PIL import Image, ImageOps

from tablecam_app.sources import SAMPLE
from tablecam_calibration.table_size import TableSize
from training.render.bare_tables import BareTable, Dressing


@pytest.fixture
def round_photo(tmp_path):
    rng, table = np.random.default_rng(3), BareTable(TableSize.round(40), 0, 0.5, 1, 28)
    dressing = Dressing.any(rng).with_sheet((22, 16), (11, 8.5), 20)
    Image.fromarray(table.picture(rng, table.view(55, 100), dressing)).save(tmp_path / "round.png")
    return str(tmp_path / "round.png")


def test_a_round_table_given_as_square_is_named_measured_by_paper_and_its_rim_dragged(open_app, round_photo):
    player = open_app()
    player.press("New game", "Photos", "Next")
    edges = player.screen
    edges.on_file(round_photo)
    player.wait(lambda: "looks round" in player.told)
    player.press("The table is round", "Use paper", "Letter")
    player.wait(lambda: "in round" in player.told)
    assert edges.table.width_in == pytest.approx(40, rel=0.015)
    found = edges.board.on_screen(edges.handles)
    assert len(found) == 6
    player.touch(found[1], found[1] + 30, found[1] - 3j)
    player.wait(lambda: "in round" in player.told)
    assert edges.board.on_screen(edges.handles) - found == pytest.approx([0, -3j, 0, 0, 0, 0], abs=0.6)
    assert player.shell.feed.sight.reading.table.shape == "round"


def sends(player, jpeg):
    """As the server does with a phone's photo."""
    answer = player.shell.feed.lookout.offer(jpeg, camera="a phone")
    player.wait(lambda: answer.done() and player.shell.feed.sight is answer.result())


def looked_again(player):
    player.wait(lambda: player.shell.feed.sight)
    return player.shell.feed.sight


def test_a_mirror_and_a_dragged_corner_hold_for_the_game_and_on_resume(open_app, monkeypatch, sample, store):
    monkeypatch.setattr("tablecam.watching.sources.cameras.list_cameras", list)
    ImageOps.mirror(ImageOps.exif_transpose(Image.open(SAMPLE))).save(mirrored := io.BytesIO(), "JPEG", quality=95)
    player = open_app()
    player.press("New game", "Next")
    assert "Get the whole edge" in player.told
    assert "Put the camera 40 in above the top, and 11 in out from its edge." in player.told
    player.press("Invite a phone", "Done")
    sends(player, mirrored.getvalue())
    assert "Next" not in player.told
    player.press("Mirrored")
    found = looked_again(player).reading
    assert "has been flipped back" in player.told
    assert all(min(math.dist(a.centre, b.centre) for b in found.pyramids) < 0.1 for a in sample.reading.pyramids)

    corner = complex(player.screen.board.on_screen(player.screen.handles)[0])
    player.touch(corner, corner + 30, corner + 5)
    dragged = looked_again(player).reading
    assert dragged.table.corners[0][0] - found.table.corners[0][0] == pytest.approx(16, abs=3)
    player.press("As I saw it", "Add a player", "Add a player", "Next")
    player.touch(player.on("12", dragged))
    player.press("Not there")
    player.wait(lambda: f"{len(dragged.beads) - 1} of 80 voters" in player.told)
    player.press("North", "Start the game", "Start anyway")
    assert (player.game.active, len(player.game.landscape.pyramids)) == ("blue", len(sample.reading.pyramids))
    player.wait(lambda: list(store.pictures(1)) == [1] and player.screen.flow.learned, 30)

    player = open_app()
    player.press("Resume")
    kept = player.shell.feed.learned
    player.press("Menu", "Set up the camera", "Next")
    assert player.shell.feed.learned == kept
    player.press("Back", "Back")
    sends(player, mirrored.getvalue())
    resumed = player.shell.feed.sight.reading
    assert np.abs(np.subtract(resumed.table.corners, dragged.table.corners)).max() < 4
    assert ("Put it back" in player.told, "mirror" in player.told) == (False, False)


def test_a_size_that_the_pyramids_deny_is_asked_about_in_set_up_and_again_in_the_game(open_app):
    player = open_app()
    player.press("New game", "Photos")
    player.type("34x34", "30x30")
    player.press("Next")
    player.screen.on_file(SAMPLE)
    player.wait(lambda: "Which is right?" in player.told)
    assert player.find("Next").do is None
    player.press("About 3")
    assert float(player.find("34x34", object).input.text.split("x")[0]) == pytest.approx(34, rel=0.04)
    player.press("Close", "30 x 30 in", "As I saw it", "Add a player", "Add a player", "Next", "Start the game")
    player.press("Start anyway")
    assert "every distance is off" in player.told
    player.press("Play on")
    assert "every distance is off" not in player.told
