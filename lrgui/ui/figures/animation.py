"""A run as a GIF, paced like Auto."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QColor, QImage

from lrgui.app.frame import Frame
from lrgui.app.training import pacing
from lrgui.common.cancellation import Progress
from lrgui.files.atomic import replacing
from lrgui.model.results.predictor import Predictor
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem
from lrgui.model.training.recording import Recording
from lrgui.ui import theme
from lrgui.ui.figures.figure import Figure, completed
from lrgui.ui.figures.stills import as_pillow

_TICK_MILLISECONDS = 60
_FIRST_HOLD_MILLISECONDS, _LAST_HOLD_MILLISECONDS = 400, 1800


def played_out(frame: Frame, progress: Progress) -> Frame:
    """The frame with all of its runs trained to their ends."""

    def finish(run: Recording) -> Recording:
        if run.is_finished:
            return run
        trainer = Trainer.resuming(Problem.shared(run.dataset, run.settings), run.detached())
        return trainer.finish(lambda sofar: progress(sofar.last / sofar.settings.iterations))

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


def images(figure: Figure, frame: Frame) -> Iterator[QImage]:
    """Call it on the GUI thread."""
    run = frame.recording
    assert run is not None
    for cursor in schedule(frame):
        iteration = min(cursor, run.last)
        moment = replace(frame, cursor=cursor, iteration=iteration, predictor=Predictor.at(run, iteration))
        yield completed(figure.image(moment, 1))


def write(path: Path, pictures: Iterable[QImage], frame: Frame, progress: Progress) -> None:
    durations = list(schedule(frame).values())

    def indexed() -> Iterator[Image.Image]:
        for count, picture in enumerate(pictures):
            progress(count / len(durations))
            yield _indexed(as_pillow(picture))

    with replacing(path) as file:
        frames = indexed()
        next(frames).save(
            file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0, optimize=False
        )


def _indexed(image: Image.Image) -> Image.Image:
    return image.quantize(palette=_palette(theme.for_paper()), dither=Image.Dither.NONE)


@cache
def _palette(paper: theme.Theme) -> Image.Image:
    """One palette for all frames, so that nothing shimmers: each ink, thinned with each background."""
    # Pillow looks colors up with six bits a channel, so a fainter tint would take the place of white.
    tints = [
        paper.tint(color, share / 88).name()
        for color in (paper.class_color(0), paper.class_color(1))
        for share in range(3, 23)
    ]
    colors = [QColor(name) for name in (paper.surface, *tints)]
    inks = (paper.ink, paper.class_color(0), paper.class_color(1), paper.accent, paper.warning)
    for ground in (paper.surface, tints[19], tints[39]):
        colors += [
            replace(paper, surface=ground).tint(ink, share / 10) for ink in inks for share in range(1, 11)
        ]
    colors += [
        paper.tint(paper.compared_pen(index).color().name(), share / 7)
        for index in range(7)
        for share in range(1, 8)
    ]
    colors += [paper.tint(paper.ink, share / 100) for share in (4, 7, 15)]
    colors += [
        replace(paper, surface=paper.class_color(0)).tint(paper.class_color(1), share / 12)
        for share in range(1, 12)
    ]
    palette = Image.new("P", (1, 1))
    palette.putpalette(
        [channel for color in colors for channel in (color.red(), color.green(), color.blue())]
    )
    return palette
