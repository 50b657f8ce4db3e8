"""Where data comes from: the examples, the instructor's folder, and a visitor's own."""

import os
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from gdviz.data.examples import EXAMPLES
from gdviz.data.table import Table
from gdviz.workspace.cache import Cache
from gdviz.workspace.settings import Settings

PRIVATE = ("upload", "edited")  # Values of the `data` setting that a link cannot carry.


@dataclass(frozen=True, eq=False)
class Source:
    key: Hashable  # Unguessable for a visitor's own data, since caches are shared.
    title: str
    table: Table
    x: tuple[str, ...]  # The columns used until others are chosen.
    y: str
    teaches: str = ""
    presets: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Upload:
    """A visitor's file. The bytes are kept so that it can be read again with other options."""

    title: str
    raw: bytes
    options: Mapping[str, Any]
    table: Table | None = None
    source: Source | None = None  # None until the table gives a usable x and y.
    problem: str = ""

    @property
    def asks(self) -> bool:
        """Whether an answer from the visitor could make it usable."""
        columns = self.table.columns.values() if self.table else ()
        return any(column.question and column.kind != "text" for column in columns)

    @property
    def nbytes(self) -> int:
        return 10_000 + len(self.raw) + (self.table.nbytes if self.table else 0)


UPLOADS: Cache[Upload] = Cache(int(os.environ.get("GDVIZ_UPLOAD_MB", 400)), lambda u: u.nbytes)
_examples: Cache[Source] = Cache(16, lambda source: 10_000 + source.table.nbytes)


def example_source(settings: Settings) -> Source:
    example = EXAMPLES[settings.data]
    recipe = (settings.rows, settings.slope, settings.intercept, settings.noise)
    recipe = recipe if settings.data == "generated" else ()  # type: ignore[assignment]
    key = (settings.data, *recipe)

    def make() -> Source:
        table = Table.from_frame(example.frame(*recipe))
        return Source(
            key, example.title, table, example.x, example.y, example.teaches, example.presets
        )

    return _examples.get_or_make(key, make)
