"""Working through a lesson: predict, watch, try the challenge, play freely."""

from dataclasses import replace
from typing import Any

from gdviz.figures.style import Json
from gdviz.workspace.actions.changes import change, play
from gdviz.workspace.challenges import attempt_of, lesson_name, settings_for
from gdviz.workspace.fitting import fitted
from gdviz.workspace.library import library
from gdviz.workspace.links import settings_of
from gdviz.workspace.saved_work import remembering
from gdviz.workspace.settings import Settings
from gdviz.workspace.state import State


def open_lesson(state: State, name: str) -> State:
    return change(state, lesson=name, challenge=False, attempt="")


def predict(state: State, choice: str) -> State:
    answers = remembering(state.work.answers, lesson_name(state.settings), choice)
    return state.with_work(answers=answers)


def ask_again(state: State) -> State:
    name = lesson_name(state.settings)
    answers = {other: choice for other, choice in state.work.answers.items() if other != name}
    return open_lesson(state.with_work(answers=answers), state.settings.lesson)


def open_challenge(state: State) -> State:
    attempt = state.work.attempts.get(lesson_name(state.settings), "")
    return change(state, challenge=True, attempt=attempt)


def change_attempt(state: State, **changes: Any) -> State:
    lesson = library().lessons.get(lesson_name(state.settings))
    if not lesson or not lesson.challenge:
        return state
    wanted = replace(settings_for(lesson.challenge, state.settings.attempt), **changes)
    wanted, notices = fitted(library().prepare(wanted), wanted)
    return _attempting(state.telling(*notices.values()), attempt_of(lesson.challenge, wanted))


def answer_challenge_player(state: State, message: Json) -> State:
    match message:
        case {"rate": float() | int() as rate}:
            return change_attempt(state, lr=float(rate))
        case {"previews": 0}:
            return state.with_playback(previews_after=0)
    return state


def show_solution(state: State) -> State:
    lesson = library().lessons.get(lesson_name(state.settings))
    if not lesson or not lesson.challenge:
        return state
    solution = settings_of(lesson.challenge.solution)
    return _attempting(state, attempt_of(lesson.challenge, solution))


def _attempting(state: State, attempt: str) -> State:
    attempts = remembering(state.work.attempts, lesson_name(state.settings), attempt)
    return change(state.with_work(attempts=attempts), attempt=attempt)


def play_freely(state: State, settings: Settings) -> State:
    sheet = library().source(settings).table.sheet or ""
    return play(
        state, replace(settings, sheet=sheet, **state.settings.values_of("present", "lesson"))
    )
