"""Bytes in any encoding to UTF-8."""

import re

import chardet
import numpy as np

from gdviz.data.limits import TableError

# Those that are recognized. With more to choose from, Western text is misread.
ENCODINGS = {
    "ascii": "UTF-8",
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Windows (Western)",
    "cp1251": "Windows (Cyrillic)",
    "gb18030": "Windows (Chinese)",
    "cp932": "Windows (Japanese)",
}
SAMPLE_BYTES = 100_000


def as_utf8(raw: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text, with plain line ends, and the name of the encoding that it had."""
    encoding = (
        encoding
        or chardet.detect(_words(raw), include_encodings=ENCODINGS, compat_names=False)["encoding"]
    )
    try:
        text = raw.decode(encoding or "ascii").removeprefix("\ufeff").encode()
    except LookupError:
        raise TableError(
            f"There is no encoding called “{encoding}”. Try utf-8 or cp1252."
        ) from None
    except UnicodeError as error:
        line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise _not_text(encoding, line) from None
    if b"\0" in text:
        raise _not_text(encoding, text.count(b"\n", 0, text.index(b"\0")) + 1)
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text, ENCODINGS.get(encoding or "utf-8", str(encoding))


def _words(raw: bytes) -> bytes:
    """The library knows prose, and digits drown it. So it is shown each word once, in a phrase.

    The phrase tips a lone £ or é towards Western, and one Cyrillic or Chinese word outweighs it.
    """
    start = max(0, int((np.frombuffer(raw or b" ", np.uint8) > 127).argmax()) - 1000)
    sample = raw[start : start + SAMPLE_BYTES]
    words = re.findall(rb"[^\t-?]+", sample)  # No byte of a letter is among these.
    if len(sample) == SAMPLE_BYTES:
        words = words[:-1] or words  # The last may be cut within a letter.
    return b" ".join([*dict.fromkeys(words), b"of the data in the table"])


def _not_text(encoding: str | None, line: int) -> TableError:
    name = ENCODINGS.get(encoding or "", encoding or "a usual kind of")
    return TableError(
        f"The file is binary, or from line {line:,} is not {name} text. "
        "Save it as CSV or .xlsx, or choose its encoding."
    )
