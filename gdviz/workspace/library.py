"""The lessons and data on offer: the built-in ones, and those in the instructor's folder."""

import os
import threading
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from gdviz.data.examples import EXAMPLES
from gdviz.data.limits import TableError
from gdviz.data.reading import read_table
from gdviz.lessons.lesson import BUILT_IN, Lesson, LessonError, read_lesson
from gdviz.workspace.links import read_query, split_query
from gdviz.workspace.prepared import PreparedData, prepare
from gdviz.workspace.settings import DEFAULTS, VALUE_TYPES, Settings
from gdviz.workspace.sources import Source, example_source

DATA_SUFFIXES = {".csv", ".tsv", ".txt", ".dat", ".data", ".xlsx", ".xls"}
CHALLENGE_CONTROLS = ("steps", "batch", "scale", "optimizer", "beta", "schedule", "half_life")


@dataclass
class Library:
    """Links look things up here by name, so a link never becomes a path."""

    files: dict[str, Source] = field(default_factory=dict)
    lessons: dict[str, Lesson] = field(default_factory=dict)
    broken: list[str] = field(default_factory=list)

    def source(self, settings: Settings) -> Source:
        if settings.data in EXAMPLES:
            return example_source(settings)
        if settings.data not in self.files:
            raise TableError(f"There is no data called “{settings.data}” here.")
        return self.files[settings.data]

    def prepare(self, settings: Settings) -> PreparedData:
        return prepare(self.source(settings), settings)

    def add(self, path: Path) -> None:
        if path.suffix.lower() == ".toml":
            lesson = read_lesson(path)
            self._check(lesson)
            self.lessons[path.stem if path.parent == BUILT_IN else path.name] = lesson
        else:
            table = read_table(path)
            x, y = table.propose()
            source = Source(object(), path.name, table, (x,), y, "From your instructor.")
            prepare(source, DEFAULTS)
            self.files[path.name] = source

    def _check(self, lesson: Lesson) -> None:
        texts = [run.settings for run in lesson.runs]
        if challenge := lesson.challenge:
            texts += [challenge.settings, challenge.solution]
            if set(challenge.controls) - set(CHALLENGE_CONTROLS):
                raise LessonError(
                    f"A challenge's controls must be among {', '.join(CHALLENGE_CONTROLS)}."
                )
        for query in map(split_query, texts):
            settings, notices = read_query(query)
            notices += [
                f"There is no setting “{name}”." for name in query.keys() - {*VALUE_TYPES, "v"}
            ]
            if notices := notices or self.prepare(settings).fitted(settings)[1]:
                raise LessonError(notices[0])


_loading = threading.Lock()


def library() -> Library:
    """The folder is read again whenever its files change."""
    folder = os.environ.get("GDVIZ_CONTENT")
    with _loading:
        return _load(folder, _listing(Path(folder)) if folder else ())


def _listing(folder: Path) -> tuple[tuple[Path, float], ...] | None:
    try:
        return tuple(
            (path, path.lstat().st_mtime)
            for path in sorted(folder.iterdir())
            if path.suffix.lower() in {*DATA_SUFFIXES, ".toml"} and path.name[0] not in ".~"
        )
    except OSError:
        return None


@lru_cache(maxsize=1)
def _load(folder: str | None, listing: tuple[tuple[Path, float], ...] | None) -> Library:
    loaded = Library()
    for path in sorted(BUILT_IN.glob("*.toml")):
        loaded.add(path)
    if listing is None:
        loaded.broken.append("The content folder cannot be opened. Check GDVIZ_CONTENT.")
    # Data comes first, since lessons may use it.
    for path, _ in sorted(listing or (), key=lambda entry: entry[0].suffix.lower() == ".toml"):
        try:
            if not path.resolve().is_relative_to(path.parent.resolve()):
                raise TableError("It is a link to something outside the folder.")
            loaded.add(path)
        except ValueError as error:
            loaded.broken.append(f"{path.name} was left out. {error}")
        except OSError as error:
            loaded.broken.append(f"{path.name} was left out. {error.strerror}.")
    return loaded
