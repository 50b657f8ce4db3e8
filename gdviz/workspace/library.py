"""The lessons and data on offer: the built-in ones, and those in the instructor's folder."""

import os
import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from gdviz.data.dataset import ROW_NUMBER
from gdviz.data.examples import EXAMPLES
from gdviz.data.limits import TableError
from gdviz.data.reading.files import read_table, read_visible_sheets
from gdviz.data.table import Table
from gdviz.lessons.lesson import BUILT_IN, FIRST_SHEET, Lesson, LessonError, read_lesson
from gdviz.workspace.fitting import fitted
from gdviz.workspace.links import read_query, split_query
from gdviz.workspace.prepared import PreparedData, prepare
from gdviz.workspace.settings import DECLARATIONS, DEFAULTS, Settings
from gdviz.workspace.sources import Source, example_source

DATA_SUFFIXES = {".csv", ".tsv", ".txt", ".dat", ".data", ".xlsx", ".xls", ".ods", ".arff"}
NOT_MATERIAL = (".", "~", "readme", "license")  # How such files' names begin.
CHALLENGE_CONTROLS = (
    "steps",
    "batch",
    "scale",
    "optimizer",
    "beta",
    "schedule",
    "half_life",
    "degree",
    "delta",
    "l2",
    "l1",
    "patience",
)

Sheets = dict[str, Source]  # A file's tables, by the value of the `sheet` setting.
Version = tuple[Path, int, int]  # A file, when it was last changed, and its size.


@dataclass
class Library:
    """Links look things up here by name, so a link never becomes a path."""

    sheets: dict[str, Sheets] = field(default_factory=dict)
    lessons: dict[str, Lesson] = field(default_factory=dict)
    broken: list[str] = field(default_factory=list)

    @property
    def files(self) -> dict[str, Source]:
        """Each as it opens."""
        return {name: sheets[""] for name, sheets in self.sheets.items()}

    def source(self, settings: Settings) -> Source:
        if settings.data in EXAMPLES:
            return example_source(settings)
        if settings.data not in self.sheets:
            raise TableError(f"There is no data called “{settings.data}” here.")
        sheets = self.sheets[settings.data]
        if settings.sheet not in sheets:
            raise TableError(f"{settings.data} has no sheet “{settings.sheet}” with a table.")
        return sheets[settings.sheet]

    def prepare(self, settings: Settings) -> PreparedData:
        return prepare(self.source(settings), settings)

    def check(self, lesson: Lesson) -> None:
        """Raises a ValueError unless all its settings can be run."""
        texts = [run.settings for run in lesson.runs]
        if challenge := lesson.challenge:
            texts += [challenge.settings, challenge.solution]
            if set(challenge.controls) - set(CHALLENGE_CONTROLS):
                raise LessonError(
                    f"A challenge's controls must be among {', '.join(CHALLENGE_CONTROLS)}."
                )
        for query in map(split_query, texts):
            settings, notices = read_query(query)
            unknown = query.keys() - {*DECLARATIONS, "v"}
            notices += [f"There is no setting “{name}”." for name in unknown]
            misfits = {} if notices else fitted(self.prepare(settings), settings)[1]
            notices += [misfits[name] for name in ("start", "axes", "steps") if name in misfits]
            if notices:
                raise LessonError(notices[0])


class _Folder:
    """Reads again only the files that have changed."""

    def __init__(self, path: Path) -> None:
        self._path, self._reading = path, threading.Lock()
        self._contents: dict[Version, Sheets | Lesson | str] = {}  # A string says what is wrong.
        self._versions = self._list()
        self._library = self._read(self._versions)

    def library(self) -> Library:
        versions = self._list()
        # While one visitor's request reads the changes, the others carry on with what there was.
        if versions != self._versions and self._reading.acquire(blocking=False):
            try:
                self._library, self._versions = self._read(versions), versions
            finally:
                self._reading.release()
        return self._library

    def _list(self) -> list[Version] | None:
        try:
            paths = sorted(self._path.iterdir())
        except OSError:
            return None
        versions = []
        for path in paths:
            if not path.name.lower().startswith(NOT_MATERIAL) and not path.is_dir():
                try:
                    status = path.lstat()
                except FileNotFoundError:  # An editor is replacing it.
                    continue
                versions.append((path, status.st_mtime_ns, status.st_size))
        return versions

    def _read(self, versions: list[Version] | None) -> Library:
        self._contents = {
            version: self._contents.get(version) or _read_file(version[0])
            for version in versions or []
        }
        named = {path.name: content for (path, _, _), content in self._contents.items()}
        files = {name: content for name, content in named.items() if isinstance(content, dict)}
        library = Library(files, dict(_built_in().lessons))
        if versions is None:
            library.broken.append("The content folder cannot be opened. Check GDVIZ_CONTENT.")
        for name, content in named.items():
            if isinstance(content, Lesson):
                try:
                    library.check(content)
                    library.lessons[name] = content
                except ValueError as error:
                    content = str(error)
            if isinstance(content, str):
                library.broken.append(f"{name} was left out. {content}")
        return library


def _read_file(path: Path) -> Sheets | Lesson | str:
    try:
        if not path.resolve().is_relative_to(path.parent.resolve()):
            return "It is a link to something outside the folder."
        if path.suffix.lower() == ".toml":
            return read_lesson(path)
        if path.suffix.lower() not in DATA_SUFFIXES:
            return f"Only these are read: {', '.join(sorted(DATA_SUFFIXES))} and .toml."
        return _read_data(path)
    except ValueError as error:
        return str(error)
    except OSError as error:
        return f"{error.strerror}."


def _read_data(path: Path) -> Sheets:
    def as_source(table: Table) -> Source:
        x, y = table.propose()
        for name in (x, y):
            if name in table.columns and (question := table.columns[name].question):
                unclear = question.text.rpartition(". ")[0]
                raise TableError(f"“{name}” {unclear}. Save it in a form that leaves no doubt.")
        source = Source(path.name, table, (x,), y, "From your instructor.")
        prepare(source, DEFAULTS)
        return source

    table, sheets = read_table(path), {}
    for each in read_visible_sheets(path) if table.sheets else ():
        with suppress(ValueError):
            sheets[str(each.sheet)] = as_source(each)
    if table.sheets and not sheets:
        as_source(table)  # This raises the cause, unless the only table is on a hidden sheet.
        raise TableError("None of its visible sheets holds a table.")
    if not sheets:
        source = as_source(table)
        return {"": source, FIRST_SHEET: source}
    # Learners are offered only the sheets that they can open.
    sheets = {
        name: replace(source, table=replace(source.table, sheets=tuple(sheets)))
        for name, source in sheets.items()
    }
    opening = sheets.get(str(table.sheet), next(iter(sheets.values())))
    with_two_columns = (source for source in sheets.values() if source.x != (ROW_NUMBER,))
    return sheets | {"": opening, FIRST_SHEET: next(with_two_columns, opening)}


@cache
def _built_in() -> Library:
    return Library(
        lessons={path.stem: read_lesson(path) for path in sorted(BUILT_IN.glob("*.toml"))}
    )


_folder = cache(_Folder)


def library() -> Library:
    folder = os.environ.get("GDVIZ_CONTENT")
    return _folder(Path(folder)).library() if folder else _built_in()
