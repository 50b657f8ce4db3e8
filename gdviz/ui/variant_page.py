"""The body that the three variant pages share."""

from functools import partial

import streamlit as st

from gdviz.core.run import Run
from gdviz.figures.scene import build_scene
from gdviz.figures.timeline import entries_for
from gdviz.ui.messages import MOST_GHOSTS, hear
from gdviz.ui.shell import heading, show_notices
from gdviz.ui.tabs.details import BY_HAND, show_details
from gdviz.ui.visitor import Visitor, visitor
from gdviz.ui.widgets.player import fingerprint, show_player
from gdviz.ui.widgets.sidebar import show_sidebar
from gdviz.ui.widgets.verdict import show_verdict
from gdviz.workspace import arithmetic
from gdviz.workspace.pinning import pin
from gdviz.workspace.rate_bar import rate_bar
from gdviz.workspace.remedies import Remedy, is_quick_to_try, remedies

NO_REMEDY = "No change within the allowed work makes this run end better."


def show_variant(title: str, sentence: str, gradients: dict[str, str]) -> None:
    """`gradients` gives LaTeX for g under each cost convention."""
    me = visitor()
    prepared, settings = me.prepared, me.settings
    with st.container(gap="xxsmall"):
        heading(me, title, lambda: pin(prepared, settings))
        with st.container(horizontal=True, vertical_alignment="center", key="rule"):
            plan = prepared.plan(settings)
            st.markdown(sentence, width="stretch")
            rule = [f"g = {gradients[settings.cost]}"]
            rule += arithmetic.update_rule(plan.optimizer)
            st.markdown("&emsp;".join(f"${part}$" for part in rule), width="content")
        _stage()
    own = ["steps", *["batch"] * (settings.variant == "mini-batch"), "scale", "optimizer"]
    show_sidebar(me, plan, lambda controls: controls.show(*own), noisy=settings.variant != "batch")


@st.fragment
def _stage() -> None:
    """The player and all that follows from the run. Dragging the rate runs only this again."""
    me = visitor()
    if me.sidebar_is_stale:
        st.rerun()
    prepared, settings = me.prepared, me.settings
    dragging, me.dragging = me.dragging, False
    if not dragging:  # Each write is an entry in the browser's history.
        me.write_address()
    show_notices(me)
    with st.spinner("Descending…"):
        run = prepared.run(settings)
        scene = build_scene(entries_for([run]), prepared.labels, settings.axes, ghosts=me.ghosts)
    show_player(
        "player",
        scene,
        partial(hear, me),
        take=fingerprint(me.page, me.take),
        view=fingerprint(prepared.key, settings.axes),
        log=settings.log,
        clickable=True,
        rate=rate_bar(prepared, settings, run) | {"canKeep": len(me.ghosts) < MOST_GHOSTS},
        follow=st.session_state.get("tab") == BY_HAND,
        seek=me.seek,
    )
    st.space("xsmall")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="verdict"):
        show_verdict(run, prepared.labels)
        if not dragging and run.verdict != "converged":
            _offer_remedies(me, run)
    show_details(me, run, scene)


def _offer_remedies(me: Visitor, run: Run) -> None:
    """Remedies are tried before they are offered. Where that is slow, it waits for the click."""
    if not is_quick_to_try(me.prepared, run):
        if st.button("Fix this run", key="fix"):
            with st.spinner("Trying remedies…"):
                found = remedies(me.prepared, me.settings, run)
            if found:
                _apply(me, found[0])
                st.toast(f"Done: {found[0].label}.", duration="long")
            else:
                me.notices.append(NO_REMEDY)
            st.rerun()
        return
    for index, remedy in enumerate(remedies(me.prepared, me.settings, run)):
        st.button(remedy.label, key=f"remedy {index}", on_click=_apply, args=(me, remedy))


def _apply(me: Visitor, remedy: Remedy) -> None:
    me.change(replay=True, **remedy.changes)
    me.going_to = me.settings.variant
    me.sidebar_is_stale = True
