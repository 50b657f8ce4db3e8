"""Bytes in any encoding to UTF-8."""

from charset_normalizer import from_bytes

from gdviz.data.limits import TableError

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows (Western)"}


def as_utf8(raw: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text, with plain line ends, and the name of the encoding that it had."""
    # Numbers and symbols look like garble to the library, so it is shown one byte of prose.
    match = from_bytes(
        raw,
        cp_isolation=[encoding] if encoding else list(ENCODINGS),
        steps=1,
        chunk_size=1,
        threshold=100,
        preemptive_behaviour=False,
    ).best()
    unchanged = match is None or (match.encoding == "utf_8" and not match.bom)
    text = raw if unchanged else str(match).encode()
    if match is None or b"\0" in text:
        raise TableError(
            f"The file is binary, or not {encoding or 'UTF-8, UTF-16 or Western'} text. "
            "Save it as CSV or .xlsx, or choose its encoding."
        )
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text, ENCODINGS.get(match.encoding, match.encoding)
