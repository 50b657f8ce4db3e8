"""Writing the site's files."""

from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from gdviz.exports.prose import as_html
from gdviz.exports.summary import HEADER, SELF_REPORTED, TITLE
from gdviz.figures.scripts import as_script, offline_script, plotly_script
from gdviz.figures.style import Json
from gdviz.figures.timeline import entries_for
from gdviz.lessons.lesson import Challenge, Demonstration, Lesson
from gdviz.workspace.challenges import is_met
from gdviz.workspace.library import library
from gdviz.workspace.links import settings_of
from gdviz.workspace.offline import Presenter, bundle
from gdviz.workspace.scenes import lesson_scene

# A folder that holds it is an earlier export, and may be written over.
MARK = "gdviz-course.js"


def can_write_to(folder: Path) -> bool:
    return not folder.exists() or (
        folder.is_dir() and ((folder / MARK).exists() or not any(folder.iterdir()))
    )


def write_site(folder: Path) -> int:
    """Returns the number of lessons. Each is a script of its own, fetched when it is opened."""
    folder.mkdir(parents=True, exist_ok=True)
    texts = {"plotly.js": plotly_script(), "player.js": offline_script()}
    texts |= {
        name: (files(__package__) / name).read_text("utf-8") for name in ("index.html", "site.js")
    }
    course = []
    for place, (name, lesson) in enumerate(library().lessons.items(), start=1):
        content = _content_of(lesson)
        texts[f"gdviz-lesson-{place}.js"] = f"lessonHasCome({place}, {as_script(content)});"
        unsolved = "Needs the app" if content["hasChallengeInApp"] else "Not solved"
        entry = {"name": name, "title": lesson.title, "answer": lesson.answer}
        course.append(entry | {"unsolved": unsolved if lesson.challenge else "None set"})
    summary = {"title": TITLE, "header": HEADER, "note": SELF_REPORTED}
    texts[MARK] = f"const COURSE = {as_script(course)};\nconst SUMMARY = {as_script(summary)};"
    for stale in folder.glob("gdviz-lesson-*.js"):
        stale.unlink()
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return len(course)


def _content_of(lesson: Lesson) -> Json:
    scenes = library().scenes_of(lesson)
    challenge = lesson.challenge and _challenge(lesson.challenge)
    return {
        "question": as_html(lesson.question),
        "choices": lesson.choices,
        "explanation": as_html(lesson.explanation),
        "paused": _shown(next(iter(scenes.values())), is_paused=True),
        "scenes": [{"title": title, **_shown(runs)} for title, runs in scenes.items()],
        "challenge": challenge,
        "hasChallengeInApp": lesson.challenge is not None and challenge is None,
    }


def _shown(runs: list[Demonstration], is_paused: bool = False) -> Json:
    return {"scene": lesson_scene(runs, is_paused), "log": settings_of(runs[0].settings).log}


def _challenge(challenge: Challenge) -> Json | None:
    """None unless the rate is all that it asks for."""
    start, solution = settings_of(challenge.settings), settings_of(challenge.solution)
    if challenge.controls or challenge.by_hand or replace(start, lr=solution.lr) != solution:
        return None
    ground = library().ground(start)
    solving = ground.plan(solution).learning_rate if is_met(challenge, solution) else None
    made = bundle(
        entries_for([ground.run(start)]), Presenter.on(ground, start), challenge.goal, solving
    )
    return made | {"task": as_html(challenge.task)} if "previews" in made else None
