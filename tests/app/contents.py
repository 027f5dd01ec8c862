"""What a work holds, read off its arrays, to compare works without lrgui's own idea of a version."""

from lrgui.app.persistence.experiments import work_from
from lrgui.files.experiment import saved as experiment
from lrgui.model.training.recording import Recording


def content(work, *, starts=True):
    """Without `starts`, a run that has taken no step counts for its settings alone."""

    def steps(run):
        is_recorded = isinstance(run, Recording) and (starts or run.last > 0)
        return run.weights.tobytes() if is_recorded else b""

    runs = work.runs
    compared = [(repr(run.settings), steps(run)) for run in runs.compared]
    checked = (runs.checked.weights.tobytes(), repr(runs.checked.report)) if runs.checked else ()
    dataset = work.dataset
    arrays = [array.tobytes() for name, array in dataset.row_values.items() if name != "table_rows"]
    points = arrays, repr((dataset.features, dataset.label_name, dataset.class_names, dataset.fills_missing))
    return points, repr(work.settings), runs.is_live, steps(runs.main), compared, checked


def loaded(path):
    return work_from(experiment.load(path), path.name, path.parent)
