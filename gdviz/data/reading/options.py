"""What the caller has said about how to read a table."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from gdviz.data.limits import TableError

TYPES = {
    "number": "Numbers",
    "date": "Dates",
    "time": "Times, where 1:30 is 90 minutes",
    "minutes": "Times, where 1:30 is 90 seconds",
    "category": "Categories",
    "text": "Text, not to be used",
}


@dataclass(frozen=True)
class Options:
    decimal: str | None = None
    header: int | None = None
    day_first: bool | None = None
    transpose: bool = False
    types: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise TableError("decimal must be '.' or ','.")
        for name, wanted in self.types.items():
            if wanted not in TYPES:
                raise TableError(f"“{name}” cannot be {wanted!r}. Use one of: {', '.join(TYPES)}.")
