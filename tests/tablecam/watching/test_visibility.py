import cv2
import numpy as np
import pytest

from tablecam.watching import visibility
from tablecam.watching.background import Background
from tablecam.watching.hands import RESTING_S
from tablecam.watching.sight import View
from tablecam.watching.watcher import Watcher
from tests.films.visits import TABLE, Shoot, by_id, differing, news, stills, true_place
from training.render.filming import SKINS, Arm, shifted
from training.render.seating import Seating


@pytest.mark.parametrize(
    "arm",
    [
        Arm(),
        Arm(200, skin=(205, 203, 200), sleeve=(205, 203, 200), shadow_depth=0.1),
        Arm(330, sleeve=(50, 70, 50), shadow_depth=0.5, shadow_blur_in=0.1),
    ],
    ids=["plain", "the table's colour", "the floor's colour with a hard shadow"],
)
def test_a_move_is_reported_when_the_hand_that_rested_on_it_leaves(arm):
    shoot = Shoot("pour")
    sights = shoot.reach("stance", arm, rest_s=2.5)[3:-2]
    before = by_id(shoot.opening[-1].reading)
    assert (news(sights), by_id(shoot.sight.reading).keys()) == ([], before.keys())
    assert len(news(shoot.hold(1))) == 1
    assert len(differing(before, by_id(shoot.sight.reading))) == 1


def test_a_hand_that_pauses_and_then_reaches_further_has_not_left():
    shoot, beside = Shoot("pour"), np.add(stills()["stance"].spot, (4, 0))
    sights = shoot.hold(0.8, shoot.with_arm(beside, Arm(90)))
    shoot.still = stills()["stance"]
    assert not news(sights + shoot.hold(1.4, shoot.with_arm(np.add(beside, (0, 5)), Arm(90))))
    assert len(news(shoot.hold(1))) == 1


def test_a_move_that_shakes_the_table_is_reported_when_the_hand_leaves():
    shoot, after = Shoot("pour"), stills()["stance"]
    hand = Arm().over(after.pixels, after.camera, np.add(after.spot, (0, -3)))
    shaken = [shifted(hand, np.array([by_px, 0])) for by_px in (0, 0, 5, 5, -4, -4)]
    assert not news(shoot.show(map(shoot.filming.frame, shaken)) + shoot.hold(1.5, hand))
    assert len(news(shoot.hold(1, after.pixels))) == 1


