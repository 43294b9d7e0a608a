"""The commands that publish stored games, and that add press and deals to them."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

import tablecam
from tablecam.errors import TablecamError
from tablecam_app import options
from tablecam_app.outputs import write_text

if TYPE_CHECKING:
    from tablecam.bulletin.standings import Table
    from tablecam.pieces import Colour
    from tablecam.referee.referee import Referee

_in_game = click.option("--game", metavar="GAME", help="The game's number or id. Default: the latest.")
_in_turn = click.option("--turn", type=int, help="The turn that it belongs to. Default: the last.")


@click.command()
@options.game
@click.option("-o", "--output", type=click.Path(path_type=Path), help="The page to write. Default: standard output.")
def bulletin(game: str | None, output: Path | None) -> None:
    """Write a game, by default the latest, as one HTML page."""
    from tablecam.bulletin import page

    store = tablecam.Store()
    write_text(page.bulletin(store, game), output, store.path)


def _printed(table: Table) -> str:
    """The name comes last, so that wide letters and emoji cannot push the numbers out of line."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(table.headings, *table.rows, strict=True)]
    lines = (
        "  ".join([*(f"{cell:>{width}}" for cell, width in zip(counts, widths[1:], strict=True)), str(name)])
        for name, *counts in (table.headings, *table.rows)
    )
    return "\n".join([f"{table.title}. {table.note}", *lines])


@click.command()
@options.as_json
@click.option("--csv", "file", type=click.Path(path_type=Path), metavar="FILE", help="Write them for a spreadsheet.")
def standings(as_json: bool, file: Path | None) -> None:
    """Sum up all stored games: wins, deals, and who voted with whom."""
    from tablecam.bulletin import standings

    if as_json and str(file) == "-":
        raise click.UsageError("--json and --csv cannot both go to standard output")
    store = tablecam.Store()
    tables = standings.standings(store)
    if file:
        write_text(standings.as_csv(tables), file, store.path)
    if as_json:
        click.echo("\n".join(json.dumps(vars(table)) for table in tables))
    elif not file:
        text = "\n\n".join(_printed(table) for table in tables if table.rows)
        click.echo(text or f"No games are stored in {store.path}, apart from any practice.")


def _colour(referee: Referee, player: str) -> Colour:
    """A colour goes before a name, so that every seat can be reached whatever the players are called."""
    from tablecam.bulletin.tally import folded

    seats = referee.game.seats
    known = {folded(seat.name): seat.colour for seat in seats} | {seat.colour.value: seat.colour for seat in seats}
    if (wanted := folded(player.strip())) not in known:
        playing = ", ".join(f"{seat.name} ({seat.colour})" for seat in seats)
        raise TablecamError(f"{player} is not in game {referee.number}, whose players are {playing}")
    return known[wanted]


@click.command()
@click.argument("player")
@click.argument("text")
@_in_game
@_in_turn
def press(player: str, text: str, game: str | None, turn: int | None) -> None:
    """Add a line of press from a player, given by name or colour."""
    referee = tablecam.Referee.resume(tablecam.Store(), game)
    referee.press(_colour(referee, player), text, turn)
    click.echo(f"Added to turn {turn or referee.game.turn} of game {referee.number}.")


@click.command()
@click.argument("players", nargs=-1, required=True)
@click.argument("text")
@_in_game
@_in_turn
def deal(players: tuple[str, ...], text: str, game: str | None, turn: int | None) -> None:
    """Note a deal between players, given by name or colour. It binds nobody."""
    referee = tablecam.Referee.resume(tablecam.Store(), game)
    entry = referee.note_deal([_colour(referee, player) for player in players], text, turn)
    click.echo(f"Noted as deal {_numbers(referee).index(entry.number) + 1} of game {referee.number}.")


def _numbers(referee: Referee) -> list[int]:
    """The entry of each deal. On the command line a game's deals count from 1."""
    from tablecam.bulletin.deals import deals

    return [each.number for each in deals(referee.history.entries)]


@click.command("deals")
@options.game
def list_deals(game: str | None) -> None:
    """List the deals of a game, by default the latest."""
    from tablecam.bulletin.chronicle import chronicle
    from tablecam.bulletin.deals import deals, parties
    from tablecam.grammar import listed

    referee = tablecam.Referee.resume(tablecam.Store(), game)
    history, lines = referee.history, []
    turns = chronicle(history)
    for number, each in enumerate(deals(history.entries), 1):
        names = listed(seat.name for seat in parties(each, history, turns))
        lines.append(f"{number:4}  {each.mark:6}  Turn {each.turn}, {names}: {each.text}")
    click.echo("\n".join(lines) or f"Game {referee.number} has no deals.")


@click.command()
@click.argument("number", metavar="DEAL", type=int)
@click.argument("mark", type=click.Choice(["kept", "broken"], case_sensitive=False))
@_in_game
def mark(number: int, mark: str, game: str | None) -> None:
    """Mark a deal as kept or broken. The last mark stands."""
    referee = tablecam.Referee.resume(tablecam.Store(), game)
    if not 1 <= number <= len(entries := _numbers(referee)):
        raise TablecamError(f"game {referee.number} has no deal {number}; `tablecam deals {referee.number}` lists them")
    referee.mark_deal(entries[number - 1], mark == "kept")
    click.echo(f"Deal {number} of game {referee.number} is marked {mark}.")
