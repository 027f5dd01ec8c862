"""The import dialog's controls for how cells are read: missing values, letter case and the decimal mark."""

import re
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from lrgui.common.wording import row_count, shortened
from lrgui.files.columns.cell_choice import LikelyCode
from lrgui.files.columns.roles import Review, with_missing
from lrgui.model.data.letter_case import Case, case_notes
from lrgui.ui.dialogs.class_form import Change
from lrgui.ui.translation import tr, without_mnemonic
from lrgui.ui.widgets.controls import Choices, button
from lrgui.ui.widgets.field import Field
from lrgui.ui.widgets.layout import column, labeled

_WIDTH = 272


class CellForm(QWidget):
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
        self._case: Choices[Case] = Choices(
            tr("Letter case"),
            tr("Whether spellings that differ only in case are different levels"),
            lambda case: change(partial(replace, case=case)),
            [(tr("AA and aa are different levels"), "keep"), (tr("AA and aa are one level"), "ignore")],
        )
        self._decimal: Choices[str] = Choices(
            tr("Decimal mark"),
            tr("For numbers such as 1,234, which can be read in two ways"),
            lambda mark: change(partial(replace, decimal=mark)),
            [(tr("point: 1,234 is 1234"), "point"), (tr("comma: 1,234 is 1.234"), "comma")],
        )
        self._case_row, self._decimal_row = labeled(self._case, _WIDTH), labeled(self._decimal, _WIDTH)
        rows = self._case_row, self._decimal_row, labeled(self._codes, _WIDTH), self._fill_row
        self.setLayout(column(self._offer, *rows, spacing=4))

    def show_review(self, review: Review) -> None:
        self._codes.show_value(", ".join(review.choice.missing))
        skipping = tr("skip them: keeps {rows}", rows=row_count(review.rows_by_fill[0]))
        filling = tr("fill them in: keeps {rows}", rows=row_count(review.rows_by_fill[1]))
        self._fill.set_entries([(skipping, False), (filling, True)])
        self._fill.show_value(review.choice.fill)
        self._fill_row.setVisible(review.choice.fill or len(set(review.rows_by_fill)) > 1)
        used = [
            each for each, role in zip(review.table.columns, review.roles, strict=True) if role != "unused"
        ]
        self._case.show_value(review.choice.case or "ignore")
        self._case_row.setVisible(review.choice.case is not None or any(map(case_notes, used)))
        doubtful = next((each.notation for each in used if each.other_reading), None)
        is_comma = doubtful is not None and (doubtful.decimal == "," or doubtful.thousands == ".")
        self._decimal.show_value(review.choice.decimal or ("comma" if is_comma else "point"))
        self._decimal_row.setVisible(bool(review.choice.decimal or doubtful))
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
