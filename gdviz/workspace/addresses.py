"""A state as an address: the short one in the address bar, and the full one to share."""

import zlib
from dataclasses import replace

from gdviz.workspace.challenges import lesson_name
from gdviz.workspace.links import full_query, short_query
from gdviz.workspace.own_data import is_own
from gdviz.workspace.prepared import PreparedData
from gdviz.workspace.races import line_up
from gdviz.workspace.settings import DECLARATIONS, LESSON_SETTINGS, Settings
from gdviz.workspace.state import State

# Presenting is for the sender's own screen.
SHARED_SETTINGS = [name for name in DECLARATIONS if name not in ("present", *LESSON_SETTINGS)]


def variant_is_in_address(page: str, settings: Settings) -> bool:
    """Elsewhere the path says it or it has no effect, so a switch of page keeps the query."""
    return page == "compare" and settings.race in ("optimizers", "rates")


def address_query(state: State) -> dict[str, str]:
    query = short_query(state.settings)
    if not variant_is_in_address(state.page, state.settings):
        query.pop("variant", None)
    return query


def shared_query(state: State) -> str:
    """What another visitor needs in order to see this screen, and nothing else."""
    settings = state.settings
    if state.page == "home":
        return full_query(settings, [])
    if state.page == "lessons":
        names = LESSON_SETTINGS if settings.challenge else ["lesson"]
        return full_query(replace(settings, lesson=lesson_name(settings)), names)
    pinned = pin_race if state.page == "compare" else pin
    query = full_query(pinned(state.prepared, settings), SHARED_SETTINGS)
    return f"{query}&check={check_digits(state)}" if is_own(settings.data) else query


def check_digits(state: State) -> str:
    """Enough to notice that two files differ, and too little to say anything of either."""
    dataset = state.prepared.dataset
    return f"{zlib.crc32(dataset.y.tobytes(), zlib.crc32(dataset.x.tobytes())) % 10_000:04}"


def pin(prepared: PreparedData, settings: Settings) -> Settings:
    """The settings with each automatic value replaced by what it came to."""
    plan = prepared.plan(settings)
    return replace(
        settings,
        x=prepared.key.x,
        y=prepared.key.y,
        sheet=prepared.source.table.sheet or settings.sheet,
        scale=prepared.key.model.scale,
        **vars(prepared.problem.model.loss),
        lr=plan.learning_rate,
        steps=plan.steps,
        batch=plan.batching.size if plan.variant == "mini-batch" else settings.batch,
        start=plan.start,
        schedule=plan.schedule,
        half_life=settings.half_life if plan.schedule == "constant" else plan.half_life,
    )


def pin_race(prepared: PreparedData, settings: Settings) -> Settings:
    racers = line_up(prepared, settings)
    plans = [prepared.plan(racer) for racer in racers]
    sizes = [plan.batching.size for plan in plans if plan.variant == "mini-batch"]
    return replace(
        settings,
        **pin(prepared, racers[0]).values_of("x", "y", "sheet", "scale", "delta", "steps", "start"),
        batch=sizes[0] if sizes and settings.race != "batches" else settings.batch,
        rates=tuple(plan.learning_rate for plan in plans),
        schedules=tuple(plan.schedule for plan in plans),
        half_lives=tuple(plan.half_life for plan in plans),
    )
