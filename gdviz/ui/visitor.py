"""What the server remembers about one visitor, and how the address bar follows it."""

from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from gdviz.data.limits import TableError
from gdviz.figures.timeline import Ghost
from gdviz.workspace.library import library
from gdviz.workspace.links import read_query, short_query
from gdviz.workspace.prepared import PreparedData, prepare
from gdviz.workspace.settings import DATA_SETTINGS, DEFAULTS, Settings
from gdviz.workspace.sources import PRIVATE, UPLOADS, Source, Upload

SLOW_BYTES = 10_000_000
MISSING_UPLOAD = (
    "These settings go with an uploaded file, which a link does not carry and a reload or a long "
    "pause forgets. Upload it to carry on. Until then, this is the basic example."
)


@dataclass
class Visitor:
    """Small on purpose: files and runs live in the bounded stores."""

    settings: Settings = DEFAULTS
    notices: list[str] = field(default_factory=list)
    tokens: dict[str, str] = field(default_factory=dict)  # Keys to this visitor's uploads.
    awaited: Settings | None = None  # To be restored when their file arrives.
    ghosts: list[Ghost] = field(default_factory=list)
    take: int = 0  # Counts the changes that should play from the start.
    dragging: bool = False
    sidebar_is_stale: bool = False  # Set where only a fragment runs, to ask for the whole page.
    paused_at: int = 1
    seek: dict[str, int] | None = None  # A typed step, for the player to go to.
    page: str = ""
    going_to: str | None = None
    query: dict[str, str] | None = None  # As last written to the address bar.
    pages: dict[str, StreamlitPage] = field(default_factory=dict)

    def upload(self, slot: str) -> Upload | None:
        return UPLOADS.get(self.tokens.get(slot))

    def source(self, settings: Settings) -> Source:
        if settings.data not in PRIVATE:
            return library().source(settings)
        upload = self.upload(settings.data)
        if upload is None or upload.source is None:
            raise TableError(MISSING_UPLOAD)
        return upload.source

    def prepare(self, settings: Settings) -> PreparedData:
        return prepare(self.source(settings), settings)

    @property
    def prepared(self) -> PreparedData:
        try:
            return self.prepare(self.settings)
        except ValueError:  # The upload has expired, or the instructor's file has gone.
            self.arrive_at(self.settings)
            return self.prepare(self.settings)

    def change(self, replay: bool = False, **changes: Any) -> None:
        """Apply the changes, or say why not and leave everything as it was."""
        try:
            self.adopt(self.settings.changed(**changes))
        except ValueError as error:
            self.notices.append(str(error))
        self.take += replay

    def adopt(self, settings: Settings) -> None:
        large = self.source(settings).table.nbytes > SLOW_BYTES
        same = all(
            getattr(settings, n) == getattr(self.settings, n)
            for n in (*DATA_SETTINGS, "scale", "cost")
        )
        with st.spinner("Preparing the data…") if large and not same else nullcontext():
            settings, notices = self.prepare(settings).fitted(settings)
        self.notices += notices
        if any(getattr(settings, name) != getattr(self.settings, name) for name in DATA_SETTINGS):
            self.start_afresh()
        self.settings = settings

    def mention_resets(self, before: Settings) -> None:
        """New data gets settings that suit it, which must not come as a surprise."""
        names = {"lr": "learning rate", "steps": "steps", "scale": "scaling", "start": "start"}
        reset = [names[n] for n in names if getattr(before, n) != getattr(self.settings, n)]
        if reset:
            self.notices.append(
                f"For the new data, these are back at their defaults: {', '.join(reset)}."
            )

    def start_afresh(self) -> None:
        self.ghosts = []
        self.take += 1

    def arrive_at(self, settings: Settings) -> None:
        """Take up settings from outside, falling back on safe data if theirs cannot be had."""
        try:
            self.adopt(settings)
        except ValueError as error:
            self.notices.append(str(error))
            self.awaited = settings if settings.data in PRIVATE else None
            safe = replace(settings, x=(), y="", start=(), axes=DEFAULTS.axes)
            try:
                self.adopt(safe)
            except ValueError:
                self.adopt(
                    replace(safe, **{name: getattr(DEFAULTS, name) for name in DATA_SETTINGS})
                )

    def read_address(self, page: str) -> None:
        """Follow the address when it is new to us: a fresh visit, or Back and Forward."""
        query = st.query_params.to_dict()
        switched = page != self.page and not query  # The navigation bar drops the query.
        if query != self.query and not switched:
            settings, notices = read_query(query)
            self.notices += notices
            self.arrive_at(settings)
        self.page = page

    def write_address(self) -> None:
        self.query = short_query(self.settings)
        if self.page == self.settings.variant:
            self.query.pop("variant", None)  # The path says it.
        if st.query_params.to_dict() != self.query:
            st.query_params.from_dict(self.query)


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state["visitor"] = Visitor()
    found: Visitor = st.session_state["visitor"]
    return found
