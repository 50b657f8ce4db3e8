"""The lessons and data on offer: the built-in ones, and those in the instructor's folder."""

import os
import sys
import threading
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from gdviz.core.checks import InputError
from gdviz.data.examples import EXAMPLES
from gdviz.data.limits import TableError
from gdviz.lessons.course import FIRST_HOUR, SECOND_HOUR
from gdviz.lessons.lesson import (
    BUILT_IN,
    Demonstration,
    Lesson,
    LessonError,
    read_lesson,
)
from gdviz.workspace.content_folder import Content, Sheets, Version, list_files, read_file
from gdviz.workspace.fitting import fitted
from gdviz.workspace.goals import MEASURES
from gdviz.workspace.grounds import Ground
from gdviz.workspace.links import mind_the_plus, read_query, settings_of, split_query
from gdviz.workspace.prepared import PreparedData, prepare
from gdviz.workspace.settings import DECLARATIONS, Settings
from gdviz.workspace.sources import Source, example_source
from gdviz.workspace.surfaces import prepare_surface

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
    "loss",
    "gradient_noise",
)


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

    def ground(self, settings: Settings, *others: Settings) -> Ground:
        """A surface's map also holds the starts of the others."""
        return prepare_surface(settings, others) if settings.is_surface else self.prepare(settings)

    def scenes_of(self, lesson: Lesson) -> dict[str, list[Demonstration]]:
        """Its runs by what they are shown with. Only those on one landscape can race."""
        groups: dict[str, list[Demonstration]] = {}
        for run in lesson.runs:
            groups.setdefault(run.group, []).append(run)
        scenes = {}
        for title, runs in groups.items():
            if len({self._landscape_of(settings_of(run.settings)) for run in runs}) == 1:
                scenes[title or " and ".join(run.label for run in runs)] = runs
            else:
                scenes |= {run.label: [run] for run in runs}
        return scenes

    def _landscape_of(self, settings: Settings) -> Hashable:
        if settings.is_surface:
            return settings.surface, settings.formula
        return self.prepare(settings).key

    def check(self, lesson: Lesson) -> None:
        """Raises a ValueError unless all its settings can be run."""
        texts = [run.settings for run in lesson.runs]
        if challenge := lesson.challenge:
            texts += [challenge.settings, challenge.solution]
            if set(challenge.controls) - set(CHALLENGE_CONTROLS):
                raise LessonError(
                    f"A challenge's controls must be among {', '.join(CHALLENGE_CONTROLS)}."
                )
            if challenge.goal.measure not in MEASURES:
                raise LessonError(f"A goal's measure must be one of {', '.join(MEASURES)}.")
            if challenge.by_hand and read_query(split_query(challenge.settings))[0].is_surface:
                raise LessonError("Only a fit to data can be made by hand.")
        for query in map(split_query, texts):
            settings, notices = read_query(query)
            unknown = query.keys() - {*DECLARATIONS, "v"}
            notices += [f"There is no setting “{name}”." for name in unknown]
            try:
                misfits = {} if notices else fitted(self.ground(settings), settings)[1]
            except InputError as error:
                raise LessonError(mind_the_plus(str(error), settings)) from None
            notices += [misfits[name] for name in ("start", "axes", "steps") if name in misfits]
            if notices:
                raise LessonError(notices[0])


class _Folder:
    """Reads again only the files that have changed."""

    def __init__(self, path: Path, place: str) -> None:
        """`place` is where its lessons go among the built-in ones: last, first or alone."""
        self._path, self._place, self._reading = path, place, threading.Lock()
        self._contents: dict[Version, Content] = {}
        self._versions = list_files(path)
        self.as_read = self._read(self._versions)

    def library(self) -> Library:
        versions = list_files(self._path)
        # While one visitor's request reads the changes, the others carry on with what there was.
        if versions != self._versions and self._reading.acquire(blocking=False):
            try:
                before, self.as_read, self._versions = self.as_read, self._read(versions), versions
                tell_instructor(
                    fault for fault in self.as_read.broken if fault not in before.broken
                )
            finally:
                self._reading.release()
        return self.as_read

    def _read(self, versions: list[Version] | None) -> Library:
        self._contents = {
            version: self._contents.get(version) or read_file(version[0])
            for version in versions or []
        }
        named = {path.name: content for (path, _, _), content in self._contents.items()}
        library = Library({name: each for name, each in named.items() if isinstance(each, dict)})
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
        theirs, built_in = library.lessons, _built_in().lessons
        orders = {"first": theirs | built_in, "alone": theirs or built_in}
        library.lessons = orders.get(self._place, built_in | theirs)
        return library


def tell_instructor(faults: Iterable[str]) -> None:
    """In the terminal, since learners can do nothing about them."""
    for fault in faults:
        print(fault, file=sys.stderr)  # Unlike stdout, it escapes what the console cannot show.


@cache
def _built_in() -> Library:
    names = (*FIRST_HOUR, *SECOND_HOUR)
    return Library(lessons={name: read_lesson(BUILT_IN / f"{name}.toml") for name in names})


_folder = cache(_Folder)


def read_folder(path: Path) -> Library:
    return _Folder(path, "last").as_read


def library() -> Library:
    folder, place = os.environ.get("GDVIZ_CONTENT"), os.environ.get("GDVIZ_LESSONS", "last")
    return _folder(Path(folder), place).library() if folder else _built_in()
