"""Checking an instructor's folder before a class does."""

from pathlib import Path

from gdviz.workspace.challenges import is_met, out_of_reach
from gdviz.workspace.library import read_folder
from gdviz.workspace.links import settings_of
from gdviz.workspace.settings import MODEL_SETTINGS

ONLY_FOR_DATA = {"batch", "scale", *MODEL_SETTINGS}


def check_folder(folder: Path) -> tuple[list[str], str]:
    """Its faults, and a count of what it holds."""
    library = read_folder(folder)
    lessons = {
        name: each for name, each in library.lessons.items() if name.lower().endswith(".toml")
    }
    faults = list(library.broken)
    if not (faults or lessons or library.files):
        faults.append("The folder holds no lesson and no data.")
    for name, lesson in lessons.items():
        if not (challenge := lesson.challenge):
            continue
        solution, start = settings_of(challenge.solution), settings_of(challenge.settings)
        idle = set(challenge.controls) & (ONLY_FOR_DATA if start.is_surface else {"gradient_noise"})
        if idle:
            faults.append(f"{name}: its control “{min(idle)}” has no effect here.")
        if hidden := out_of_reach(challenge):
            faults.append(f"{name}: its solution changes “{min(hidden)}”, which is no control.")
        elif not is_met(challenge, solution, library):
            verdict = library.ground(solution).run(solution).verdict
            faults.append(f"{name}: its solution does not solve its challenge. Verdict: {verdict}.")
        elif is_met(challenge, start, library):
            faults.append(f"{name}: its challenge is solved before the learner does anything.")
    return (
        faults,
        f"Lessons: {len(lessons)}. Data files: {len(library.files)}. Faults: {len(faults)}.",
    )
