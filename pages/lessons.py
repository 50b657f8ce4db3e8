"""The lessons: look, predict, watch, understand, try."""

import streamlit as st

from gdviz.exports.summary import TITLE
from gdviz.ui.lessons.challenge import show_challenge
from gdviz.ui.lessons.question import show_question
from gdviz.ui.lessons.summary import keep_in_browser, show_summary
from gdviz.ui.server import progress
from gdviz.ui.session import doing, session, showing
from gdviz.ui.widgets.heading import heading
from gdviz.ui.widgets.player import fingerprint
from gdviz.ui.widgets.text import literal
from gdviz.workspace.actions import lessons as actions
from gdviz.workspace.actions.changes import change
from gdviz.workspace.challenges import lesson_name
from gdviz.workspace.library import library
from gdviz.workspace.state import State


def show_page(state: State) -> None:
    lessons, name, settings = library().lessons, lesson_name(state.settings), state.settings
    place = list(lessons).index(name)
    title = TITLE if settings.summary else f"Lesson {place + 1}: {literal(lessons[name].title)}"
    heading(state, title, lambda: offer_neighbours(state, list(lessons), place))
    if not settings.present:
        with st.sidebar:
            list_lessons(state, name)
    with st.container(key="lesson-body", gap="xsmall"):
        if settings.summary:
            show_summary(state)
        elif settings.challenge:
            show_challenge()
        else:
            show_question(state, name, lessons[name])
    keep_in_browser(state)


def offer_neighbours(state: State, names: list[str], place: int) -> None:
    if state.settings.summary:
        st.button("Back to the lessons", on_click=doing(actions.open_lesson, names[place]))
        return
    st.button(
        "Previous", disabled=place == 0, on_click=doing(actions.open_lesson, names[place - 1])
    )
    if place + 1 < len(names):
        st.button("Next lesson", on_click=doing(actions.open_lesson, names[place + 1]))
    else:
        st.button("Finish", on_click=doing(change, summary=True))


def list_lessons(state: State, name: str) -> None:
    titles = {
        key: f"{place}\\. {literal(lesson.title)} {state.progress.ticks(key, lesson)}".strip()
        for place, (key, lesson) in enumerate(library().lessons.items(), start=1)
    }
    chosen = None if state.settings.summary else name
    shown = showing(f"lesson {fingerprint(titles)}", chosen, actions.open_lesson)
    st.radio("Lessons (✓ answered, ★ solved)", list(titles), None, titles.__getitem__, **shown)
    st.button("My progress", icon=":material/checklist:", on_click=doing(change, summary=True))


cookie = st.context.cookies.to_dict().get(progress.NAME, "")
show_page(session().visitor.state(lambda state: actions.recall_progress(state, cookie)))
