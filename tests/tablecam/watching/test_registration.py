from dataclasses import replace
from math import dist

import cv2
import numpy as np
import pytest

from tablecam.errors import TablecamError
from tablecam.landscape import Change, centres_in
from tablecam.vision.photo import Photo
from tablecam.vision.scanning import scan
from tablecam.watching import searching
from tablecam.watching.learned import Learned
from tablecam.watching.matching import partners, same_name
from tablecam.watching.registration import match
from tablecam.watching.sight import View
from tablecam.watching.table_model import TableModel
from tablecam.watching.watcher import UNMATCHED, Watcher
from tablecam_calibration.camera import at_height
from tests.films.visits import TABLE, by_id, differing, photo, stills
from training.render.filming import Arm


def turned(landscape, quarters):
    for _ in range(quarters):
        pieces = [piece.but(x=30 - piece.y, y=piece.x) for piece in landscape.pieces]
        pieces = [p.but(heading=(p.heading + 90) % 360) if hasattr(p, "heading") else p for p in pieces]
        landscape = landscape.after(Change.of(*pieces))
    return landscape


def test_photos_from_another_side_keep_the_axes_and_the_ids():
    watcher = Watcher(TABLE)
    first, same, shifted, removed = (
        watcher.see_photo(photo(event)) for event in ("strengthen", "other side", "shift", "remove")
    )
    assert [sight.changed for sight in (first, same, shifted, removed)] == [True, False, True, True]
    assert np.linalg.norm(same.camera.position_in - first.camera.position_in) > 20
    places = [by_id(sight.reading) for sight in (first, same, shifted, removed)]
    assert (places[0].keys(), differing(*places[:2])) == (places[1].keys(), set())
    assert [shifted.reading.piece(id).lying for id in differing(*places[1:3])] == [True]
    assert (len(places[2].keys() - places[3].keys()), differing(*places[2:])) == (1, set())


def test_a_mug_in_a_photo_hides_what_is_under_it():
    watcher = Watcher(TABLE)
    first, covered = (watcher.see_photo(photo(event)) for event in ("nudge", "mug"))
    assert covered.hidden
    assert (covered.changed, len(covered.reading.pieces)) == (False, len(first.reading.pieces))


@pytest.mark.parametrize("quarters", range(4))
def test_a_resumed_game_takes_its_records_axes(quarters):
    record = turned(stills()["spin"].landscape, quarters)
    reading = Watcher(None, known=record).see_photo(photo("spin")).reading
    assert len(partners(record.pieces, reading.pieces, 1 / 8, same_name)) == len(record.pieces)
    recorded, seen = (next(piece for piece in each.pyramids if piece.lying) for each in (record, reading))
    assert (seen.heading - recorded.heading + 180) % 360 == pytest.approx(180, abs=10)


def test_a_record_is_matched_though_a_third_of_its_voters_have_moved():
    record = turned(stills()["pour"].landscape, 2)
    moved = record.after(
        Change.of(*(bead.but(x=bead.x + 0.9, y=bead.y - n / 9) for n, bead in enumerate(record.beads[:14])))
    )
    reading = Watcher(TABLE, known=moved).see_photo(photo("pour")).reading
    assert len(partners(record.beads, reading.beads, 1 / 8)) == len(record.beads)


def test_an_empty_table_keeps_its_own_axes_even_when_the_camera_moves():
    own = Watcher(TABLE).see_photo(photo("empty"))
    watcher = Watcher(TABLE, known=turned(stills()["pour"].landscape, 1))
    assert watcher.see_photo(photo("empty")).reading.table == own.reading.table
    nudged = watcher.see_photo(Photo(np.roll(photo("empty").pixels, 40, axis=1)))
    assert np.subtract(nudged.reading.table.corners, own.reading.table.corners)[:, 0] == pytest.approx(40, abs=3)


def test_a_photo_of_the_swept_table_empties_the_reading_and_the_pour_brings_the_axes_back():
    watcher = Watcher(TABLE)
    first = watcher.see_photo(photo("strengthen")).reading
    watcher.teach(first)
    assert watcher.see_photo(photo("empty")).reading.pieces == ()
    assert len(partners(first.beads, watcher.see_photo(photo("other side")).reading.beads, 1 / 8)) == len(first.beads)


