"""A visitor's state: one value, which only actions change. Everything on screen shows it."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from gdviz.data.limits import TableError
from gdviz.figures.kept_runs import KeptRun
from gdviz.workspace.grounds import Ground
from gdviz.workspace.library import library
from gdviz.workspace.own_data import is_own
from gdviz.workspace.prepared import PreparedData, prepare
from gdviz.workspace.progress import Progress
from gdviz.workspace.saved_work import SavedWork
from gdviz.workspace.settings import DEFAULTS, FIRST_SURFACE, Settings
from gdviz.workspace.sources import Source
from gdviz.workspace.surfaces import prepare_surface


@dataclass(frozen=True)
class Playback:
    replays: int = 0  # Counts the changes that should play from the start.
    previews_after: int | None = None  # A drag has begun, of the rate after so many steps.
    paused_at: int | None = None
    typed_step: int | None = None
    awaits_outcome: bool = False  # A prediction has just been made.
    seeks: int = 0  # Counts the typed steps, each of which the player goes to once.


@dataclass(frozen=True, eq=False)
class State:
    page: str = "home"
    settings: Settings = field(default_factory=DEFAULTS.at_opening)
    # Data and surfaces each have their settings. These are the ones that this page does not show.
    set_aside: Settings = FIRST_SURFACE
    refused_formula: str = ""
    work: SavedWork = field(default_factory=SavedWork)
    notices: tuple[str, ...] = ()
    playback: Playback = field(default_factory=Playback)

    def source_of(self, settings: Settings) -> Source:
        if not is_own(settings.data):
            return library().source(settings)
        if settings.data not in self.work.own:
            raise TableError("That file is no longer on the server. Upload it again.")
        return self.work.own[settings.data].source

    @cached_property
    def prepared(self) -> PreparedData:
        return prepare(self.source_of(self.settings), self.settings)

    @property
    def ground(self) -> Ground:
        return prepare_surface(self.settings) if self.settings.is_surface else self.prepared

    @property
    def fit_key(self) -> tuple[Hashable, ...]:
        """What is fitted to what. Runs that share it can share a picture."""
        key = self.prepared.key
        return key.source, key.x, key.y, key.keep

    @property
    def view_key(self) -> tuple[Hashable, ...]:
        """While it stays the same, so does a zoom. Editing the rows does not change it."""
        settings, key = self.settings, self.prepared.key
        recipe = settings.values_of("sheet", "rows", "slope", "intercept", "noise").values()
        return self.work.original_of(settings.data), *recipe, key.x, key.y, key.model, settings.axes

    @property
    def kept_runs(self) -> tuple[KeptRun, ...]:
        return self.work.kept_runs.get(self.fit_key, ())

    @property
    def progress(self) -> Progress:
        return self.work.progress or Progress()

    def telling(self, *notices: str) -> "State":
        return replace(self, notices=tuple(dict.fromkeys([*self.notices, *notices])))

    def with_work(self, **changes: Any) -> "State":
        return replace(self, work=replace(self.work, **changes))

    def with_playback(self, **changes: Any) -> "State":
        return replace(self, playback=replace(self.playback, **changes))

    def replayed(self) -> "State":
        return replace(
            self, playback=Playback(self.playback.replays + 1, seeks=self.playback.seeks)
        )
