"""A run's diagnosis in words, with its fix as options to paste."""

from lrgui.explain.diagnosis import Fix, diagnose
from lrgui.files.columns.options import quoted
from lrgui.files.experiment.saved import is_experiment
from lrgui.files.request import FileRequest
from lrgui.files.runs import Run


def advice(run: Run, source: FileRequest) -> str | None:
    found = diagnose(run.recording, run.recording.last)
    if found is None:
        return None
    return f"{found.message} {_how(found.fix, run, source)}" if found.fix else str(found.message)


def _how(fix: Fix, run: Run, source: FileRequest) -> str:
    if fix.unused_feature is None:
        return f"{fix.title}: {' '.join(_option(*change) for change in sorted(fix.changes.items()))}"
    if is_experiment(source.path):
        return f"{fix.title} in the window."
    dataset = run.recording.dataset
    column = dataset.table[dataset.formula.feature_names[fix.unused_feature]]
    if source.choice.features or source.choice.formula:
        return f"{fix.title}: take it off --{'features' if source.choice.features else 'formula'}."
    is_named = column.header == column.name and f"{column.name}.1" not in dataset.table.names
    return f"{fix.title}: --unused {quoted(column.name) if is_named else (column.position or 0) + 1}"


def _option(name: str, value: object) -> str:
    if name == "standardize":
        return "without --no-standardize" if value else "--no-standardize"
    return f"--{name.replace('_', '-')} {','.join(map(str, value)) if isinstance(value, tuple) else value}"
