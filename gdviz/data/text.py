"""Bytes to text."""

from charset_normalizer import from_bytes

from gdviz.data.limits import TableError

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows (Western)"}


def decode(raw: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, with plain line ends, and the name of its encoding."""
    # Numbers and symbols look like garble to the library, so it is shown one byte of prose.
    match = from_bytes(
        raw,
        cp_isolation=[encoding] if encoding else list(ENCODINGS),
        steps=1,
        chunk_size=1,
        threshold=100,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise TableError(
            f"The file is binary, or not {encoding or 'UTF-8, UTF-16 or Western'} text. "
            "Save it as CSV or .xlsx, or choose its encoding."
        )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text, ENCODINGS.get(match.encoding, match.encoding)
