import re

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
