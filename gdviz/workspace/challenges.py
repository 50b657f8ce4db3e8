"""A lesson's challenge: the settings that an attempt stands for, and whether they meet it."""

from gdviz.core.run import Run
from gdviz.lessons.lesson import Challenge
from gdviz.workspace.fitting import fitted
from gdviz.workspace.library import library
from gdviz.workspace.links import join_query, read_query, settings_of, short_query, split_query
from gdviz.workspace.settings import Settings


def lesson_name(settings: Settings) -> str:
    return settings.lesson or next(iter(library().lessons))


def attempt_of(challenge: Challenge, settings: Settings) -> str:
    """Only what the learner changed, so that the instructor's later edits show through."""
    return join_query(short_query(settings, settings_of(challenge.settings)))


def settings_for(challenge: Challenge, attempt: str) -> Settings:
    """An attempt can come from a link, so it may set only what the challenge lets one set."""
    start = settings_of(challenge.settings)
    allowed = {"lr", *challenge.controls, *short_query(settings_of(challenge.solution), start)}
    changes = {name: text for name, text in split_query(attempt).items() if name in allowed}
    settings = read_query(changes, start)[0]
    return fitted(library().prepare(settings), settings)[0]


def is_met(challenge: Challenge, settings: Settings) -> bool:
    return converges_by(challenge.within, library().prepare(settings).run(settings))


def converges_by(step: int, run: Run) -> bool:
    return run.diagnosis.converged_at is not None and run.diagnosis.converged_at <= step
