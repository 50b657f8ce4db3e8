"""`read_table`: a file as people really save it, to a `Table`."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from gdviz.data.limits import MOST_BYTES, TableError
from gdviz.data.parsing import head_of, parse_table
from gdviz.data.separators import SEPARATORS, find_separator
from gdviz.data.table import Table
from gdviz.data.text import as_utf8
from gdviz.data.workbook import OLD_EXCEL, ZIP, Workbook


def read_table(
    file: str | os.PathLike[str] | BinaryIO,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    encoding: str | None = None,
    day_first: bool | None = None,
    sheet: str | None = None,
) -> Table:
    """Read CSV or similar text, or an .xlsx workbook. None means "work it out".

    Args:
        file: A path, or a file opened in binary mode.
        separator: ",", ";", "\\t", "|", or " " for runs of spaces.
        decimal: "." or ",". Settles columns that have only values like 1,234.
        header: The header's line, counted from 1, or 0 if there is none.
        encoding: A Python codec name, such as "cp1251".
        day_first: Settles columns that have only dates like 01/02/2024.
        sheet: A sheet's name. None takes the first that holds a table.

    Raises:
        TableError: A ValueError whose message names the cause and the remedy.
    """
    if separator not in (None, *SEPARATORS) or decimal not in (None, ".", ","):
        raise TableError(f"separator must be one of {list(SEPARATORS)}, and decimal '.' or ','.")
    raw = _read_bytes(file)
    parse = partial(parse_table, decimal=decimal, header=header, day_first=day_first)
    if not raw.startswith(ZIP):
        text, encoding = as_utf8(raw, encoding)
        separator = separator or find_separator(head_of(text))
        return parse(text, separator, f"{encoding} text separated by {SEPARATORS[separator]}")

    book, problems = Workbook(raw), []
    for name in book.sheets if sheet is None else [sheet]:
        try:
            table = parse(book.text(name), ",", f"sheet “{name}”")
            if sheet is None and len(book.sheets) > 1:
                table.propose()  # A sheet of notes is not the table.
        except TableError as problem:
            problems.append(problem)
        else:
            return replace(table, sheets=book.sheets, sheet=name)
    raise problems[0]


def _read_bytes(file: str | os.PathLike[str] | BinaryIO) -> bytes:
    if isinstance(file, str | os.PathLike):
        with Path(file).open("rb") as opened:
            return _read_bytes(opened)
    raw = file.read(MOST_BYTES + 1)
    if not isinstance(raw, bytes):
        raise TableError('The file is open as text. Give its path, or open it with mode "rb".')
    if len(raw) > MOST_BYTES:
        raise TableError(
            f"The file is over the limit of {MOST_BYTES // 2**20} MB. Save a smaller part."
        )
    if raw.startswith(OLD_EXCEL):
        raise TableError(
            "The file is an old .xls workbook, or has a password. Save it as .xlsx or CSV."
        )
    return raw
