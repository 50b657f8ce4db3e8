"""The one owner of a tab's state."""

from collections.abc import Callable
from dataclasses import replace
from typing import Concatenate, ParamSpec

from gdviz.core.checks import InputError
from gdviz.data.limits import TableError
from gdviz.workspace.actions.navigation import settle
from gdviz.workspace.saved_work import SavedWork
from gdviz.workspace.state import State
from gdviz.workspace.work_store import WORK, WorkStore

P = ParamSpec("P")


class Visitor:
    """Between actions it holds no saved work, so that a closed tab keeps no file in memory."""

    def __init__(self, browser: str, store: WorkStore = WORK) -> None:
        self._browser, self._store = browser, store
        self._state = State()
        self._seen: tuple[str, ...] = ()

    @property
    def page(self) -> str:
        return self._state.page

    def state(self, upkeep: Callable[[State], State] = lambda state: state) -> State:
        """Another tab, or the instructor, may have taken its data away since it was last read.

        `upkeep` is no act of the visitor's, so it leaves their notices as they are.
        """
        return self._perform(lambda state: upkeep(settle(state)))

    def act(
        self, action: Callable[Concatenate[State, P], State], *args: P.args, **kwargs: P.kwargs
    ) -> State:
        """Carry out an action. If it is refused, nothing changes but a notice of why."""

        def perform(state: State) -> State:
            unseen = tuple(notice for notice in state.notices if notice not in self._seen)
            self._state, self._seen = replace(self._state, notices=unseen), ()
            return settle(action(settle(replace(state, notices=unseen)), *args, **kwargs))

        return self._perform(perform)

    def has_seen(self, notices: tuple[str, ...]) -> None:
        """These stay until the next action."""
        self._seen = notices

    def _perform(self, action: Callable[[State], State]) -> State:
        with self._store.locks[self._browser]:
            work = self._store.load(self._browser)
            try:
                state = action(replace(self._state, work=work))
                if state.work is not work:
                    self._store.save(self._browser, state.work)
            except (InputError, TableError) as refusal:
                state = settle(replace(self._state, work=work)).telling(str(refusal))
            self._state = replace(state, work=SavedWork())
            return state
