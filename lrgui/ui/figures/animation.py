"""A run as a GIF, paced like Auto."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtGui import QColor, QImage

from lrgui.app.frame import Frame
from lrgui.app.training import pacing
from lrgui.common.cancellation import report_progress
from lrgui.files.atomic import replacing
from lrgui.model.results.predictor import Predictor
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording
from lrgui.ui import theme
from lrgui.ui.canvas.fields import SHADE
from lrgui.ui.figures.figure import Figure, completed
from lrgui.ui.figures.stills import as_pillow

_TICK_MILLISECONDS = 60
_FIRST_HOLD_MILLISECONDS, _LAST_HOLD_MILLISECONDS = 400, 1800


def played_out(frame: Frame) -> Frame:
    """The frame with all of its runs trained to their ends."""

    def finish(run: Recording) -> Recording:
        if run.is_finished:
            return run
        trainer = Trainer.resuming(Problem.shared(run.dataset, run.settings), run.detached())
        return trainer.finish(lambda sofar: report_progress(sofar.last / sofar.settings.iterations))

    own, *compared = map(finish, frame.runs)
    return replace(frame, recording=own, compared_runs=tuple(compared), previous_loss=None)


def schedule(frame: Frame) -> dict[int, int]:
    """For each iteration that is shown, for how many milliseconds."""
    length = max(run.last for run in frame.runs)
    shown, position = Counter({0: _FIRST_HOLD_MILLISECONDS}), 0.0
    while position < length:
        shown[int(position)] += _TICK_MILLISECONDS
        position = pacing.moved(position, _TICK_MILLISECONDS / 1000, pacing.AUTO, length)
    shown[length] += _LAST_HOLD_MILLISECONDS
    return shown


def images(figure: Figure) -> Iterator[QImage]:
    """Call it on the GUI thread."""
    frame, run = figure.frame, figure.frame.recording
    assert run is not None
    for cursor in schedule(frame):
        iteration = min(cursor, run.last)
        moment = replace(frame, cursor=cursor, iteration=iteration, predictor=Predictor.at(run, iteration))
        yield completed(figure.image(1, moment))


def write(path: Path, pictures: Iterable[QImage], frame: Frame) -> None:
    durations = list(schedule(frame).values())
    palette = _palette(theme.for_paper(), len(frame.dataset.class_names))

    def indexed() -> Iterator[Image.Image]:
        for count, picture in enumerate(pictures):
            report_progress(count / len(durations))
            yield as_pillow(picture).quantize(palette=palette, dither=Image.Dither.NONE)

    with replacing(path) as file:
        frames = indexed()
        next(frames).save(
            file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0, optimize=False
        )


@cache
def _palette(paper: theme.Theme, class_count: int) -> Image.Image:
    """One palette for all frames, so that nothing shimmers: each ink, thinned with each background."""
    classes = [paper.class_color(label) for label in range(class_count)]

    def ramps(ground: str, inks: Iterable[str], steps: int, low: float = 0, high: float = 1) -> list[QColor]:
        shares = np.linspace(low, high, steps + 1)[1:]
        return [replace(paper, surface=ground).tint(ink, share) for ink in inks for share in shares]

    colors = ramps(paper.surface, classes, min(20, 80 // class_count), high=SHADE)
    colors += ramps(paper.surface, classes, min(8, 40 // class_count), SHADE)
    colors += ramps(paper.surface, (paper.ink, paper.accent, paper.warning), 10)
    colors += ramps(paper.surface, [paper.compared_pen(index).color().name() for index in range(7)], 4)
    colors += [paper.tint(paper.ink, share) for share in (0.04, 0.07, 0.15)]
    for color, following in zip(classes, classes[1:] + classes[:1], strict=True):
        colors += ramps(paper.tint(color, SHADE).name(), [paper.ink], min(10, 40 // class_count), high=0.9)
        colors += ramps(color, [following], min(6, 30 // class_count), high=0.85)  # as a density mixes them
    # Pillow looks colors up with six bits a channel, so a very faint tint would take the place of white.
    rgb = np.array([color.getRgb() for color in (QColor(paper.surface), *colors)], np.uint8)[:, :3]
    palette = Image.new("P", (1, 1))
    palette.putpalette(rgb[0].tobytes() + rgb[rgb.min(axis=1) < 247].tobytes())
    return palette
