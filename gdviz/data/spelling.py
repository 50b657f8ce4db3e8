"""What a cell looks like: missing, a value (a number or a date), or text.

These loose tests find the shape of a table. `numbers` and `dates` do the strict reading.
"""

import re
import unicodedata

MISSING = frozenset(
    {"", ".", "..", "...", "-", "--", "---", "?", "??", "*", "**", "***", "****", "*****", ":"}
    | {"na", "n/a", "n.a.", "n.a", "<na>", "nan", "-nan", "nat", "null", "none", "nil", "\\n"}
    | {"missing", "unknown", "n.d.", "nd", "k.a.", "inf", "-inf", "+inf", "infinity", "-infinity"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#nv"}
)
DASHES = "−‒–—‐"
CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪฿]|(?:USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|Rs\.?|kr\.?) )"
UNIT = r"[%‰°€£$¥₹₩₽₺A-Za-zµμΩ][^\s\d,;|()]{0,9}[23]?"
# Groups: the currency before the digits, and the unit after them.
NUMBER = re.compile(
    rf"\(?[-+]? ?({CURRENCY})? ?[-+]?(?:\d{{1,3}}(?:[ '’]\d{{3}})+)?(?:[.,]?\d)*\.?"
    rf"(?<=[\d.])(?:[eE][-+]?\d+)? ?({UNIT})?[-)]?"
)
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? "
TIME = r"(?:,? |T)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?: ?(?:Z|UTC|[-+]\d\d:?\d\d))?"
DATE = re.compile(
    rf"(?:{WEEKDAY})?"
    r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d{4}[-/M]\d\d?|\d\d?/\d{4}|\d{4}[- ]?Q[1-4]|Q[1-4][- ]\d{4}"
    rf"|(?:\d{{1,4}}\.?[-/ ]?)?{MONTH},?[-/ ]?\d{{1,4}}(?:,?[-/ ]\d{{2,4}})?)(?:{TIME})?",
    re.IGNORECASE,
)
_PLAIN_DASH = str.maketrans(dict.fromkeys(DASHES, "-"))


def tidy(cell: str) -> str:
    """With plain digits, spaces and dashes. Superscripts stay, since 10³ is not 103."""
    if not cell.isascii():
        cell = "".join(
            letter
            if unicodedata.category(letter) == "No"
            else unicodedata.normalize("NFKC", letter)
            for letter in cell[:200]
        ).translate(_PLAIN_DASH)
    return cell.strip()


def is_missing(cell: str) -> bool:
    return tidy(cell).lower() in MISSING


def is_value(cell: str) -> bool:
    cell = tidy(cell)
    if len(cell) > 50 or not any(map(str.isdigit, cell)):
        return False
    return bool(NUMBER.fullmatch(cell) or DATE.fullmatch(cell))


def is_text(cell: str) -> bool:
    return not is_value(cell) and not is_missing(cell)
