"""Checking an instructor's folder before a class does."""

from pathlib import Path

from gdviz.workspace.challenges import is_met
from gdviz.workspace.library import read_folder
from gdviz.workspace.links import settings_of


def check_folder(folder: Path) -> tuple[list[str], str]:
    """Its faults, and a count of what it holds."""
    library = read_folder(folder)
    lessons = {
        name: each for name, each in library.lessons.items() if name.lower().endswith(".toml")
    }
    faults = list(library.broken)
    for name, lesson in lessons.items():
        if not (challenge := lesson.challenge):
            continue
        solution, start = settings_of(challenge.solution), settings_of(challenge.settings)
        if not is_met(challenge, solution, library):
            verdict = library.ground(solution).run(solution).verdict
            faults.append(f"{name}: its solution does not solve its challenge. Verdict: {verdict}.")
        elif is_met(challenge, start, library):
            faults.append(f"{name}: its challenge is solved before the learner does anything.")
    return (
        faults,
        f"Lessons: {len(lessons)}. Data files: {len(library.files)}. Faults: {len(faults)}.",
    )