def test_bands_of_flicker_do_not_make_a_still_hand_seem_to_leave():
    shoot, after = Shoot("pour"), stills()["stance"]
    hand = Arm().over(after.pixels, after.camera, np.add(after.spot, (0, -3)))
    rows = np.arange(len(hand))[:, None, None]
    banded = ((hand * (0.9 + 0.1 * np.sin(rows / 90 + number // 6 * np.pi))).astype(np.uint8) for number in range(20))
    assert not news(shoot.show(map(shoot.filming.frame, banded)))
    assert len(news(shoot.hold(1, after.pixels))) == 1


def test_a_hand_that_has_been_over_a_resting_arm_and_gone_holds_nothing_back():
    shoot, camera, spot = Shoot("pour"), stills()["pour"].camera, np.array([24, 8])
    before, after = (Arm(90).over(stills()[event].pixels, camera, spot) for event in ("pour", "stance"))
    shoot.hold(RESTING_S + 1, before)
    assert not news(shoot.hold(0.3, Arm(90, SKINS[3], sleeve=(200, 40, 40)).over(before, camera, spot)))
    assert len(news(shoot.hold(1, after))) == 1


def test_a_move_is_reported_within_a_second_when_a_hand_leaves_that_had_come_to_rest_on_it():
    shoot, after = Shoot("pour"), stills()["stance"]
    assert not news(shoot.hold(RESTING_S + 1, shoot.with_arm(np.add(after.spot, (0, 5)), Arm(90))))
    assert len(news(shoot.hold(1, after.pixels))) == 1


def test_a_resting_arm_that_lifts_to_make_a_move_is_waited_for():
    shoot = Shoot("pour")
    shoot.hold(RESTING_S + 1, shoot.with_arm((24, 8), Arm(90)))
    assert not news(shoot.hold(0.2) + shoot.reach("stance", Arm(0), rest_s=1.5))
    assert len(news(shoot.hold(1))) == 1


def test_a_hand_that_the_network_misses_is_waited_for(monkeypatch):
    monkeypatch.setattr(visibility, "cover_chances", lambda view: np.zeros(view.grid.shape, np.float32))
    shoot = Shoot("pour")
    assert not news(shoot.reach("stance", rest_s=2.5))
    assert len(news(shoot.hold(1))) == 1


def test_a_hand_that_is_only_just_over_a_corner_is_a_hand():
    shoot = Shoot("pour")
    arm = Arm(100, shadow_in=(2, 1), shadow_depth=0.4, shadow_blur_in=1)
    assert shoot.hold(0.9, shoot.with_arm((3, 4), arm))[-1].view is View.HAND
    assert shoot.hold(0.7)[-1].view is View.CLEAR


def test_what_a_hand_hid_at_the_start_is_read_when_it_leaves():
    shoot = Shoot("pour")
    whole, shoot.watcher = len(shoot.sight.reading.pieces), Watcher(TABLE)
    shoot.hold(0.9, shoot.with_arm((15, 17)))
    assert shoot.sight.reading.covered
    assert len(news(shoot.hold(2))) == 1
    assert len(shoot.sight.reading.pieces) == whole
    assert (shoot.sight.reading.covered, shoot.sight.reading.warnings) == ((), ())


def test_what_an_arm_hides_of_the_pour_is_said_to_be_covered_until_it_is_read():
    shoot, poured = Shoot("empty"), stills()["pour"]
    shoot.hold(RESTING_S + 1, shoot.with_arm((15, 17)))
    [sight] = news(shoot.hold(2, Arm().over(poured.pixels, poured.camera, np.array([15, 17]))))
    assert (len(sight.reading.beads) < 40, bool(sight.reading.covered)) == (True, True)
    reading = shoot.hold(1.5, poured.pixels)[-1].reading
    assert (len(reading.beads), reading.covered) == (40, ())


def test_a_mug_hides_only_its_own_patch():
    shoot = Shoot("nudge")
    assert not news(shoot.cut_to("mug"))
    sight, mug = shoot.sight, stills()["mug"].spot
    hidden = [true_place(sight, "mug", sight.reading.piece(id)) for id in sight.hidden]
    assert sorted(np.linalg.norm(np.subtract(hidden, mug), axis=1))[0] < 0.2
    assert np.linalg.norm(np.subtract(hidden, mug), axis=1).max() < 3
    assert "hidden" in sight.message
    assert [each.hidden for each in news(shoot.reach("sway by a mug") + shoot.hold(1))] == [sight.hidden]
    assert not news(shoot.cut_to("mug gone", 2))
    assert shoot.sight.hidden == set()


def test_a_piece_that_is_not_there_when_the_mug_is_lifted_has_gone():
    shoot = Shoot("nudge")
    shoot.cut_to("mug")
    hidden, pixels = shoot.sight.hidden, shoot.still.pixels.copy()
    column, row = shoot.still.camera.project(np.array([*shoot.still.spot, 0])).astype(int)
    patch = np.s_[row - 150 : row + 150, column - 150 : column + 150]
    pixels[patch] = stills()["nudge"].pixels[patch]
    bead = np.zeros(pixels.shape[:2], np.uint8)
    cv2.circle(bead, (int(column), int(row)), 14, (1,), cv2.FILLED)
    assert len(news(shoot.hold(0.9, cv2.inpaint(pixels, bead, 3, cv2.INPAINT_TELEA)))) == 1
    assert len(hidden - by_id(shoot.sight.reading).keys()) == 1


def test_a_change_in_a_shadow_that_falls_across_the_table_is_read():
    """A hard shadow that comes all at once may be a hand, until it has stayed."""
    shoot = Shoot("pour")
    shaded = stills()["stance"].pixels.copy()
    column = int(shoot.still.camera.project(np.array([*stills()["stance"].spot, 0]))[0])
    shaded[:, column - 120 : column + 120] = shaded[:, column - 120 : column + 120] * 0.6
    [sight] = news(shoot.hold(RESTING_S + 1, shaded))
    [stance] = differing(by_id(shoot.opening[-1].reading), by_id(sight.reading))
    assert (sight.reading.piece(stance).description, stance in sight.hidden) == ("small blue stance", False)


def test_a_voter_under_something_small_is_hidden_and_not_gone():
    shoot = Shoot("stance")
    place, pixels = stills()["sway"].spot, shoot.still.pixels.copy()
    column, row = shoot.still.camera.project(np.array([*place, 0.17])).astype(int)
    pixels[row - 11 : row + 11, column - 50 : column + 50] = (20, 20, 25)
    assert not news(shoot.hold(0.9, pixels))
    assert shoot.piece_at(place).id in shoot.sight.hidden
    assert not news(shoot.hold(0.9))
    assert shoot.sight.hidden == set()


def test_a_pyramid_that_could_not_be_seen_to_have_gone_is_looked_for_again(monkeypatch):
    shoot = Shoot("stance")
    stance, before = shoot.piece_at(shoot.still.spot), by_id(shoot.sight.reading).keys()
    with monkeypatch.context() as patched:
        patched.setattr(Background, "vacated", lambda *_: False)
        assert not news(shoot.cut_to("pour", 1.5))
    assert shoot.sight.hidden == {stance.id}
    assert [before - by_id(sight.reading).keys() for sight in news(shoot.hold(2.5))] == [{stance.id}]


def test_a_pyramid_under_a_hand_that_the_network_misses_is_hidden_and_not_gone(monkeypatch):
    monkeypatch.setattr(visibility, "cover_chances", lambda view: np.zeros(view.grid.shape, np.float32))
    shoot = Shoot("stance")
    place, pixels = shoot.still.spot, shoot.still.pixels.copy()
    column, row = shoot.still.camera.project(np.array([*place, 0.17])).astype(int)
    palm = pixels[row - 40 : row + 40, column - 40 : column + 200]
    palm[:] = np.median(palm, axis=(0, 1)) * (1, 0.95, 0.88)
    assert not news(shoot.hold(2.5, pixels))
    assert shoot.piece_at(place).id in shoot.sight.hidden


def test_a_move_in_a_gap_of_which_the_network_is_unsure_is_reported(monkeypatch):
    shoot = Shoot("pour")
    pixel = shoot.still.camera.project(np.array([*stills()["stance"].spot, 0]))
    gap = shoot.sight.camera.locate(pixel)

    def chances(view):
        certain = view.grid.discs(np.add(gap, [(-3, 0), (3, 0)]), 1.5)
        return np.maximum(certain, 0.7 * view.grid.discs([gap], 3)).astype(np.float32)

    monkeypatch.setattr(visibility, "cover_chances", chances)
    shoot.hold(0.3, shoot.with_arm((15, 15)))
    shoot.hold(RESTING_S + 1)
    shoot.reach("stance")
    assert len(news(shoot.hold(1.5))) == 1
    assert shoot.piece_at(stills()["stance"].spot)


def test_an_arm_that_stays_hides_only_its_own_patch():
    shoot = Shoot("stance")
    everyone, sights = by_id(shoot.sight.reading), shoot.hold(4, shoot.with_arm((15, 15), Arm(10)))
    assert (sights[4].view, sights[-1].view, news(sights)) == (View.HAND, View.CLEAR, [])
    assert 0 < len(sights[-1].hidden) < 20
    assert not news(shoot.hold(2))
    assert (shoot.sight.hidden, differing(everyone, by_id(shoot.sight.reading))) == (set(), set())


def test_a_change_is_reported_within_a_second_while_another_hand_waves_elsewhere():
    shoot, after = Shoot("pour"), stills()["stance"]
    far, bearing = np.subtract(30, after.spot), np.degrees(np.arctan2(*np.subtract(after.spot, 15)[::-1]))

    def with_waving(frames):
        for pixels, time_s in frames:
            yield Arm(bearing).over(pixels, after.camera, far + 2 * np.sin(5 * time_s)), time_s

    visit = shoot.filming.visit(shoot.still, after, Arm(bearing + 180), rest_s=0.5)
    assert not news(shoot.show(with_waving(visit)))
    [sight] = news(shoot.show(with_waving(shoot.filming.hold(after.pixels, 1))))
    assert len(sight.reading.pyramids) == len(after.landscape.pyramids)


@pytest.mark.parametrize("seed", range(2))
def test_players_who_shift_in_their_seats_are_no_news(seed):
    shoot, seating = Shoot("spin"), Seating(TABLE.pale, seed)
    everyone, hidden = by_id(shoot.sight.reading), set()
    for _ in range(2):
        seating.shift(shoot.still.camera)
        frames = shoot.filming.hold(shoot.still.pixels, 2)
        assert not news(shoot.show((seating.over(pixels, time_s), time_s) for pixels, time_s in frames))
        hidden |= shoot.sight.hidden
    assert 0 < len(hidden) < len(everyone) / 2
    assert (by_id(shoot.sight.reading).keys(), differing(everyone, by_id(shoot.sight.reading))) == (
        everyone.keys(),
        set(),
    )


def in_sunlight(shoot, still, seconds, columns, gains, white=255):
    """A sensor clips after the exposure has wavered."""
    for pixels, time_s in shoot.filming.hold(still.pixels, seconds):
        lit = pixels.copy()
        lit[:, :columns] = np.minimum(pixels[:, :columns] * np.float32(gains), 255)
        yield cv2.convertScaleAbs(lit, alpha=white / 255), time_s


@pytest.mark.parametrize(
    "sun", [(580, (3, 3, 3)), (480, (2.2, 2, 1)), (580, (3, 3, 3), 235)], ids=["white", "yellow", "video white"]
)
def test_sunlight_that_burns_out_part_of_the_table_hides_only_that_part(sun):
    shoot, swayed = Shoot("stance"), stills()["sway"]
    before = by_id(shoot.sight.reading)
    assert not news(shoot.show(in_sunlight(shoot, shoot.still, RESTING_S + 1, *sun)))
    [sight] = news(shoot.show(in_sunlight(shoot, swayed, 1.5, *sun)))
    assert differing(before, by_id(sight.reading)) == {shoot.piece_at(swayed.spot).id}
    within, near = ({id for id, piece in before.items() if piece.pixel[0] < sun[0] + by} for by in (-20, 40))
    assert set() < within <= sight.hidden <= near
    assert not news(shoot.hold(RESTING_S + 1, swayed.pixels))
    assert shoot.sight.hidden == set()


def test_a_table_that_is_mostly_burnt_out_is_named_and_loses_no_piece():
    shoot = Shoot("stance")
    assert not news(shoot.show(in_sunlight(shoot, shoot.still, 1.5, 800, (3, 3, 3))))
    assert (shoot.sight.view, shoot.sight.hidden) == (View.BURNT_OUT, by_id(shoot.sight.reading).keys())
    assert not news(shoot.hold(1.5))
    assert (shoot.sight.view, shoot.sight.hidden) == (View.CLEAR, set())
