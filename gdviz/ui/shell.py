"""What every page has around it: the address, the style, the heading and the notices."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from gdviz.core.sampling import VARIANTS
from gdviz.ui.visitor import Visitor, visitor
from gdviz.ui.widgets.share import offer_link
from gdviz.ui.widgets.text import literal
from gdviz.workspace.settings import Settings

PRESENTING = "html { font-size: clamp(17px, 1.4vw, 30px) !important; --gd-rest-of-page: 25.5rem; }"


@cache
def _style() -> str:
    return (files("gdviz.ui") / "page.css").read_text("utf-8")


def run(page: StreamlitPage, pages: dict[str, StreamlitPage]) -> None:
    st.set_page_config(f"{page.title} · gdviz", "📉", layout="wide")
    me, name = visitor(), page.url_path or "home"
    me.pages, me.sidebar_is_stale = pages, False
    going_to, me.going_to = me.going_to, None
    if going_to not in (None, name):
        st.switch_page(pages[going_to])
    me.read_address(name)
    if name in VARIANTS and me.settings.variant != name:
        me.change(variant=name)
    me.write_address()
    st.html(f"<style>{_style()}{PRESENTING * me.settings.present}</style>")
    page.run()


def heading(me: Visitor, title: str, pinned: Callable[[], Settings] | None = None) -> None:
    """`pinned` gives the settings with every automatic value filled in, for sharing."""
    presenting = me.settings.present
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.title(title, width="stretch", anchor=False)
        share = st.popover("Share", key="share", on_change="rerun")
        if share.open:
            with share:
                offer_link(me.pages[me.page].url_path, pinned() if pinned else me.settings)
        st.button(
            "Stop presenting" if presenting else "Present",
            key="stop-presenting" if presenting else "present",
            on_click=lambda: me.change(present=not presenting),
        )


def show_notices(me: Visitor) -> None:
    """Always one container, so that a notice does not shift the player out of its place."""
    with st.container(key="notices"):
        for notice in dict.fromkeys(me.notices):
            st.warning(literal(notice))
    me.notices = []
