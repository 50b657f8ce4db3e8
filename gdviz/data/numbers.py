"""Reading a column of numbers. The format is decided for the column, never for one cell."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gdviz.data.column import Column, all_characters, tidy_cells, unreadable_rows
from gdviz.data.spelling import CURRENCY, NUMBER

OTHER = {".": ",", ",": "."}


def pattern(decimal: str) -> str:
    """A number with this decimal mark, and perhaps thousands marks."""
    mark, thousands = re.escape(decimal), f"[{OTHER[decimal]} '’]"
    grouped = (
        rf"[1-9]\d{{0,2}}(?:{thousands}\d{{3}})+|[1-9]\d?(?:{thousands}\d\d)+{thousands}\d{{3}}"
    )
    return rf"^[-+]?(?:(?:{grouped}|\d+)(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+]?\d+)?$"


@dataclass(frozen=True)
class Digits:
    """A column with its currency or unit taken off, and what it shows of its decimal mark."""

    original: pa.Array
    bare: pa.Array
    affix: str
    proven: str | None  # The decimal mark, if some cell can be read in one way only.
    doubtful: str | None  # Otherwise a cell such as 1,234, if there is one.


def strip(cells: pa.Array, sample: list[str]) -> Digits | None:
    """None if the column is not mostly numbers."""
    matches = [match for cell in sample if len(cell) <= 50 and (match := NUMBER.fullmatch(cell))]
    affixes = Counter((match[1] or match[2] or "").strip() for match in matches)
    money = [affix for affix in affixes if re.fullmatch(CURRENCY, affix)]
    if len(money) == 1:  # People leave the sign off some amounts, but 5 is not 5k or 5%.
        affixes[money[0]] += affixes.pop("", 0)
    affix, count = affixes.most_common(1)[0] if affixes else ("", 0)
    if 2 * count < len(sample) or not count:
        return None

    bare = tidy_cells(cells)
    if affix:
        if affix not in money:
            bare = pc.if_else(
                pc.or_(pc.match_substring(bare, affix), pc.equal(bare, "0")), bare, ""
            )
        bare = pc.ascii_trim_whitespace(pc.replace_substring(bare, affix, "", max_replacements=1))
    if b"(" in all_characters(bare):  # Accountants write −5 as (5).
        bare = pc.replace_substring_regex(bare, r"^\( ?(.*\d) ?\)$", r"-\1")
    if any(re.search(r"\d-$", cell) for cell in sample):  # Banks write it as 5-.
        bare = pc.replace_substring_regex(bare, r"^(.*\d)-$", r"-\1")
    if affix and any(re.match(r"[-+] |[-+]\D+ ", cell) for cell in sample):
        bare = pc.replace_substring_regex(bare, r"^([-+]) +", r"\1")

    # A few cells usually settle the mark. Only when they do not is every cell asked.
    proven, doubtful = _decimal_mark(bare.take(np.arange(0, len(bare), 1 + len(bare) // 1000)))
    if proven is None and len(bare) >= 1000:
        proven, doubtful = _decimal_mark(bare)
    if doubtful and affix[-1:] in {"$", "£", "¥", "₹"} and affix != "R$":
        proven, doubtful = ".", None
    return Digits(cells, bare, affix, proven, doubtful)


def _decimal_mark(bare: pa.Array) -> tuple[str | None, str | None]:
    characters = all_characters(bare)
    if b"." not in characters and b"," not in characters:
        return None, None
    point, comma = (np.asarray(pc.match_substring_regex(bare, pattern(mark))) for mark in ".,")
    either = bare.filter(point & comma)
    doubtful = either.filter(pc.match_substring_regex(either, "[.,]"))
    only_point, only_comma = (point & ~comma).sum(), (comma & ~point).sum()
    if only_point or only_comma:
        return "." if only_point >= only_comma else ",", None
    return None, doubtful[0].as_py() if len(doubtful) else None


def read_numbers(digits: Digits, decimal: str | None, proven: set[str], separator: str) -> Column:
    """`proven` holds the decimal marks that the file's other columns are known to use."""
    mark = digits.proven or "."
    if digits.doubtful:
        settled = decimal or _settle(digits, proven, separator)
        if settled is None:
            example = digits.doubtful
            question = (
                f"has only values like {example}, which could be {example.replace(',', '.')} or "
                f"{re.sub('[.,]', '', example)}. Choose the decimal mark"
            )
            return Column("number", np.empty(0), question=question)
        mark = settled
    values = _to_floats(digits.bare, mark)
    notes = [
        "decimal commas" if mark == "," else "",
        f"“{OTHER[mark]}” between thousands" if OTHER[mark] in (digits.doubtful or "") else "",
        f"the “{digits.affix}” taken off" if digits.affix else "",
    ]
    unreadable = unreadable_rows(digits.original, values)
    return Column("number", values, unreadable, " and ".join(filter(None, notes)))


def _settle(digits: Digits, proven: set[str], separator: str) -> str | None:
    """The decimal mark of a column whose only marks stand before three digits."""
    mark = "," if "," in (digits.doubtful or "") else "."
    if proven == {mark}:
        return mark
    if mark == "." and "." not in proven and pc.any(pc.ascii_is_decimal(digits.bare)).as_py():
        return None if separator != "," or proven else "."  # As in 987 beside 1.200.
    # Semicolons and euros come from places where a point may stand between thousands.
    if separator == ";" or digits.affix in ("€", "EUR") or ("," in proven and separator != ","):
        return None
    return "." if mark == "." or proven == {"."} else None


def _to_floats(bare: pa.Array, mark: str) -> NDArray[np.float64]:
    if mark == ".":
        with suppress(pa.ArrowInvalid):  # Most columns are clean, and need no pattern.
            return _finite(pc.cast(bare, pa.float64()))
    plain = pc.if_else(pc.match_substring_regex(bare, pattern(mark)), bare, None)
    characters = all_characters(bare)
    for thousands in (OTHER[mark], " ", "'", "’"):
        if thousands.encode() in characters:
            plain = pc.replace_substring(plain, thousands, "")
    if mark == ",":
        plain = pc.replace_substring(plain, ",", ".")
    return _finite(pc.cast(plain, pa.float64()))


def _finite(numbers: pa.Array) -> NDArray[np.float64]:
    values = np.asarray(numbers)
    infinite = np.isinf(values)
    return np.where(infinite, np.nan, values) if infinite.any() else values
