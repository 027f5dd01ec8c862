import re
from contextlib import suppress

import pytest

from lrgui.app.training import pacing
from lrgui.common.messages import InputError
from lrgui.files.lessons import reader, shipped_lessons
from lrgui.files.lessons.reader import read_lesson
from lrgui.ui.commands.lessons import TITLES
from lrgui.ui.panels.tabs import PANELS

FIRST = 'title = "T"\n[[step]]\npoints = "empty"\nsay = "a"\n[[step]]\n'


def test_the_menu_and_the_vocabulary_match_the_app():
    assert [read_lesson(path).title["en"] for path in shipped_lessons()] == list(map(str, TITLES))
    assert tuple(PANELS) == reader.TABS and tuple(reader.SPEEDS.values()) == pacing.SPEEDS


@pytest.mark.parametrize("path", shipped_lessons(), ids=lambda path: path.stem)
def test_both_languages_give_the_same_numbers(path):
    for step in read_lesson(path).steps:
        for text in (step.say, step.then):
            english, chinese = (set(re.findall(r"[0-9](?:[0-9,.]*[0-9])?", text[code])) for code in text)
            assert english == chinese and re.search("[一-鿿]", text["zh_CN"])


@pytest.mark.parametrize(
    ("line", "key"),
    [
        ("sya = 1", "sya"),
        ("tab = 'score'", "tab"),
        ("speed = [3]", "speed"),
        ("live = 'yes'", "live"),
        ("iteration = -1", "iteration"),
        ("view = { threshold = 2 }", "view.threshold"),
        ("settings = 3", "settings"),
        ("settings = { rate = 1 }", "settings.rate"),
        ("settings = { learning_rate = 'fast' }", "settings.learning_rate"),
        ("settings = { solver = ['gd'] }", "settings.solver"),
        ("settings = { start = [1, 2] }", "settings"),
        ("points = 'moons'", "points"),
        ("points = { generator = 'moon' }", "points.generator"),
        ("points = { generator = 'moons', count = 1e9 }", "points.count"),
        ("points = { red = [[1, nan]] }", "points.red"),
        ("points = { green = [1, 2] }", "points.green"),
        ("points = { sample = '../x' }", "points.sample"),
        ("points = { sample = 'iris', features = 'a' }", "points.features"),
        ("points = { sample = 'iris', features = [[]] }", "points.features.1"),
        ("points = { sample = 'iris', label = 'nope' }", "points"),
        ("points = { sample = 'penguins' }", "points"),
        ("points = { file = 'absent.csv' }", "points"),
        ("view = { point = 1 }", "view.point"),
        ("view = { line = [1] }", "view.line"),
        ("ask = { answer = 1 }", "then"),
        ("ask = { within = 1 }", "ask.answer"),
        ("ask = { answer = nan }", "ask.answer"),
        ("ask = { choices = ['a'], answer = 1 }", "ask.choices"),
        ("ask = { choices = ['a', 2], answer = 1 }", "ask.choices.2"),
        ("ask = { choices = ['a', 'b'], answer = 3 }", "ask.answer"),
        ("then = 'b'", "done"),
        ("done = { red = 1 }", "then"),
        ("done = {}\nthen = 'b'", "done"),
        ("done = { red = 1 }\nthen.fr = 'b'", "then.fr"),
        ("done = { ended = '1 > 0' }", "done.ended"),
        ("done = { settings = { degree = 99 } }", "done.settings.degree"),
    ],
)
def test_a_mistake_is_reported_with_its_step_and_key(tmp_path, line, key):
    (path := tmp_path / "mine.toml").write_text(f"{FIRST}say = 'b'\n{line}")
    with pytest.raises(InputError, match=rf"^Lesson mine\.toml, step 2:.* {re.escape(key)}[ .]"):
        read_lesson(path)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "title is missing"),
        (b"title = 'T'\nstep = 3", "1 to 50 steps"),
        (b"title = 'T'\n[[step]]\nsay = 'a'", "step 1: The key points is missing"),
        (b"title = 'T'\nsay = oops", "TOML.*line 2"),
        ("title = '课程'".encode("gbk"), "UTF-8"),
        (b"#" * 200_001, "at most 200,000 bytes"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_lesson_is_refused(tmp_path, content, words):
    (path := tmp_path / "mine.toml").write_bytes(content)
    with pytest.raises(InputError, match=words):
        read_lesson(path)


@pytest.fixture
def lesson_on(tmp_path):
    """Reads a lesson that names this file. The same table lies in its folder, below it and above it."""
    (tmp_path / "course" / "week").mkdir(parents=True)
    for folder in ("", "course", "course/week"):
        (tmp_path / folder / "a.csv").write_text("x,ward,y\n1,2,0\n2,5,1\n3,5,0\n4,2,1\n", "utf-8")

    def read(name, more=""):
        path = tmp_path / "course" / "mine.toml"
        path.write_text(f"title = 'T'\n[[step]]\nsay = 'a'\npoints = {{ file = '{name}'{more} }}", "utf-8")
        return read_lesson(path).steps[0].points.dataset

    return read


@pytest.mark.parametrize("name", ["a.csv", "week/a.csv", r"week\a.csv"])
def test_a_table_in_the_lessons_folder_is_read_with_its_choice_of_columns(lesson_on, name):
    dataset = lesson_on(name, ", label = 3, categorical = ['ward=5']")
    assert dataset.x[:, 0].tolist() == [1, 2, 3, 4] and dataset.y.tolist() == [0, 1, 0, 1]
    ward = dataset.features[1]
    assert ward.levels == ("2", "5") and ward.levels[ward.reference] == "5"


def test_a_table_outside_the_lessons_folder_is_refused(lesson_on, tmp_path):
    names = ["../a.csv", r"week\..\..\a.csv", str(tmp_path / "a.csv"), "C:a.csv", ""]
    with suppress(OSError):  # Windows may not allow a link
        (tmp_path / "course" / "link.csv").symlink_to(tmp_path / "a.csv")
        names += ["link.csv"] * (tmp_path / "course" / "link.csv").is_symlink()
    for name in names:
        with pytest.raises(InputError, match="in the lesson's own folder"):
            lesson_on(name)
