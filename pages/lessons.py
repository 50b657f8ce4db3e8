"""The body of the lessons page: predict, watch, understand, try."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

import streamlit as st

from gdviz.core.checks import InputError
from gdviz.figures.scene import build_scene
from gdviz.figures.style import Json
from gdviz.figures.timeline import entries_for
from gdviz.lessons.lesson import Challenge, Lesson
from gdviz.ui.shell import heading, show_notices
from gdviz.ui.visitor import Visitor, visitor
from gdviz.ui.widgets.controls import Controls, showing
from gdviz.ui.widgets.player import fingerprint, show_player
from gdviz.ui.widgets.text import literal, without_images
from gdviz.ui.widgets.verdict import show_banner
from gdviz.workspace.challenges import is_met
from gdviz.workspace.library import library
from gdviz.workspace.links import settings_of
from gdviz.workspace.rate_bar import rate_bar
from gdviz.workspace.settings import Settings
from gdviz.workspace.verdicts import explain


def show_lessons() -> None:
    me, lessons = visitor(), library().lessons
    names = list(lessons)
    if me.settings.lesson not in ("", *names):
        me.notices.append(f"There is no lesson “{me.settings.lesson}” here, so this is the first.")
        me.change(lesson="")
    name = me.settings.lesson or names[0]
    lesson, place = lessons[name], names.index(name)
    heading(
        me,
        f"Lesson {place + 1}: {literal(lesson.title)}",
        lambda: replace(me.settings, lesson=name),
    )
    me.notices += library().broken
    show_notices(me)
    if not me.settings.present:
        titles = {key: f"{i}. {literal(lessons[key].title)}" for i, key in enumerate(names, 1)}
        shown = showing("lesson", name, lambda key: me.change(lesson=key))
        st.sidebar.radio("Lessons", names, format_func=titles.__getitem__, **shown)

    guesses = st.session_state.setdefault("guesses", {})
    challenging = st.session_state.get("challenging") == name
    with st.container(key="lesson-body", gap="xsmall"):
        if lesson.challenge and challenging:
            _challenge(name, lesson.challenge)
        else:
            st.markdown(without_images(lesson.question))
            if name not in guesses:
                st.caption("Make a prediction. Then the real descent shows the answer.")
                for index, choice in enumerate(lesson.choices):
                    st.button(
                        literal(choice),
                        key=f"choice {index}",
                        on_click=guesses.update,
                        args=({name: choice},),
                    )
                return
            _reveal(me, name, lesson, guesses[name])
        _ways_on(me, name, names[place + 1 :], bool(lesson.challenge) and not challenging)


def _ways_on(me: Visitor, name: str, later: list[str], challenge_waits: bool) -> None:
    def ask_again() -> None:
        st.session_state["guesses"].pop(name, None)
        st.session_state["challenging"] = None

    with st.container(horizontal=True, vertical_alignment="center"):
        if challenge_waits:
            st.button(
                "Try the challenge",
                type="primary",
                on_click=lambda: st.session_state.update(challenging=name),
            )
        if later:
            kind: Literal["primary", "secondary"] = "secondary" if challenge_waits else "primary"
            st.button("Next lesson", type=kind, on_click=lambda: me.change(lesson=later[0]))
        else:
            st.page_link(
                me.pages["data"],
                label="That was the last lesson. Now try your own data",
                icon=":material/arrow_forward:",
            )
        st.button("Ask again", on_click=ask_again)


def _reveal(me: Visitor, name: str, lesson: Lesson, guess: str) -> None:
    racers = {run.label: settings_of(run.settings) for run in lesson.runs}
    shown = list(racers)
    if len({library().prepare(settings).key for settings in racers.values()}) > 1:
        # Runs with different data, scaling or cost have no landscape in common.
        choice = st.segmented_control(
            "Show",
            shown,
            default=shown[0],
            required=True,
            format_func=literal,
            key=f"shown {name}",
            label_visibility="collapsed",
        )
        shown = [choice or shown[0]]
    first = racers[shown[0]]
    prepared = library().prepare(first)
    runs = [prepared.run(racers[label]) for label in shown]
    entries = [
        replace(entry, label=label) for entry, label in zip(entries_for(runs), shown, strict=True)
    ]
    scene = build_scene(entries, prepared.labels, first.axes, first.clock)
    take = fingerprint(name, shown)
    show_player("lesson player", scene, take=take, view=take, log=first.log)

    outcome = (
        "You predicted it"
        if guess == lesson.answer
        else f"You said “{literal(guess)}”, but the answer is"
    )
    st.markdown(f"**{outcome}: {literal(lesson.answer)}.** {without_images(lesson.explanation)}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Free play:", width="content")
        for label, settings in racers.items():
            st.button(
                literal(label),
                icon=":material/open_in_new:",
                key=f"free {label}",
                on_click=_play_freely,
                args=(me, settings),
            )


def _play_freely(me: Visitor, settings: Settings) -> None:
    me.adopt(replace(settings, present=me.settings.present, lesson=me.settings.lesson))
    me.going_to = settings.variant


@st.fragment
def _challenge(name: str, challenge: Challenge) -> None:
    attempts: dict[str, Settings] = st.session_state.setdefault("attempts", {})
    settings = attempts.setdefault(name, settings_of(challenge.settings))
    prepared = library().prepare(settings)
    run = prepared.run(settings)

    def change(**changes: Any) -> None:
        with suppress(InputError):  # A value out of all range leaves the attempt as it was.
            attempts[name] = attempts[name].changed(**changes)

    def hear(message: Json) -> None:
        if isinstance(rate := message.get("rate"), int | float):
            change(lr=float(rate))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.markdown(f"**Challenge.** {without_images(challenge.task)}", width="stretch")
        with st.container(horizontal=True, width=230 * len(challenge.controls) or "content"):
            Controls(settings, run.plan, change, "challenge ").show(*challenge.controls)
    scene = build_scene(entries_for([run]), prepared.labels, settings.axes)
    rate = rate_bar(prepared, settings, run) | {"bare": True}
    show_player(
        "challenge player", scene, hear, take=name, view=fingerprint(prepared.key), rate=rate
    )
    st.space("xsmall")
    step = run.diagnosis.converged_at
    with st.container(horizontal=True, vertical_alignment="center", key="verdict"):
        if is_met(challenge, settings):
            show_banner("converged", "Solved", f"it converges at step {step:,}.")
        else:
            late = f"it converges at step {step}, and the goal is {challenge.within:,}."
            show_banner("unfinished", "Not yet", late if step else explain(run, prepared.labels))
            st.button(
                "Show a solution",
                on_click=attempts.update,
                args=({name: settings_of(challenge.solution)},),
            )


show_lessons()
