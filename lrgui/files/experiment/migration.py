"""Brings what an earlier release saved into today's form."""

from typing import Any

import numpy as np

Form = dict[str, Any]

_VERSION_1_TOLERANCE = 1e-6  # by which version 1 judged a run that never stopped early


def from_version_1(content: Form) -> Form:
    dataset = dict(content["dataset"])
    dataset["features"] = [{"name": name} for name in dataset.pop("feature_names")]
    dataset["y"] = dataset["y"].astype(np.int8)
    return {
        "dataset": dataset,
        "settings": _settings(content["settings"]),
        "recording": content["recording"] and _run(content["recording"]),
        "cursor": content["cursor"],
        "compared_runs": [_run(run) for run in content["rivals"]],
    }


def window_from_version_1(window: Any) -> Any:
    match window:
        case {"view": {"adds_green": bool(adds_green), **view}}:
            return window | {"view": view | {"adds_label": int(adds_green)}}
    return window


def _settings(old: Form) -> Form:
    """Version 1's settings, with the tolerance for the loss that keeps each run's status what it was."""
    return old | {"tolerance": old["tolerance"] or _VERSION_1_TOLERANCE, "early_stop": old["tolerance"] > 0}


def _run(old: Form) -> Form:
    changes = [change | {"settings": _settings(change["settings"])} for change in old["changes"]]
    is_in_u = old["terms"] is not None and changes[0]["settings"]["standardize"]
    return old | {
        "changes": changes,
        "inputs": old["inputs"] if is_in_u else None,
        "scaling": old["terms"] or old["inputs"],
        "optimum": old["optimum"] and _optimum(old["optimum"]),
    }


def _optimum(old: Form) -> Form:
    return {
        "outcome": {True: "separable", False: "found"}[old["separable"]],
        "loss": old["loss"],
        "weights": old["weights"],
        "flat": None if old["unique"] else np.empty((0, len(old["weights"]))),
    }
