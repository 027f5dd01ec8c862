"""Categories, counts and gaps on the canvas."""

import numpy as np
import pandas as pd
from PySide6.QtTest import QTest

from lrgui.ui.theme import LIGHT
from tests.ui.test_legibility import exported_svg
from tests.ui.test_views import RAW, Shot

TABLE = pd.DataFrame({"cabin": ["first", "second", "third"] * 4, "age": np.repeat([1.0, 3, 7, 9], 3)})
LABELS = [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 1]


def most_in_band(shot, color, level, up):
    return max(shot.count(color, (level + shift, up)) for shift in np.linspace(-0.3, 0.3, 41))


def test_a_category_is_an_axis_of_levels(show, tmp_path):
    ui = show(TABLE, LABELS, start=(-2, -4, 1, -2), **RAW)
    shot = Shot(ui, ui.canvas)
    for level, age in enumerate((2, 4, 6)):  # where each level's boundary is
        assert all(shot.count(LIGHT.ink, (level + shift, age)) >= 5 for shift in (-0.4, 0.4))
        assert most_in_band(shot, LIGHT.class_color(0), level, 1) > 15
    assert len(set(ui.frame.plane.coordinates()[0])) == 12
    assert "cabin[third]" in ui.canvas.accessibleDescription()
    QTest.mouseMove(ui.canvas.viewport(), ui.pixel((1.3, 5)))
    assert "(second, " in ui.texts()
    ui.click((1.3, 5))
    assert ui.frame.dataset.x[-1, 0] == 1
    ui.drag([each[-1] for each in ui.frame.plane.coordinates()], (2.2, 5))
    assert ui.frame.dataset.x[-1, 0] == 2
    assert {"first", "second", "third"} <= set(exported_svg(ui, "canvas", tmp_path).itertext())


def test_a_gap_stands_at_its_filled_value_and_an_unseen_level_gets_no_shade_or_ring(show):
    table = pd.concat([TABLE, pd.DataFrame({"cabin": ["first", "unseen"], "age": [np.nan, 5]})])
    ui = show(table, [*LABELS, 1, 1], counts=[1] * 13 + [0], fill=True, start=(-2, -4, 1, -2), **RAW)
    shot = Shot(ui, ui.canvas)
    assert most_in_band(shot, LIGHT.tint(LIGHT.class_color(1), 0.4), 0, TABLE.age.median()) > 15
    assert shot.around((3, 8.5)).min() == 255 and shot.hue((2.45, 1.5)) < -10
    assert not shot.count(LIGHT.ink, (3, 5), 45, 70)
    ui.press("Sigmoid")
    assert "never saw: 1." in ui.canvas.accessibleDescription()


def test_a_markers_area_shows_its_count_and_a_density_counts_counts(show):
    ui = show([[0, 0], [1, 1], [2, 0]], [0, 1, 0], counts=[100, 200, 400])
    shot = Shot(ui, ui.canvas)
    small, large = (shot.count(LIGHT.class_color(0), spot, 20) for spot in ((0, 0), (2, 0)))
    assert 3.5 < large / small < 5.5  # the rim takes more of the small one
    points = np.random.default_rng(0).normal(size=(20_000, 2)).repeat(2, axis=0)
    ui = show(points, [0, 1] * 20_000, counts=[1, 50] * 20_000)
    assert Shot(ui, ui.canvas).count(LIGHT.class_color(1), (0, 0)) > 20
