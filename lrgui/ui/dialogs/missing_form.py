"""The import dialog's controls for missing values. Each says how many rows it would keep."""

import re
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from lrgui.files.columns.missing_values import LikelyCode
from lrgui.files.columns.roles import Review, with_missing
from lrgui.files.tables.wording import row_count, shortened
from lrgui.ui.dialogs.class_form import Change
from lrgui.ui.translation import tr, without_mnemonic
from lrgui.ui.widgets.controls import Choices, button
from lrgui.ui.widgets.field import Field
from lrgui.ui.widgets.layout import column, labeled

_WIDTH = 272


class MissingForm(QWidget):
    def __init__(self, change: Change) -> None:
        super().__init__()
        self._change = change
        self._offered: LikelyCode | None = None
        tip = tr("Values that mean missing, between commas. age=999 applies to one column.")
        self._codes = Field(tr("Missing codes"), tip, self._set_codes, is_number=False)
        self._codes.setPlaceholderText(tr("such as 999"))
        tip = tr("A gap is filled with the training rows' median, or their commonest level")
        self._fill: Choices[bool] = Choices(
            tr("Rows with gaps"), tip, lambda fill: change(partial(replace, fill=fill))
        )
        self._fill_row = labeled(self._fill, _WIDTH)
        self._offer = button(tr("Treat it as missing"), "", self._accept_offer, "link")
        self.setLayout(column(self._offer, labeled(self._codes, _WIDTH), self._fill_row, spacing=4))

    def show_review(self, review: Review) -> None:
        self._codes.show_value(", ".join(review.choice.missing))
        skipping = tr("skip them: keeps {rows}", rows=row_count(review.rows_by_fill[0]))
        filling = tr("fill them in: keeps {rows}", rows=row_count(review.rows_by_fill[1]))
        self._fill.set_entries([(skipping, False), (filling, True)])
        self._fill.show_value(review.choice.fill)
        self._fill_row.setVisible(review.choice.fill or len(set(review.rows_by_fill)) > 1)
        self._offer.setVisible(review.offer is not None)
        if review.offer:
            self._offered, rows = review.offer
            text = tr(
                "Treat {value} in {column} as missing: keeps {rows}",
                value=self._offered.value,
                column=shortened(self._offered.column),
                rows=row_count(rows),
            )
            self._offer.setText(without_mnemonic(text))

    def _set_codes(self, text: str) -> None:
        codes = tuple(filter(None, map(str.strip, re.split(r"[,，、;；]", text))))
        self._change(partial(replace, missing=codes))

    def _accept_offer(self) -> None:
        if self._offered:
            self._change(partial(with_missing, code=self._offered))
