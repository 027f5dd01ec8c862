"""What the pictures of the best fit share: a slow part, a title, a note, and a reason where there is none."""

from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from lrgui.app.frame import Frame
from lrgui.common.messages import Message
from lrgui.model.results.report.best_fit import BestFit
from lrgui.ui.plots.curves import CurvePlot
from lrgui.ui.plots.viewport import Viewport
from lrgui.ui.translation import words
from lrgui.ui.view import values_at

T = TypeVar("T")

NEEDS_ERRORS = Message("This picture needs standard errors, which this fit does not have.")


@dataclass(frozen=True, eq=False)
class Picture(Generic[T]):
    fit: BestFit
    content: T | Message  # or why there is none


class FitPlot(CurvePlot, Generic[T]):
    view_fields: ClassVar[tuple[str, ...]] = ()  # whose values are the `choices` of `work_out`

    def __init__(self, name: str, title: str, tip: str) -> None:
        super().__init__(name, title, tip, figure=name.endswith("_figure"))
        self.title, self.note = title, ""  # for above and below the plot
        self.picture: Picture[T] | None = None
        self.getAxis("bottom").fewest_parts = 4
        self.setMinimumSize(200, 110)
        self.content_layer = self.add_layer(self._paint_picture, "picture", cached=True)

    @staticmethod
    def work_out(fit: BestFit, choices: list[str]) -> T | Message:
        """The slow part, for any thread."""
        raise NotImplementedError

    def arrange(self, fit: BestFit, content: T) -> None:
        """Sets the axes, the curves, the title and the note."""
        raise NotImplementedError

    def paint_content(self, painter: QPainter, viewport: Viewport, fit: BestFit, content: T) -> None:
        raise NotImplementedError

    @classmethod
    def prepare(cls, frame: Frame) -> Picture[T]:
        fit = BestFit.shared(frame.dataset, frame.settings)
        return Picture(fit, cls.work_out(fit, values_at(frame.view, cls.view_fields)))

    def show_frame(self, frame: Frame, prepared: Picture[T] | None = None) -> None:
        self.show_picture(prepared or self.prepare(frame))

    def show_picture(self, picture: Picture[T] | None) -> None:
        self.picture, self.note = picture, ""
        if picture and not isinstance(picture.content, Message):
            self.arrange(picture.fit, picture.content)
        else:
            self.show_curves([])
            self.show_legend([])
        for side in ("left", "bottom"):
            self.showAxis(side, picture is not None and not isinstance(picture.content, Message))
        self.setAccessibleDescription(self.note)
        self.refresh()

    def draw_label(
        self,
        painter: QPainter,
        text: str,
        spot: QPointF,
        color: str,
        side: float = 0.5,
        has_patch: bool = False,
    ) -> None:
        """Text on a line through `spot`, with this share of it to the left. It stays inside the plot."""
        painter.setFont(self.theme.font(12))
        painter.setPen(QColor(color))
        width = painter.fontMetrics().horizontalAdvance(text)
        left = max(min(spot.x() - side * width, self.area.width - width - 2), 2)
        if has_patch:
            patch = QRectF(left - 2, spot.y() - 8 * self.theme.scale, width + 4, 16 * self.theme.scale)
            painter.fillRect(patch, QColor(f"#d0{self.theme.surface[1:]}"))
        painter.drawText(QPointF(left, spot.y() + 4 * self.theme.scale), text)

    def _paint_picture(self, painter: QPainter, viewport: Viewport) -> None:
        if self.picture is None:
            return
        if isinstance(self.picture.content, Message):
            painter.setFont(self.theme.font(13))
            painter.setPen(QColor(self.theme.muted))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(viewport.rect.adjusted(16, 0, -6, 0), flags, words(self.picture.content))
        else:
            self.paint_content(painter, viewport, self.picture.fit, self.picture.content)
