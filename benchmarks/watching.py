"""`python -m benchmarks.watching`: how well the watcher follows films, and what an hour of video costs."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from math import dist
from pathlib import Path
from zlib import crc32

import click
import numpy as np
import psutil
from cv2.typing import MatLike

from tablecam.landscape import Either, Landscape
from tablecam.vision.photo import Photo
from tablecam.vision.scanning import scan
from tablecam.watching.matching import partners, same_name
from tablecam.watching.sight import Sight
from tablecam.watching.sources import frames
from tablecam.watching.watcher import Watcher
from tablecam_calibration.camera import Camera
from tablecam_calibration.table_size import TableSize
from training.render.filming import Arm, Filming, Still, load_stills
from training.render.seating import Seating
from training.render.troubles import TROUBLES, Trouble

NO_NEWS = ("knock", "mug", "mug gone", "light", "other side", "nothing")
_LONGEST_SEARCH_S = 5


@click.group(help=__doc__)
def main() -> None:
    pass


def _watcher(still: Still) -> Watcher:
    return Watcher(TableSize.of(still.landscape.table))


def _shown(watcher: Watcher, filmed: Iterable[tuple[MatLike, float]]) -> list[Sight]:
    return [watcher.see(Photo(np.asarray(pixels, np.uint8)), time_s) for pixels, time_s in filmed]


def _spoiled(filmed: Iterable[tuple[MatLike, float]], spoil: Trouble) -> Iterator[tuple[MatLike, float]]:
    return ((spoil(pixels, time_s), time_s) for pixels, time_s in filmed)


def _in_true_axes(reading: Landscape, seen_by: Camera, true: Camera) -> list[Either]:
    """The pieces, turned by the right angles that take one camera's axes to the other's."""
    turn = (true.camera_from_table.T @ seen_by.camera_from_table)[:2, :2].round()
    middle = np.array([reading.table.width, reading.table.depth]) / 2
    places = [middle + turn @ (piece.centre - middle) for piece in reading.pieces]
    return [piece.but(x=x, y=y) for piece, (x, y) in zip(reading.pieces, places, strict=True)]


def _wrong(seen: list[Either], truth: Landscape) -> set[str]:
    pairs = partners(truth.pieces, seen, 0.2, same_name)
    missed = {f"missed {piece.id}" for index, piece in enumerate(truth.pieces) if index not in pairs}
    return missed | {f"invented {piece.id}" for index, piece in enumerate(seen) if index not in pairs.values()}


def _faults(stills: list[Still], seed: int, seated: bool, trouble: Trouble | None) -> Iterator[tuple[str, list[str]]]:
    """Each event, with what the watcher got wrong about it."""
    rng, watcher, start = np.random.default_rng(seed), _watcher(stills[0]), stills[0]
    filming = Filming(seed, rng.uniform(1, 7), rng.uniform(0, 0.12), 0.15 * rng.random())
    seating = Seating(start.landscape.table.pale, seed)

    def shown(filmed: Iterable[tuple[MatLike, float]]) -> list[Sight]:
        for spoil in filter(None, [seating.over if seated else None, trouble]):
            filmed = _spoiled(filmed, spoil)
        return _shown(watcher, filmed)

    seating.shift(start.camera)
    each_second = (shown(filming.hold(start.pixels, 1))[-1].camera for _ in range(_LONGEST_SEARCH_S))
    if not (first := next(filter(None, each_second), None)):
        yield start.event, ["no table"]
        return
    wrong: set[str] = set()
    for before, after in pairwise([*stills[:4], replace(stills[3], event="nothing", spot=stills[4].spot), *stills[4:]]):
        changed = [piece.centre for piece in set(before.landscape.pieces) ^ set(after.landscape.pieces)]
        seating.shift(before.camera, changed)
        early = shown(filming.hold(before.pixels, 4)) if seated else []
        visit = filming.visit(before, after, Arm.any(rng, after), rng.choice([0, 2])) if after.spot else ()
        during = shown(visit)
        if not after.spot:
            seating.shift(after.camera)
        later = shown(filming.hold(after.pixels, 1.6))
        assert watcher.reading
        was, wrong = wrong, _wrong(_in_true_axes(watcher.reading, first, start.camera), after.landscape)
        due, reports = after.event not in NO_NEWS, sum(sight.changed for sight in early + during + later)
        verdicts = {
            "not reported": due and not any(sight.changed for sight in during + later[:10]),
            # A report that only puts right an earlier misreading is not false.
            "false report": reports > due and not wrong < was,
            "still hidden": not seated and after.event not in ("mug", "sway by a mug") and bool(watcher.hidden),
            "newly misread": after.event != "pour" and bool(wrong - was),
        }
        yield after.event, [fault for fault, found in verdicts.items() if found]


@main.command()
@click.argument("videos", nargs=-1, required=True, type=Path)
@click.option("--take", default=0, help="Another take has other arms, noise and exposure.")
@click.option("--seated", is_flag=True, help="Four players sit round the table, and shift before each move.")
@click.option("--trouble", type=click.Choice([*TROUBLES]), help="What goes wrong with the picture all the while.")
def films(videos: tuple[Path, ...], take: int, seated: bool, trouble: str | None) -> None:
    """Film the stills that `training.render.visits` made, and count the faults at each kind of event."""
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for video in videos:
        seed = crc32(f"{video.name} {take}".encode())
        for event, faults in _faults(load_stills(video), seed, seated, TROUBLES[trouble] if trouble else None):
            tallies[event].update(["filmed", *(faults or ["faultless"])])
            if faults:
                click.echo(f"{video.name}, {event}: {', '.join(faults)}", err=True)
    for event, tally in [*tallies.items(), ("all", sum(tallies.values(), Counter[str]()))]:
        click.echo(f"{event:15}{dict(tally)}")


@main.command()
@click.argument("videos", nargs=-1, required=True, type=Path)
@click.option("--noise", default=12.0, help="In grey levels.")
def exactness(videos: tuple[Path, ...], noise: float) -> None:
    """Compare watching a noisy view with scanning one frame of it."""
    misses: dict[str, list[float]] = defaultdict(list)
    faults = Counter[str]()
    for video in videos:
        still, filming = load_stills(video)[5], Filming(noise=noise)
        sight = _shown(_watcher(still), filming.hold(still.pixels, 1))[-1]
        assert sight.photo
        if sight.reading and sight.camera:
            one = scan(sight.photo, TableSize.of(sight.reading.table))
            for way, reading, camera in (
                ("one frame", one.reading, one.camera),
                ("watched", sight.reading, sight.camera),
            ):
                seen = _in_true_axes(reading, camera, still.camera)
                faults[way] += len(_wrong(seen, still.landscape))
                true = still.landscape.pieces
                misses[way] += [dist(true[a].centre, seen[b].centre) for a, b in partners(true, seen).items()]
    for way, gaps in misses.items():
        click.echo(f"{way:10}{faults[way]:4} faults, places {np.mean(gaps):.4f} in out on average")


@main.command()
@click.argument("video")
@click.option("--table", type=TableSize.parse)
@click.option("--minutes", default=60, help="Of the video's own time.")
def memory(video: str, table: TableSize | None, minutes: int) -> None:
    """Watch a video over and over, as fast as it decodes, teaching and focusing as the app does."""
    watcher, process, offset_s, reports, told = Watcher(table), psutil.Process(), 0.0, 0, 0
    started_s, most_mb = time.process_time(), 0.0
    while offset_s < 60 * minutes:
        for photo, time_s in frames(video):
            sight = watcher.see(photo, offset_s + time_s)
            if sight.changed and sight.reading:
                reports += 1
                watcher.teach(sight.reading)
                watcher.focus([piece.centre for piece in sight.reading.pyramids[: reports % 8 == 0]])
            most_mb = max(most_mb, process.memory_info().rss / 1e6)
        offset_s = sight.time_s + 0.1
        if offset_s >= 600 * told:
            used_s = time.process_time() - started_s
            click.echo(f"{offset_s / 60:3.0f} min: at most {most_mb:.0f} MB, {reports} reports, {used_s:.0f}s")
            told, most_mb = told + 1, 0


if __name__ == "__main__":
    main()
