"""A drag, a brush stroke or an erasure: many changes on screen, but one undo step."""

from lrgui.app.document.document import Document
from lrgui.model.data.edits import Edit


class Gesture:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._base = self._latest = document.dataset
        self._group = object()  # not the gesture itself, or the history would keep its points alive
        self._step_count = len(document.history.undo_steps)

    def become(self, edit: Edit) -> None:
        """`edit` is the whole gesture so far, as a change to the points that it began on."""
        document, steps = self._document, self._document.history.undo_steps
        # Undo, or any other undo step, ends the gesture.
        if document.dataset is self._latest and len(steps) == self._step_count:
            document.edit(edit, self._base, group=self._group)
            self._latest, self._step_count = document.dataset, len(steps)
