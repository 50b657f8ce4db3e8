"""The lessons: predict, watch, understand, try."""

from dataclasses import replace
from typing import Literal

import streamlit as st

from gdviz.figures.scene import build_scene
from gdviz.figures.timeline import entries_for
from gdviz.lessons.lesson import Lesson
from gdviz.ui.session import doing, session, showing
from gdviz.ui.shell import stage
from gdviz.ui.widgets.controls import Controls
from gdviz.ui.widgets.heading import heading
from gdviz.ui.widgets.player import fingerprint, live_rate_bar, show_player
from gdviz.ui.widgets.text import literal, show_broken_files, without_images
from gdviz.ui.widgets.verdict import show_banner
from gdviz.workspace.actions import lessons as actions
from gdviz.workspace.challenges import is_met, lesson_name, settings_for
from gdviz.workspace.library import library
from gdviz.workspace.links import settings_of
from gdviz.workspace.state import State
from gdviz.workspace.verdicts import explain


def show_page(state: State) -> None:
    lessons, name = library().lessons, lesson_name(state.settings)
    names, lesson = list(lessons), lessons[name]
    place = names.index(name)
    heading(state, f"Lesson {place + 1}: {literal(lesson.title)}")
    show_broken_files(library().broken)
    if not state.settings.present:
        titles = {key: f"{i}. {literal(lessons[key].title)}" for i, key in enumerate(names, 1)}
        shown = showing(f"lesson {fingerprint(titles)}", name, actions.open_lesson)
        st.sidebar.radio("Lessons", names, format_func=titles.__getitem__, **shown)

    with st.container(key="lesson-body", gap="xsmall"):
        if state.settings.challenge:
            show_challenge()
        else:
            st.markdown(without_images(lesson.question))
            if name not in state.work.answers:
                ask(lesson)
                return
            reveal(name, lesson, state.work.answers[name])
        challenge_waits = bool(lesson.challenge) and not state.settings.challenge
        offer_ways_on(names[place + 1 :], challenge_waits)


def ask(lesson: Lesson) -> None:
    st.caption("Make a prediction. Then the real descent shows the answer.")
    for index, choice in enumerate(lesson.choices):
        st.button(literal(choice), key=f"choice {index}", on_click=doing(actions.predict, choice))


def offer_ways_on(later: list[str], challenge_waits: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if challenge_waits:
            st.button("Try the challenge", type="primary", on_click=doing(actions.open_challenge))
        if later:
            kind: Literal["primary", "secondary"] = "secondary" if challenge_waits else "primary"
            st.button("Next lesson", type=kind, on_click=doing(actions.open_lesson, later[0]))
        else:
            st.page_link(
                session().pages["data"],
                label="That was the last lesson. Now try your own data",
                icon=":material/arrow_forward:",
            )
        st.button("Ask again", on_click=doing(actions.ask_again))


def reveal(name: str, lesson: Lesson, prediction: str) -> None:
    settings = {run.label: settings_of(run.settings) for run in lesson.runs}
    shown = list(settings)
    if len({library().prepare(each).key for each in settings.values()}) > 1:
        # Runs with different data, scaling or cost have no landscape in common.
        choice = st.segmented_control(
            "Show",
            shown,
            default=shown[0],
            required=True,
            format_func=literal,
            key=f"shown {fingerprint(name, shown)}",
            label_visibility="collapsed",
        )
        shown = [choice or shown[0]]
    first = settings[shown[0]]
    prepared = library().prepare(first)
    runs = [prepared.run(settings[label]) for label in shown]
    entries = [
        replace(entry, label=label) for entry, label in zip(entries_for(runs), shown, strict=True)
    ]
    scene = build_scene(entries, prepared.labels, first.axes, first.clock)
    playing = fingerprint(name, shown)
    show_player("lesson player", scene, replay=playing, view=playing, log=first.log)

    outcome = (
        "You predicted it"
        if prediction == lesson.answer
        else f"You said “{literal(prediction)}”, but the answer is"
    )
    st.markdown(f"**{outcome}: {literal(lesson.answer)}.** {without_images(lesson.explanation)}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Free play:", width="content")
        for label, each in settings.items():
            st.button(
                literal(label),
                icon=":material/open_in_new:",
                key=f"free {label}",
                on_click=doing(actions.play_freely, each),
            )


@stage
def show_challenge(state: State) -> None:
    """It looks the challenge up each time, since the instructor may have changed it."""
    name = lesson_name(state.settings)
    challenge = library().lessons[name].challenge
    if challenge is None:
        return
    settings = settings_for(challenge, state.settings.attempt)
    prepared = library().prepare(settings)
    run = prepared.run(settings)

    each = 340 if state.settings.present else 230  # Pixels for a control.
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.markdown(f"**Challenge.** {without_images(challenge.task)}", width="stretch")
        with st.container(horizontal=True, width=each * len(challenge.controls) or "content"):
            controls = Controls(
                settings, (run.problem, run.plan), actions.change_attempt, "challenge "
            )
            controls.show(*challenge.controls)
    show_player(
        "challenge player",
        build_scene(entries_for([run]), prepared.labels, settings.axes),
        actions.answer_challenge_player,
        replay=name,
        view=fingerprint(prepared.key),
        rate=live_rate_bar(state, prepared, settings, (), challenge.within) | {"bare": True},
    )
    st.space("xsmall")
    step = run.diagnosis.converged_at
    with st.container(horizontal=True, vertical_alignment="center", key="verdict"):
        if is_met(challenge, settings):
            show_banner("converged", "Solved", f"it converges at step {step:,}.")
        else:
            late = f"it converges at step {step or 0:,}, and the goal is {challenge.within:,}."
            show_banner("unfinished", "Not yet", late if step else explain(run, prepared.labels))
            st.button("Show a solution", on_click=doing(actions.show_solution))


show_page(session().visitor.state())
