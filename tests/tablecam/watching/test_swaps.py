from dataclasses import replace

import numpy as np
import pytest

from tablecam.landscape import Bead
from tablecam.pieces import Colour
from tablecam.watching import monitor
from tablecam.watching.background import Background
from tablecam.watching.learned import Correction, Learned
from tablecam.watching.matching import near
from tablecam.watching.patches import read_patches
from tablecam.watching.top_view import TopView
from tablecam.watching.watcher import Watcher
from tests.films.visits import TABLE, Shoot, news, stills
from tests.tablecam.watching.test_background import GRID
from training.render.filming import Arm

ORANGE, PALE_RED, RED, DULL_RED, GLASS = (220, 140, 60), (220, 95, 50), (200, 20, 15), (185, 26, 20), (210, 140, 65)


def read_as_clear(monkeypatch, bead):
    """From now on the networks are sure that whatever bead lies there is clear."""

    def read(*arguments):
        pieces, doubts = read_patches(*arguments)
        return [p.but(colour=Colour.CLEAR, sure=True) if near(p, [bead]) else p for p in pieces], doubts

    monkeypatch.setattr(monitor, "read_patches", read)


def test_a_swap_that_the_networks_miss_is_reported_in_doubt_and_is_not_forgotten(monkeypatch):
    shoot, swayed = Shoot("stance"), stills()["sway"].landscape.bead("3")
    read_as_clear(monkeypatch, voter := shoot.piece_at(swayed.centre))
    assert len(news(shoot.reach("sway", rest_s=0.5) + shoot.hold(1.5))) == 1
    assert not news(shoot.reach("sway", rest_s=0.5) + shoot.hold(1.5))
    now = shoot.watcher.reading.piece(voter.id)
    assert (voter.colour, now.colour, now.sure) == (Colour.CLEAR, swayed.colour, False)


def test_a_tint_that_changes_with_no_hand_near_is_no_swap(monkeypatch):
    shoot = Shoot("stance")
    read_as_clear(monkeypatch, voter := shoot.piece_at(stills()["sway"].spot))
    assert not news(shoot.cut_to("sway", 1.5))
    assert shoot.watcher.reading.piece(voter.id).colour is Colour.CLEAR


def test_a_correction_lapses_when_its_bead_is_swapped_for_what_it_was_misread_as(monkeypatch):
    shoot, swayed = Shoot("sway"), stills()["sway"].landscape.bead("3")
    read_as_clear(monkeypatch, voter := shoot.piece_at(swayed.centre))
    misread = Correction(read=voter.but(colour=Colour.CLEAR), meant=voter)
    shoot = Shoot("sway", Watcher(TABLE, learned=Learned(corrections=(misread,))))
    assert not news(shoot.reach("sway", rest_s=0.5) + shoot.hold(1))
    assert shoot.piece_at(swayed.centre).colour is swayed.colour
    swapped_back = replace(stills()["stance"], spot=swayed.centre)
    sights = shoot.show(shoot.filming.visit(shoot.still, swapped_back, Arm(), 0.5))
    assert len(news(sights + shoot.cut_to("stance", 1.5))) == 1
    assert (shoot.piece_at(swayed.centre).colour, shoot.watcher.learned.corrections) == (Colour.CLEAR, ())


def view(*discs):
    pixels = np.full((*GRID.shape, 3), ORANGE, np.uint8)
    for colour, x, radius_in in discs:
        pixels[GRID.discs((x, 15), radius_in)] = colour
    return TopView(GRID, pixels, np.ones(GRID.shape, bool))


def told(colour, before, now, x=15, new_view=False):
    background = Background(first := view((before, 15, 0.35)))
    background.keep(first, first.in_view)
    if new_view:
        background.view_changed()
    was = Bead(id="1", x=15, y=15, colour=colour)
    return background.is_swapped(view(*now), was, was.but(x=x))


@pytest.mark.parametrize("x", [15, 15.4])
def test_a_tint_tells_a_swap_either_way_wherever_the_new_bead_is_put(x):
    assert told("clear", GLASS, [(PALE_RED, x, 0.35)], x)
    assert told("red", PALE_RED, [(GLASS, x, 0.35)], x)


@pytest.mark.parametrize(
    "story",
    [
        pytest.param(("red", RED, [(RED, 15.4, 0.35)], 15.4), id="a slide"),
        pytest.param(("red", RED, [(DULL_RED, 15, 0.35)]), id="a glint on a strong colour"),
        pytest.param(("red", PALE_RED, [(RED, 15, 0.35)]), id="a deeper tint"),
        pytest.param(("clear", GLASS, [(PALE_RED, 15.4, 0.7)]), id="a pyramid in front"),
        pytest.param(("clear", GLASS, [(PALE_RED, 15, 0.35)], 15, True), id="another light"),
    ],
)
def test_other_changes_of_tint_tell_no_swap(story):
    assert not told(*story)
