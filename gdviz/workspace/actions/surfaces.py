"""Choosing a surface, or typing one's own."""

from dataclasses import replace

from gdviz.core.checks import InputError
from gdviz.workspace.actions.changes import adopt, change_and_replay
from gdviz.workspace.gallery import GALLERY
from gdviz.workspace.links import settings_of
from gdviz.workspace.state import State


def choose_surface(state: State, name: str) -> State:
    """An empty name is the visitor's own formula."""
    if not name:
        return type_formula(state, state.work.formula)
    return change_and_replay(state, surface=name, formula="", **_suited_to_no_other(state))


def type_formula(state: State, text: str) -> State:
    """A formula that is refused stays in its box, to be mended."""
    text = " ".join(text.split())
    if name := next((name for name, each in GALLERY.items() if each.formula == text), None):
        return choose_surface(state, name)
    try:
        if not text:
            raise InputError("The formula is empty. Try x^2.")
        after = change_and_replay(state, surface="", formula=text, **_suited_to_no_other(state))
    except InputError as refusal:
        return replace(state, refused_formula=text).telling(str(refusal))
    return after.with_work(formula=text)


def _suited_to_no_other(state: State) -> dict[str, object]:
    names = ("lr", "steps", "start", "window", "resume", "gradient_noise", "schedule", "half_life")
    return state.settings.reset().values_of(*names)


def apply_surface_preset(state: State, query: str) -> State:
    return adopt(state, settings_of(query, state.settings.reset())).replayed()


def set_racing(state: State, is_racing: bool) -> State:
    return change_and_replay(state, race="optimizers" if is_racing else "variants")
