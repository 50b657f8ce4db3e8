"""Handing in a history of θ to be checked."""

from gdviz.data.reading.decoding import as_utf8
from gdviz.data.reading.history import MOST_CHARACTERS, read_history
from gdviz.figures.scripts import as_json
from gdviz.workspace.animation import comparison
from gdviz.workspace.reports import check
from gdviz.workspace.saved_work import CheckedHistory
from gdviz.workspace.state import State


def hand_in(state: State, text: str, rate: float | None) -> State:
    """It is checked against the data in use, and its report goes with that data alone."""
    rows = read_history(text, len(state.prepared.dataset.x_names))
    report = check(state.prepared.dataset.x, state.prepared.dataset.y, rows, rate)
    shown = comparison(report, state.prepared.dataset)
    checked = CheckedHistory(state.fit_key, as_json(shown["scene"]), shown["result"])
    return state.with_work(checked=checked)


def hand_in_file(state: State, raw: bytes, rate: float | None) -> State:
    text, _ = as_utf8(raw[: 4 * MOST_CHARACTERS + 4], encoding=None)
    return hand_in(state, text.decode(), rate)
