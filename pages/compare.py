"""The body of the compare page."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from gdviz.figures.scene import build_scene
from gdviz.figures.sweep import sweep_panel
from gdviz.figures.timeline import Entry, entries_for
from gdviz.ui.messages import hear
from gdviz.ui.shell import heading, show_notices
from gdviz.ui.visitor import Visitor, visitor
from gdviz.ui.widgets.controls import WORDS, Controls, showing
from gdviz.ui.widgets.player import fingerprint, show_figure, show_player
from gdviz.ui.widgets.sidebar import show_sidebar
from gdviz.ui.widgets.text import table
from gdviz.workspace import races
from gdviz.workspace.pinning import pin
from gdviz.workspace.race_table import race_table
from gdviz.workspace.settings import MOST_RACERS, Settings


def show_comparison(title: str, sentence: str) -> None:
    me = visitor()
    prepared, settings = me.prepared, me.settings
    with st.spinner("Racing…"):
        racers = races.line_up(prepared, settings)
        entries = entries_for([prepared.run(each) for each in racers])
    plans = [entry.run.plan for entry in entries]
    if settings.steps and plans[0].steps < settings.steps:
        me.notices.append(
            f"{settings.steps:,} steps is too much work for one of the racers, "
            f"so all take {plans[0].steps:,}."
        )

    def pinned() -> Settings:
        batch = next((plan.batching.size for plan in plans if plan.variant == "mini-batch"), None)
        rates = tuple(plan.learning_rate for plan in plans)
        shared = pin(prepared, replace(settings, steps=plans[0].steps))
        return replace(shared, lr=settings.lr, rates=rates, batch=settings.batch or batch)

    with st.container(gap="xxsmall"):
        heading(me, title, pinned)
        with st.container(horizontal=True, vertical_alignment="center", key="clock-row"):
            st.markdown(sentence, width="stretch")
            if st.session_state.get("comparison") != "Sweep the rate":
                Controls(settings, plans[0], partial(me.change, replay=True)).show("clock")
        show_notices(me)
        tabs = st.tabs(
            ["Race", "Sweep the rate", "Many seeds"], key="comparison", on_change="rerun"
        )
        for tab, show in zip(tabs, (_race, _sweep, _seeds), strict=True):
            if tab.open:
                with tab:
                    show(me, racers, entries)
    shown = next((plan for plan in plans if plan.variant == "mini-batch"), plans[0])
    show_sidebar(
        me, shown, partial(_race_controls, me, entries), any(plan.batching.noisy for plan in plans)
    )


def _play(me: Visitor, key: str, entries: list[Entry], **more: Any) -> None:
    prepared, settings = me.prepared, me.settings
    with st.spinner("Descending…"):
        scene = build_scene(entries, prepared.labels, settings.axes, settings.clock, **more)
    show_player(
        key,
        scene,
        partial(hear, me),
        take=fingerprint(me.take, settings.race),
        view=fingerprint(prepared.key, settings.axes, settings.clock),
        log=settings.log,
        clickable=True,
    )


def _race(me: Visitor, racers: list[Settings], entries: list[Entry]) -> None:
    _play(me, "race player", entries)
    table("The work that each racer needed", *race_table(entries))


def _choose_racer(entries: list[Entry], among: list[int], purpose: str) -> int:
    if len(among) == 1:
        return among[0]
    labels = [entry.label.split(", rate")[0] for entry in entries]
    key = f"{purpose} {fingerprint(labels, among)}"
    chosen = st.segmented_control(
        "Racer",
        among,
        default=among[0],
        required=True,
        format_func=labels.__getitem__,
        key=key,
        label_visibility="collapsed",
    )
    return among[0] if chosen is None else chosen


def _sweep(me: Visitor, racers: list[Settings], entries: list[Entry]) -> None:
    index = _choose_racer(
        entries, list(range(1 if me.settings.race == "rates" else len(entries))), "sweep"
    )
    with st.spinner("Trying each rate…"):
        rates, costs, steps = races.sweep(me.prepared, racers[index])
    show_figure("sweep", sweep_panel(entries[index], rates, costs, steps), (me.prepared.key, index))
    if steps < entries[index].run.plan.steps:
        st.caption(
            f"A sweep is {len(rates)} runs, so each is cut to {steps:,} steps to keep it quick."
        )


def _seeds(me: Visitor, racers: list[Settings], entries: list[Entry]) -> None:
    plans = [entry.run.plan.batching for entry in entries]
    random = [
        i for i, batching in enumerate(plans) if batching.noisy and batching.sampling != "in-order"
    ]
    if not random:
        st.write("None of these racers draws its rows at random, so every seed gives the same run.")
        return
    entry = entries[_choose_racer(entries, random, "seeds")]
    _play(me, "seeds player", [entry], reseeded=races.reseeded(me.prepared, entry.run))


def _race_controls(me: Visitor, entries: list[Entry], controls: Controls) -> None:
    kind = me.settings.race
    controls.show("race")
    if kind == "optimizers":
        titles = WORDS["optimizer"][2]
        shown = showing(
            "racers", list(me.settings.optimizers), lambda names: me.change(optimizers=tuple(names))
        )
        st.multiselect(
            "Optimizers",
            list(titles),
            format_func=titles.__getitem__,
            max_selections=MOST_RACERS,
            **shown,
        )
    elif kind == "rates":
        hint = ", ".join(f"{entry.run.learning_rate:g}" for entry in entries)
        controls.numbers("rates", "Learning rates", hint, me.notices.append)
    elif kind == "batches":
        controls.numbers("batches", "Batch sizes", "1, 8, 32", me.notices.append)
    mini = kind == "variants" or (kind != "batches" and me.settings.variant == "mini-batch")
    controls.show(
        *["variant"] * (kind in ("optimizers", "rates")),
        *["lr"] * (kind != "rates"),
        "steps",
        *["batch"] * mini,
        "scale",
        *["optimizer"] * (kind != "optimizers"),
    )


show_comparison(
    "Compare", "One start, one clock. Who wins depends on what it counts: updates (steps) or rows."
)
