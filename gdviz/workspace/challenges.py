"""Judging an attempt at a lesson's challenge."""

from gdviz.lessons.lesson import Challenge
from gdviz.workspace.library import library
from gdviz.workspace.settings import Settings


def is_met(challenge: Challenge, settings: Settings) -> bool:
    step = library().prepare(settings).run(settings).diagnosis.converged_at
    return step is not None and step <= challenge.within
