import base64
import io
import re

import numpy as np
import pytest
from PIL import Image

from tablecam import HouseRules, TablecamError, acts
from tablecam.bulletin.chronicle import chronicle
from tablecam.bulletin.page import bulletin
from tests.tablecam.bulletin.scenes import begin, eventful, picture, race


def photos(page):
    return [base64.b64decode(found) for found in re.findall(r'"data:image/jpeg;base64,([^"]+)"', page)]


def test_the_latest_game_is_the_default(store):
    with pytest.raises(TablecamError, match="no game has been stored"):
        bulletin(store)
    eventful(store)
    begin(store)
    assert "<h1>The voters await a first move</h1>" in bulletin(store)
    assert "<h1>North leads by 1 as play adjourns</h1>" in bulletin(store, 1)


def test_house_rules_that_differ_from_the_usual_are_marked(store):
    begin(store)
    assert "Variant" not in bulletin(store)
    begin(store, house=HouseRules(pyramids_of_each_size=7, round_limit=12, polls_as_printed=True))
    marked = re.findall(r"<dd>(.*) <span[^>]*>Variant", bulletin(store))
    assert marked == [
        "7 pyramids of each size",
        "A voter has an opinion if it rolls less than its distance, as printed",
        "Most voters wins after 12 rounds",
    ]


def test_small_photos_go_in_untouched_and_damaged_ones_are_left_out(store):
    referee = eventful(store)
    whole = picture("white", (400, 400))
    store.keep_picture(referee.number, 1, b"\xff\xd8 not a picture \xff\xd9")
    store.keep_picture(referee.number, 8, whole[: len(whole) // 2])
    assert photos(bulletin(store)) == [picture("navy"), picture("olive")]


def test_a_photo_stays_while_nothing_moves(store):
    referee = begin(store)
    store.keep_picture(referee.number, 1, picture("navy"))
    for act in (acts.Pass(), acts.Pass(), acts.TakeStance(x=30, y=20), acts.Pass()):
        referee.play(act)
    assert re.findall(r'<image data-span="0 (\d+) (\d+)"', bulletin(store)) == [("0", "2")]


def test_sixty_turns_with_photos_are_under_five_megabytes(store):
    grain = np.random.default_rng(0).integers(100, 156, (240, 240, 3), np.uint8)
    Image.fromarray(grain).resize((720, 720)).save(jpeg := io.BytesIO(), "JPEG", quality=80)
    assert 60 * len(jpeg.getvalue()) * 4 / 3 > 5e6
    history = race(*[(turn % 19, turn % 7) for turn in range(60)]).history
    store.add(history, pictures={turn.entries[-1]: jpeg.getvalue() for turn in chronicle(history)[:60]})
    page = bulletin(store)
    assert len(page.encode()) < 5e6
    assert [Image.open(io.BytesIO(photo)).width >= 480 for photo in photos(page)] == [True] * 60
