"""A lesson, read from a TOML file. Settings are written as in a link."""

import math
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

FORMAT = 1
FIRST_SHEET = "[first]"  # No sheet's name can hold a bracket.
# What format 1 means by the settings that a file leaves out, where the app's defaults differ.
FORMAT_DEFAULTS = f"schedule=constant&sheet={FIRST_SHEET}"
BUILT_IN = Path(__file__).parent
MOST_BYTES, MOST_RUNS = 100_000, 6
T = TypeVar("T")


class LessonError(ValueError):
    """A lesson file that cannot be used."""


@dataclass(frozen=True)
class Demonstration:
    label: str
    settings: str
    expect: dict[str, Any]  # What the explanation claims about this run.
    group: str  # Runs of one group are shown together.


class Goal(NamedTuple):
    measure: str
    at_least: float = -math.inf
    at_most: float = math.inf


@dataclass(frozen=True)
class Challenge:
    task: str
    settings: str
    controls: tuple[str, ...]  # Besides the learning rate.
    goal: Goal
    solution: str
    by_hand: bool  # Then the learner drags the start, and has no rate to set.

    @property
    def open_settings(self) -> tuple[str, ...]:
        return "start" if self.by_hand else "lr", *self.controls


@dataclass(frozen=True)
class Lesson:
    title: str
    question: str
    choices: tuple[str, ...]
    answer: str
    explanation: str
    runs: tuple[Demonstration, ...]
    challenge: Challenge | None


class _Section:
    """A TOML table that says what is missing, mistyped or unknown."""

    def __init__(self, table: object, name: str) -> None:
        if not isinstance(table, dict):
            raise LessonError(f"{name} must be a table.")
        self.left, self.name = dict(table), name

    def take(self, key: str, kind: type[T], default: T | None = None) -> T:
        value = self.left.pop(key, default)
        if not isinstance(value, kind):
            raise LessonError(f"{self.name} needs “{key}”, of type {kind.__name__}.")
        return value

    def take_number(self, key: str, default: float) -> float:
        value = self.left.pop(key, default)
        if not isinstance(value, int | float) or math.isnan(value):
            raise LessonError(f"{self.name} needs “{key}” to be a number.")
        return value

    def close(self, made: T) -> T:
        if self.left:
            raise LessonError(f"{self.name} has an unknown key, “{next(iter(self.left))}”.")
        return made


def read_lesson(path: Path) -> Lesson:
    if path.stat().st_size > MOST_BYTES:
        raise LessonError(f"The file is over the limit of {MOST_BYTES // 1000} kB.")
    try:
        top = _Section(tomllib.loads(path.read_text("utf-8-sig")), "The lesson")
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise LessonError(f"It is not valid UTF-8 TOML: {error}.") from None
    if (version := top.take("format", int)) != FORMAT:
        raise LessonError(f"It has format {version}, and this gdviz reads format {FORMAT}.")

    shared = f"{FORMAT_DEFAULTS}&{top.take('settings', str, '')}"
    challenge = top.take("challenge", dict, {})
    lesson = Lesson(
        title=top.take("title", str),
        question=top.take("question", str),
        choices=tuple(map(str, top.take("choices", list))),
        answer=top.take("answer", str),
        explanation=top.take("explanation", str),
        runs=tuple(_run(_Section(run, "A run"), shared) for run in top.take("runs", list)),
        challenge=_challenge(_Section(challenge, "The challenge"), shared) if challenge else None,
    )
    if lesson.answer not in lesson.choices:
        raise LessonError("The answer must be one of the choices, word for word.")
    if not 1 <= len({run.label for run in lesson.runs}) == len(lesson.runs) <= MOST_RUNS:
        raise LessonError(f"A lesson needs 1 to {MOST_RUNS} runs, each with its own label.")
    return top.close(lesson)


def _run(run: _Section, shared: str) -> Demonstration:
    settings = f"{shared}&{run.take('settings', str, '')}"
    label, expect = run.take("label", str), run.take("expect", dict, {})
    return run.close(Demonstration(label, settings, expect, run.take("group", str, "")))


def _goal(challenge: _Section) -> Goal:
    if "goal" not in challenge.left:
        return Goal("converged_at", at_most=challenge.take("within", int))
    if "within" in challenge.left:
        raise LessonError("The challenge takes “within” or “goal”, not both.")
    goal = _Section(challenge.take("goal", dict), "The goal")
    bounds = goal.take_number("at_least", -math.inf), goal.take_number("at_most", math.inf)
    return goal.close(Goal(goal.take("measure", str), *bounds))


def _challenge(challenge: _Section, shared: str) -> Challenge:
    settings = f"{shared}&{challenge.take('settings', str, '')}"
    return challenge.close(
        Challenge(
            task=challenge.take("task", str),
            settings=settings,
            controls=tuple(map(str, challenge.take("controls", list, []))),
            goal=_goal(challenge),
            by_hand=challenge.take("by_hand", bool, False),
            solution=f"{settings}&{challenge.take('solution', str)}",
        )
    )
