from lrgui.app.lessons.player import LessonPlayer
from lrgui.app.lessons.progress import Progress
from lrgui.app.persistence.preferences import Preferences

LESSON = """
version = 2
title.en = "To the end"

[[step]]
points = { generator = "hours-studied", count = 20 }
settings = { solver = "newton" }
say.en = "Press Run."
done = { ended = "converged" }
then.en = "That is the best fit."
"""


def test_a_step_is_done_by_doing_it_and_the_end_brings_back_the_users_work(app, tmp_path):
    (path := tmp_path / "lesson.toml").write_text(LESSON)
    app.add_point()
    player, own = LessonPlayer(app.workspace, Progress(Preferences())), app.content
    app.do(player.open, path)
    assert len(app.frame.dataset) == 20
    app.do(app.runs.set_speed, float("inf"))
    app.train()
    assert player.is_done
    app.do(player.move_on)
    assert (player.lesson, app.content) == (None, own)
