"""What the Export and Copy commands do. Their libraries are imported on first use."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStringListModel
from PySide6.QtGui import QGuiApplication, QImage

from lrgui.app.workspace import Workspace
from lrgui.common.messages import InputError, Message
from lrgui.explain.equation import LATEX, Notation, equations, u_definitions
from lrgui.files.exports.clipboard import FILE_FORMATS, Texts, pasteable_html, tab_separated, write_table
from lrgui.files.exports.tables import export_history, export_points
from lrgui.files.request import FileRequest
from lrgui.model.training.recording import Recording
from lrgui.ui.commands.table_exports import TABLES
from lrgui.ui.dialogs.paths import ask_to_save
from lrgui.ui.file_menu import FileMenu
from lrgui.ui.translation import class_text, tr

_COPIED_DIGITS = 6
_CSV = {"CSV": ".csv"}


class Exports:
    def __init__(self, workspace: Workspace, files: FileMenu) -> None:
        self._workspace, self._files = workspace, files

    def points(self) -> None:
        dataset, predictor = self._workspace.frame.dataset, self._workspace.frame.predictor
        self._ask(tr("Export points…"), _CSV, "-points", lambda path: export_points(path, dataset, predictor))

    def predictions(self) -> None:
        """Asks for a table of new rows, and then where to write it with the best fit applied."""
        from lrgui.files.exports.predictions import Model, export_predictions
        from lrgui.model.results.report.best_fit import BestFit

        frame, title = self._workspace.frame, tr("Predict new rows…")
        whole, short = tr("CSV, all columns and the probabilities"), tr("CSV, the first column and the class")

        def write(new: Path, path: Path, kind: str) -> list[Message]:
            fit, keep = BestFit.shared(frame.dataset, frame.settings), ["#1"] if kind == short else None
            model = Model(fit.training, fit.predictor, frame.view.threshold)
            notes = export_predictions(path, FileRequest(new, encoding=frame.source.encoding), model, keep)
            return [fit.caveat, *notes] if fit.caveat and not fit.optimum.is_found else notes

        def take(new: Path) -> None:
            def save(path: Path, kind: str) -> None:
                self._files.saving.write(path, lambda: write(new, path, kind))

            suggestion = new.with_name(f"{new.stem}-predicted")
            ask_to_save(self._files.window, title, {whole: ".csv", short: ".csv"}, suggestion, save)

        self._files.ask_for_table(title, take)

    def history(self) -> None:
        run = self._recording()
        self._ask(tr("Export history…"), _CSV, "-history", lambda path: export_history(path, run))

    def script(self) -> None:
        from lrgui.files.exports.script import export_script

        run, iteration = self._recording(), self._workspace.frame.iteration
        title = tr("Export NumPy script…")
        self._ask(title, {"PY": ".py"}, "-run", lambda path: export_script(path, run, iteration))

    def table(self, name: str) -> None:
        texts = self._table_maker(name)
        kinds = dict(zip(("CSV", "Markdown", "LaTeX"), FILE_FORMATS, strict=True))
        self._ask(tr("Export table"), kinds, f"-{name}", lambda path: write_table(path, texts()))

    def copy_table(self, name: str, as_text: Callable[[Texts], str]) -> None:
        texts = self._table_maker(name)

        def write() -> tuple[str, str]:
            rows = texts()
            return as_text(rows), pasteable_html(rows) if as_text is tab_separated else ""

        self._workspace.jobs.start(write, lambda forms: _put_on_clipboard(*forms))

    def report(self) -> None:
        from lrgui.files.exports.report import check_report_name
        from lrgui.ui.figures import background, report

        def take(path: Path) -> None:
            def write(pages: report.Pages) -> None:
                self._files.saving.write(path, lambda: pages.write(path))

            frame = self._workspace.frame
            with self._workspace.attempt():
                check_report_name(path)
                background.paint(
                    self._workspace, lambda: report.Pages.of(frame).painted(), write, output=path
                )

        self._files.ask_for_name(tr("Save report…"), {"HTML": ".html", "PDF": ".pdf"}, "-report", take)

    def picture(self, view: str) -> None:
        from lrgui.ui.figures import background, stills

        def take(path: Path) -> None:
            def write(picture: QImage | bytes) -> None:
                self._files.saving.write(path, lambda: stills.write(path, picture))

            with self._workspace.attempt():
                if path.suffix.lower() not in stills.SUFFIXES:
                    raise InputError(
                        "A picture's name must end in {suffixes}.", suffixes=", ".join(stills.SUFFIXES)
                    )
                background.draw(self._workspace, view, path.suffix.lower(), write, output=path)

        kinds = {suffix[1:].upper(): suffix for suffix in stills.SUFFIXES}
        self._files.ask_for_name(tr("Export picture"), kinds, f"-{view}", take)

    def animation(self) -> None:
        from lrgui.ui.figures.background import AnimationExport

        def take(path: Path) -> None:
            AnimationExport(self._workspace, self._files.saving, frame, path)

        frame = replace(self._workspace.frame, recording=self._recording())
        self._files.ask_for_name(tr("Export animation…"), {"GIF": ".gif"}, "-run", take)

    def copy_picture(self, view: str) -> None:
        from lrgui.ui.figures import background

        background.draw(self._workspace, view, ".png", QGuiApplication.clipboard().setImage)

    def copy_equation(self, notation: Notation) -> None:
        frame = self._workspace.frame
        if frame.predictor:
            model, dataset = frame.predictor, frame.dataset
            lines = equations(model, dataset, partial(class_text, dataset), notation, digits=_COPIED_DIGITS)
            lines += u_definitions(model, dataset.feature_names, notation, _COPIED_DIGITS)
            QGuiApplication.clipboard().setText((r",\quad " if notation is LATEX else "\n").join(lines))

    def _table_maker(self, name: str) -> Callable[[], Texts]:
        """A function, for any thread, that gives this table as it is now."""
        table, frame = TABLES[name], self._workspace.frame
        return partial(table.texts, replace(frame, recording=self._recording()) if table.needs_run else frame)

    def _recording(self) -> Recording:
        if recording := self._workspace.runs.recording:
            return recording
        raise InputError("The run is still being prepared. Try again in a moment.")

    def _ask(self, title: str, kinds: dict[str, str], ending: str, write: Callable[[Path], object]) -> None:
        """Asks for a file's name, and then has `write` write it in the background."""

        def take(path: Path) -> None:
            self._files.saving.write(path, lambda: write(path))

        self._files.ask_for_name(title, kinds, ending, take)


def _put_on_clipboard(text: str, html: str) -> None:
    # Qt must make it: the clipboard can outlive Python, and then crashes on freeing one that Python made.
    model = QStringListModel([text])
    data = model.mimeData([model.index(0)])
    data.clear()
    data.setText(text)
    if html:
        data.setHtml(html)
    QGuiApplication.clipboard().setMimeData(data)
