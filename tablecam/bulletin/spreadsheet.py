"""Tables as a CSV file that a spreadsheet opens without taking a name for a formula, a number or a date."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

Cell = str | int

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NOT_READ_AS_TEXT = re.compile(rf"[=+\-@#']|[\s.,($£€¥%]*[\d+\-]|(true|false)$|{_MONTH}\W*\d", re.IGNORECASE)
# Without it, Excel reads the file in the computer's old code page.
_BYTE_ORDER_MARK = "\ufeff"


@dataclass(frozen=True)
class Table:
    """`note` says how the counts are made."""

    title: str
    headings: tuple[str, ...]
    rows: list[tuple[Cell, ...]]
    note: str = ""


def _guarded(cell: Cell) -> Cell:
    risky = isinstance(cell, str) and _NOT_READ_AS_TEXT.match(unicodedata.normalize("NFKC", cell))
    return f"'{cell}" if risky else cell


def as_csv(tables: Iterable[Table]) -> str:
    """Each table under its title, with a blank row after it. Write it as UTF-8, leaving its line ends alone."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for table in tables:
        writer.writerows(map(_guarded, row) for row in [(table.title,), table.headings, *table.rows, ()])
    return _BYTE_ORDER_MARK + text.getvalue()
