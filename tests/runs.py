from lrgui.common.parallel import CORES
from lrgui.model.training.loop import Trainer
from lrgui.model.training.problem import Problem


def train(dataset, settings):
    """The Recording of a whole run on all cores."""
    dataset = settings.points(dataset.table) if any(settings.selection) else dataset
    return Trainer.starting(Problem(dataset, settings, CORES), settings).finish()