def test_given_corners_go_on_serving_where_no_edge_can_be_found(monkeypatch):
    corners = Watcher(TABLE).see_photo(photo("pour")).reading.table.corners

    def blind_to_edges(picture, table, given, **more):
        if given is None:
            raise TablecamError("no table found")
        return scan(picture, table, given, **more)

    monkeypatch.setattr(searching, "scan", blind_to_edges)
    watcher = Watcher(TABLE, corners)
    views = [watcher.see_photo(photo(event)).view for event in ("pour", "stance", "other side")]
    assert views == [View.CLEAR, View.CLEAR, View.NO_TABLE]


def test_a_side_that_is_mistaken_after_a_knock_spoils_neither_the_outline_nor_the_lens(monkeypatch):
    watcher = Watcher(TABLE)
    first, camera = watcher.see_photo(photo("spin")).reading, stills()["knock"].camera
    short_px = camera.project(at_height(np.array([(0, 0), (30, 0), (30, 29.3), (0, 29.3)])))
    monkeypatch.setattr(searching, "scan", lambda picture, table, _, **more: scan(picture, table, short_px, **more))
    sight = watcher.see_photo(photo("knock"))
    true_px = camera.project(at_height(TABLE.corners_in))
    assert max(min(dist(corner, true) for true in true_px) for corner in sight.reading.table.corners) < 3
    assert (sight.changed, differing(by_id(first), by_id(sight.reading))) == (False, set())


@pytest.mark.parametrize(("last_spread_in", "is_kept"), [(0.02, True), (1, False)])
def test_an_outline_weighs_as_surveys_have_left_it_and_not_as_it_was_found(last_spread_in, is_kept):
    def within(spread_in, calibration):
        camera = calibration.camera
        return replace(calibration, rivals=[replace(camera, position_in=camera.position_in + spread_in)])

    first = scan(photo("spin"), TABLE)
    short = scan(photo("spin"), TABLE, first.camera.project(at_height([(0, 0), (30, 0), (30, 29.3), (0, 29.3)])))
    model = TableModel(first, within(1, first.calibration), Learned(), ())
    found = match(within(0.2, short.calibration), centres_in(short.reading.pieces), centres_in(first.reading.pieces))
    aligned = model.align(found, within(last_spread_in, first.calibration))
    assert (aligned.apart_in(first.calibration) < 0.1) == is_kept


def test_a_table_that_is_not_the_records_draws_a_warning():
    record = stills()["pour"].landscape
    another = record.after(Change.of(*(piece.but(x=piece.y, y=(piece.x * 7) % 30) for piece in record.pieces)))
    sight = Watcher(TABLE, known=another).see_photo(photo("pour"))
    assert (sight.view, sight.message) == (View.CLEAR, UNMATCHED)


def test_each_new_view_refines_the_places_of_a_poor_first_one():
    def misses_in(reading):
        true = stills()["strengthen"].landscape.beads
        pairs = max((partners(true, turned(reading, n).beads) | {"turn": n} for n in range(4)), key=len)
        beads = turned(reading, pairs.pop("turn")).beads
        return np.mean([dist(true[one].centre, beads[other].centre) for one, other in pairs.items()])

    watcher, small = Watcher(TABLE), cv2.resize(photo("strengthen").pixels, None, fx=0.45, fy=0.45, interpolation=3)
    poor = watcher.see_photo(Photo(small)).reading
    assert misses_in(watcher.see_photo(photo("other side")).reading) < 0.8 * misses_in(poor)


def test_what_one_camera_cannot_see_is_settled_by_another():
    watcher, arm = Watcher(TABLE), Arm(10)

    def film(start_s, **pictures):
        for time_s in start_s + np.arange(25) / 5:
            yield from (watcher.see(Photo(pixels), time_s, camera=name) for name, pixels in pictures.items())

    near, far = stills()["strengthen"], stills()["other side"]
    blocked = arm.over(near.pixels, near.camera, np.array([15, 15]))
    list(film(0, near=near.pixels))
    alone = list(film(5, near=blocked))[-1]
    both = list(film(10, near=blocked, far=far.pixels))
    assert (bool(alone.hidden), both[-1].hidden, any(sight.changed for sight in both)) == (True, set(), False)
    [shifted] = [sight for sight in film(15, near=blocked, far=stills()["shift"].pixels) if sight.changed]
    assert shifted.camera_id == "far"
    watcher.forget("far")
    assert watcher.hidden >= alone.hidden
