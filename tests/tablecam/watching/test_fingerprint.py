import numpy as np
import pytest

from tablecam.errors import TablecamError
from tablecam.landscape import Change
from tablecam.vision.photo import Photo
from tablecam.vision.scanning import scan
from tablecam.watching import searching
from tablecam.watching.matching import pair_up, same_name
from tablecam.watching.sight import View
from tablecam.watching.watcher import UNMATCHED, Watcher
from tests.films.visits import TABLE, photo, stills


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
    places = [{piece.id: piece.centre for piece in sight.reading.pieces} for sight in (first, same, shifted, removed)]
    assert places[0] == places[1]
    assert [shifted.reading.piece(id).lying for id in places[1] if places[1][id] != places[2][id]] == [True]
    assert len(places[2].items() - places[3].items()) == 1


def test_a_mug_in_a_photo_hides_what_is_under_it():
    watcher = Watcher(TABLE)
    first, covered = (watcher.see_photo(photo(event)) for event in ("nudge", "mug"))
    assert covered.hidden
    assert (covered.changed, len(covered.reading.pieces)) == (False, len(first.reading.pieces))


@pytest.mark.parametrize("quarters", range(4))
def test_a_resumed_game_takes_its_records_axes(quarters):
    record = turned(stills()["spin"].landscape, quarters)
    reading = Watcher(None, known=record).see_photo(photo("spin")).reading
    pairs, missed, _ = pair_up(record.pieces, reading.pieces, 1 / 8, same_name)
    assert missed == []
    [(recorded, seen)] = [pair for pair in pairs if getattr(pair[0], "lying", False)]
    assert (seen.heading - recorded.heading + 180) % 360 == pytest.approx(180, abs=10)


def test_a_record_is_matched_though_a_third_of_its_voters_have_moved():
    record = turned(stills()["pour"].landscape, 2)
    moved = record.after(
        Change.of(*(bead.but(x=bead.x + 0.9, y=bead.y - n / 9) for n, bead in enumerate(record.beads[:14])))
    )
    reading = Watcher(TABLE, known=moved).see_photo(photo("pour")).reading
    assert pair_up(record.beads, reading.beads, 1 / 8)[1] == []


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
    assert pair_up(first.beads, watcher.see_photo(photo("other side")).reading.beads, 1 / 8)[1] == []


def test_given_corners_go_on_serving_where_no_edge_can_be_found(monkeypatch):
    corners = Watcher(TABLE).see_photo(photo("pour")).reading.table.corners

    def blind_to_edges(picture, table, given):
        if given is None:
            raise TablecamError("no table found")
        return scan(picture, table, given)

    monkeypatch.setattr(searching, "scan", blind_to_edges)
    watcher = Watcher(TABLE, corners)
    views = [watcher.see_photo(photo(event)).view for event in ("pour", "stance", "other side")]
    assert views == [View.CLEAR, View.CLEAR, View.NO_TABLE]


def test_a_table_that_is_not_the_records_draws_a_warning():
    record = stills()["pour"].landscape
    mirrored = record.after(Change.of(*(piece.but(x=30 - piece.x) for piece in record.pieces)))
    sight = Watcher(TABLE, known=mirrored).see_photo(photo("pour"))
    assert (sight.view, sight.message) == (View.CLEAR, UNMATCHED)
