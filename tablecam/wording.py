"""Readings and rulings in words, for the terminal and the window alike."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

from tablecam.grammar import counted
from tablecam.landscape import Pyramid
from tablecam.lengths import figure, length
from tablecam.pieces import POLITICIANS, Colour
from tablecam.reading import Reading
from tablecam.rules.camps import Camps
from tablecam.rules.measuring import Measurement
from tablecam.rules.polls import Poll, PolledVoter
from tablecam.rules.shifting import Shift
from tablecam_calibration.pale import Shape


def table_size(reading: Reading) -> str:
    if reading.table.shape is Shape.ROUND:
        return f"{reading.table.width:.4g} in round"
    return f"{reading.table.width:.4g} x {reading.table.depth:.4g} in"


def things_to_check(reading: Reading) -> Iterator[str]:
    """Everything about a reading that could make a ruling on it wrong."""
    yield from reading.warnings
    if unsure := [f"{piece.id} ({piece.description})" for piece in reading.pieces if not piece.sure]:
        yield f"Not sure of {', '.join(unsure)}."
    if reading.doubts:
        yield f"There may be a piece at {', '.join(f'({d.x:.1f}, {d.y:.1f})' for d in reading.doubts)}."


def voters(reading: Reading) -> str:
    counts = Counter(bead.colour for bead in reading.beads)
    by_colour = ", ".join(f"{counts[colour]} {colour}" for colour in Colour if counts[colour])
    total = counted(len(reading.beads), "voter")
    return f"{total}: {by_colour}" if by_colour else total


def summary(reading: Reading, camps: Camps) -> Iterator[str]:
    yield f"Table {table_size(reading)}, {counted(len(reading.pyramids), 'pyramid')}, {voters(reading)}"
    for colour in POLITICIANS:
        own = [f"{p.id} {p.size.name.lower()} {p.posture}" for p in reading.pyramids if p.colour is colour]
        count = sum(camp.colour is colour for camp in camps.camps)
        if own:
            yield f"  {colour:7}{', '.join(own)}" + (f"; {counted(count, 'camp')}" if count else "")


def measurement(reading: Reading, measured: Measurement) -> Iterator[str]:
    one, other = (f"{id} ({reading.piece(id).description})" for id in measured.between)
    error = f" +/- {measured.error_in:.2f}" if measured.error_in > 0 else ""
    yield f"{one} to {other}: {length(measured.distance)}{error}"
    if measured.close:
        yield f"Too close to call for a poll: {measured.margin_in:.3f} in from a whole inch. Use a ruler."


def poll_title(reading: Reading, poll: Poll) -> str:
    return f"Poll on {poll.pyramid}, a {reading.piece(poll.pyramid).description}"


def opinion(voter: PolledVoter) -> str:
    if voter.opinion:
        return "opinion, counts double" if voter.weight == 2 else "opinion"
    return "no opinion, would count double" if voter.weight == 2 else "no opinion"


def poll_result(poll: Poll) -> str:
    if not poll.voters:
        return "No committed voter is in range, so support is 0."
    weights = Counter(voter.colour for voter in poll.voters if voter.opinion for _ in range(voter.weight))
    shares = ", ".join(f"{colour} {weights[colour]}" for colour in POLITICIANS if weights[colour])
    return f"Votes to declare: {shares}." if weights else "Nobody has an opinion, so support is 0."


def poll_close_calls(poll: Poll) -> Iterator[str]:
    """The close calls that could change this poll, as the dice fell."""
    for voter in poll.voters:
        if voter.opinion_close:
            away = f"{length(voter.distance, places=3)} +/- {voter.error_in:.3f}"
            yield f"Too close to call: voter {voter.id} is {away} away and rolled {voter.die}. Use a ruler."
        if voter.weight_close:
            yield f"Too close to call: voter {voter.id} is on a camp's edge. A thread decides if it counts double."
    for beyond in poll.borderline:
        away = f"{length(beyond.distance, places=3)} +/- {beyond.error_in:.3f}"
        yield f"Too close to call: voter {beyond.between[1]} is {away} away. If under 6, it needs a 6."


def poll(reading: Reading, taken: Poll) -> Iterator[str]:
    yield poll_title(reading, taken)
    if taken.voters:
        yield "  voter       inches  needs  die"
    for voter in taken.voters:
        figures = f"{figure(voter.distance):>6}{voter.needs:6}+{voter.die:5}"
        yield _marked(f"  {voter.id:>4} {voter.colour:7}{figures}  {opinion(voter)}", voter.close)
    yield poll_result(taken)
    yield from poll_close_calls(taken)


def _marked(text: str, close: bool) -> str:
    return f"{text} (close)" if close else text


def _ids(voters: Iterable[tuple[str, bool]]) -> str:
    return ", ".join(_marked(id, close) for id, close in voters)


def camps(found: Camps) -> Iterator[str]:
    if not found.camps:
        yield "No camps."
    for camp in found.camps:
        members = _ids((id, id in camp.close) for id in camp.voters)
        yield f"{camp.colour.title()} camp {'-'.join(camp.cornerstones)}: {members}"
    if not found.swayable:
        yield "No voter can be swayed."
    for colour in POLITICIANS:
        own = [sway for sway in found.swayable if sway.by is colour]
        for strength in sorted({sway.strength for sway in own}, reverse=True):
            within = _ids((sway.voter, sway.close) for sway in own if sway.strength == strength)
            yield f"{colour.title()} can sway at strength {strength}: {within}"
    for call in found.close_calls:
        gap = f"{call.margin_in:.3f} in +/- {call.error_in:.3f}"
        yield f"Too close to call: voter {call.voter} is {gap} from the line {'-'.join(call.line)}. Use a thread."


def shift(reading: Reading, done: Shift) -> Iterator[str]:
    run = done.course
    stop = ""
    if run.struck:
        stop = f" and strikes {run.struck.id}"
    elif run.beyond_pale:
        stop = " and goes beyond the pale"
    yield f"{run.mover.id} shifts {length(run.travelled_in)}{stop}."
    yield from map(str, done.shaves)
    for piece in done.change.pieces:
        where = f"({piece.x:.2f}, {piece.y:.2f})"
        if not isinstance(piece, Pyramid):
            moved_in = math.dist(piece.centre, reading.piece(piece.id).centre)
            yield f"Voter {piece.id} moves {length(moved_in)} to {where}."
        elif piece.lying:
            yield f"{piece.id} lies at {where}, pointing {piece.heading:.0f} degrees from x."
        else:
            yield f"{piece.id} stands at {where}."
