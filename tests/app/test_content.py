"""The instructor's folder. The lesson here is format 1 as released, and must always open."""

import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from gdviz.figures.timeline import entries_for
from gdviz.workspace import library as library_module
from gdviz.workspace.challenges import is_met
from gdviz.workspace.grounds import scene_on
from gdviz.workspace.library import library
from gdviz.workspace.links import settings_of
from gdviz.workspace.settings import Settings
from tests import harness
from tests.data.reading import workbook

LESSON = """
format = 1
title = "Our plants"
settings = "data=plants.csv&steps=50"
question = "Will it converge?"
choices = ["Yes", "No"]
answer = "Yes"
explanation = "The rate is good."

[[runs]]
label = "A good rate"
settings = "lr=0.5"

[challenge]
task = "Converge by step 10."
settings = "lr=0.01"
controls = ["scale"]
within = 10
solution = "lr=1"
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (content := tmp_path / "content").mkdir()
    (content / "plants.csv").write_text("water;height\n1;3\n2;5\n3;7\n4;9\n")
    (content / "plants.toml").write_text(LESSON)
    (tmp_path / "secret.csv").write_text("a,b\n1,2\n3,5\n4,5\n")
    monkeypatch.setenv("GDVIZ_CONTENT", str(content))
    return content


def test_its_data_and_lessons_are_added(folder):
    assert library().broken == []
    assert library().prepare(Settings(data="plants.csv")).problem.optimum == pytest.approx([1, 2])
    challenge = library().lessons["plants.toml"].challenge
    assert is_met(challenge, settings_of(challenge.solution))
    (folder / "later.txt").write_text("1 2\n2 3\n3 5\n")
    assert list(library().files) == ["later.txt", "plants.csv"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "just,words\n", "no rows"),
        ("a.json", "[1, 2]", "Only these are read"),
        ("a.csv.bak", "x,y\n1,2\n3,5\n", "Only these are read"),
        ("a.toml", "format = ", "TOML"),
        ("a.toml", LESSON.replace("format = 1", "format = 2"), "format 2"),
        ("a.toml", LESSON.replace("title", "titel"), "title"),
        ("a.toml", LESSON.replace('answer = "Yes"', 'answer = "Maybe"'), "one of the choices"),
        ("a.toml", LESSON.replace("lr=0.5", "lr=fast"), "lr=fast"),
        ("a.toml", LESSON.replace("lr=0.5", "rate=0.5"), "no setting “rate”"),
        ("a.toml", LESSON.replace("plants.csv", "../secret.csv"), "no data called"),
    ],
)
def test_a_broken_file_is_named_and_the_rest_still_load(folder, name, text, cause):
    (folder / name).write_text(text, encoding="utf-8")
    (message,) = library().broken
    assert message.startswith(name) and cause in message
    assert "plants.toml" in library().lessons and "plants.csv" in library().files


def test_nothing_outside_the_folder_can_be_reached(folder):
    (folder / "shortcut.csv").symlink_to(secret := folder.parent / "secret.csv")
    assert "outside the folder" in library().broken[0]
    for name in ["shortcut.csv", "../secret.csv", str(secret)]:
        with pytest.raises(ValueError, match="no data called"):
            library().prepare(Settings(data=name))


def test_only_a_changed_file_is_read_again_and_nobody_waits_for_it(folder, monkeypatch):
    before, reading, release, read = library(), threading.Event(), threading.Event(), []

    def read_slowly(path):
        read.append(path.name)
        reading.set()
        assert release.wait(10)
        return read_file(path)

    read_file = library_module.read_file
    monkeypatch.setattr(library_module, "read_file", read_slowly)
    (folder / "plants.toml").write_text(LESSON.replace("Our plants", "Our own plants"))
    with ThreadPoolExecutor() as pool:
        after = pool.submit(library)
        assert reading.wait(10) and library() is before
        release.set()
    assert after.result().lessons["plants.toml"].title == "Our own plants"
    assert read == ["plants.toml"] and library().files["plants.csv"] is before.files["plants.csv"]


def test_a_lesson_with_an_automatic_rate_keeps_it_constant(folder):
    (folder / "plants.toml").write_text(LESSON.replace("lr=0.5", "variant=mini-batch&batch=500"))
    settings = settings_of(library().lessons["plants.toml"].runs[0].settings)
    assert (settings.lr, settings.schedule) == (None, "constant")


def test_a_workbook_offers_its_visible_sheets_and_what_was_stored_keeps_its_own(folder):
    def sheet(slope, rows):
        return [["x", "y"], *([i, slope * i + 1] for i in range(rows))]

    book = workbook(Notes=[["Read me"]], Small=sheet(2, 4), Large=sheet(3, 9), Hidden=sheet(4, 20))
    (folder / "book.xlsx").write_bytes(book)
    (folder / "plants.toml").write_text(LESSON.replace("plants.csv", "book.xlsx"))

    def slope(query):
        return round(library().prepare(settings_of(query)).problem.optimum[1])

    assert (slope("data=book.xlsx"), slope("data=book.xlsx&sheet=Small")) == (3, 2)
    assert slope("v=1&data=book.xlsx&x=x&y=y") == 2  # As Share wrote it before there were sheets.
    assert slope(library().lessons["plants.toml"].runs[0].settings) == 2
    with pytest.raises(ValueError, match="no sheet"):
        slope("data=book.xlsx&sheet=Hidden")
    assert library().files["book.xlsx"].table.sheets == ("Small", "Large")


@pytest.mark.parametrize(
    ("place", "position", "count"), [("", -1, 18), ("first", 0, 18), ("alone", 0, 1)]
)
def test_its_lessons_can_come_last_first_or_alone(folder, monkeypatch, place, position, count):
    monkeypatch.setenv("GDVIZ_LESSONS", place)
    names = list(library().lessons)
    assert names[position] == "plants.toml" and len(names) == count


def test_check_names_each_fault_and_fails(folder):
    def check():
        done = subprocess.run([*harness.GDVIZ, "--check", folder], capture_output=True, text=True)
        return done.returncode, done.stdout, done.stderr.splitlines()

    assert check() == (0, "Lessons: 1. Data files: 1. Faults: 0.\n", [])
    (folder / "a.toml").write_text(LESSON.replace('solution = "lr=1"', 'solution = "lr=9"'))
    (folder / "b.toml").write_text(LESSON.replace("lr=0.01", "lr=0.9"))
    (folder / "c.toml").write_text(LESSON.replace("within = 10", 'goal = { measure = "luck" }'))
    (folder / "d.toml").write_text(LESSON.replace("data=plants.csv", "formula=2x"))
    (folder / "e.toml").write_text(LESSON.replace('"lr=1"', '"lr=1&seed=2"'))
    (folder / "f.toml").write_text(LESSON.replace('["scale"]', '["gradient_noise"]'))
    status, _, faults = check()
    causes = ["not solve", "solved before", "measure", "2*x", "no control", "no effect"]
    assert status == 1 and len(faults) == len(causes)
    for name, cause in zip("abcdef", causes, strict=True):
        assert any(fault.startswith(f"{name}.toml") and cause in fault for fault in faults)


@pytest.mark.parametrize("ground", ["data=basic", "formula=x^2%2By^2"])
def test_the_landscape_holds_every_runs_start(folder, ground):
    far = '[[runs]]\nlabel = "Far"\nsettings = "start=40,-90"\n\n[challenge]'
    (folder / "plants.toml").write_text(
        LESSON.replace("data=plants.csv", ground)
        .replace("[challenge]", far)
        .replace('["scale"]', "[]")
    )
    (runs,) = library().scenes_of(library().lessons["plants.toml"]).values()
    settings = [settings_of(run.settings) for run in runs]
    shared = library().ground(*settings)
    scene = scene_on(shared, entries_for([shared.run(each) for each in settings]), settings[0])
    (layout,) = (panel["layout"] for panel in scene["panels"] if panel["name"] == "landscape")
    assert layout["xaxis"]["range"][1] > 40 and layout["yaxis"]["range"][0] < -90
