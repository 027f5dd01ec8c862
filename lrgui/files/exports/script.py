"""A run as a standalone NumPy script. Names from the user's file enter it only through repr."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from pprint import pformat

import numpy as np

from lrgui.common.arrays import Floats
from lrgui.common.cancellation import Progress, blocks, no_progress
from lrgui.explain.script.training import constants, functions
from lrgui.files.atomic import replacing
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.recording import Recording

MAX_INLINE_NUMBERS = 20_000

_STANDARDIZE = '''
def standardize(columns):
    """The columns with mean 0 and standard deviation 1, and the center and scale that did it."""
    varies = np.ptp(columns, axis=0) > 0
    center = np.where(varies, columns.mean(axis=0), columns[0])
    scale = np.where(varies, columns.std(axis=0), 1)
    return (columns - center) / scale, center, scale
'''

_POLYNOMIAL = '''
def polynomial(x, degree):
    """A column for each product of up to `degree` features."""
    features, orders = range(x.shape[1]), range(1, degree + 1)
    terms = [term for order in orders for term in combinations_with_replacement(features, order)]
    return np.column_stack([x[:, term].prod(axis=1) for term in terms])
'''


def export_script(path: Path, recording: Recording, iteration: int, progress: Progress = no_progress) -> None:
    """Many points go into a new file beside the script."""
    is_large = recording.dataset.x.size > MAX_INLINE_NUMBERS
    with ExitStack() as undo:
        with replacing(path) as file:
            points_path = _reserve_beside(path.resolve()) if is_large else None
            if points_path:
                undo.callback(points_path.unlink)
                _write_points(points_path, recording, progress)
            file.write(_script(recording, iteration, points_path).encode())
            progress(1.0)
        undo.pop_all()


def _script(recording: Recording, iteration: int, points_path: Path | None) -> str:
    settings, dataset = recording.settings, recording.dataset
    terms = recording.transform.term_names()
    imports = ["import sys"] * (not "".join(terms).isascii())
    imports += ["from itertools import combinations_with_replacement"] * (settings.degree > 1)
    imports += ["from pathlib import Path"] * bool(points_path)
    head = [
        f'"""Logistic regression, as lrgui trained it. Solver: {SOLVERS[settings.solver].title}.\n\n'
        "X has a row for each point and ends in a column of ones, so the last weight in w is the intercept.\n"
        'y is 1 for green and 0 for red, and P(green) = sigmoid(X @ w).\n"""',
        "\n".join(imports),
        "import numpy as np",
        constants(recording, iteration),
    ]
    parts = ["\n\n".join(filter(None, head)), *functions(recording, iteration)]
    parts += [_STANDARDIZE] * (settings.standardize and (settings.degree > 1 or not dataset.placed))
    parts += [_POLYNOMIAL] * (settings.degree > 1)
    comparison = (
        f"# lrgui got {recording.loss[iteration]:.9g}. An unsteady run magnifies rounding, and can differ."
    )
    parts.append("\n".join([*_data(recording, points_path), "", *_run(recording, terms), comparison]))
    return "\n\n\n".join(part.strip() for part in parts) + "\n"


def _data(recording: Recording, points_path: Path | None) -> Iterator[str]:
    yield "# The features, then the class" + (
        "." if recording.is_test is None else ", then 1 for a test point."
    )
    if points_path:
        yield f"POINTS = np.load(Path(__file__).resolve().with_name({points_path.name!r}))"
    else:
        yield f"POINTS = {_matrix(_points(recording, slice(None)))}"


def _run(recording: Recording, terms: tuple[str, ...]) -> Iterator[str]:
    settings, inputs, start = (
        recording.settings,
        recording.transform.inputs or recording.transform.scaling,
        recording.weights[0],
    )
    if recording.is_test is None:
        yield "x, y = POINTS[:, :-1], POINTS[:, -1]"
    else:
        yield "training = POINTS[POINTS[:, -1] == 0]  # nothing is learned from the test points"
        yield "x, y = training[:, :-2], training[:, -2]"
    if settings.standardize and recording.dataset.placed:
        yield "# Points placed by hand have a fixed scale, which stays put while more are added."
        yield f"center, scale = np.array({inputs.center.tolist()}), np.array({inputs.scale.tolist()})"
        yield "x = (x - center) / scale"
    elif settings.standardize:
        yield "x, center, scale = standardize(x)"
    if settings.degree > 1:
        yield f"x = polynomial(x, degree={settings.degree})"
        if settings.standardize:
            yield "x, term_center, term_scale = standardize(x)"
    yield "X = np.column_stack([x, np.ones(len(y))])\n"
    yield _assignment("start", start.tolist()) if start.any() else f"start = [0.0] * {len(start)}"
    yield "w = train(np.array(start))\n"
    if settings.standardize:
        prefix = "term_" * (settings.degree > 1)
        yield (
            "# The weights on u = (feature - center) / scale."
            if prefix
            else "# Back to the data's own units."
        )
        yield f"coefficients = w[:-1] / {prefix}scale\nintercept = w[-1] - coefficients @ {prefix}center\n"
    else:
        yield "coefficients, intercept = w[:-1], w[-1]\n"
    yield _assignment("names", [*terms, "intercept"])
    if not "".join(terms).isascii():
        yield 'sys.stdout.reconfigure(errors="backslashreplace")  # the terminal may lack a character'
    yield 'for name, weight in zip(names, [*coefficients, intercept]):\n    print(f"{weight:20.12g}  {name}")'
    if recording.transform.is_written_in_u:
        yield 'print("u has center", center, "and scale", scale)'
    yield 'print(f"loss after {STEPS} steps: {loss(w):.9g}")'


def _assignment(name: str, values: list[object]) -> str:
    return f"{name} = " + pformat(values, width=100, compact=True).replace("\n", "\n" + " " * (len(name) + 3))


def _matrix(rows: Floats) -> str:
    lines = (", ".join(repr(value).removesuffix(".0") for value in row) for row in rows.tolist())
    return "np.array([\n" + "".join(f"    [{line}],\n" for line in lines) + "], dtype=float)"


def _points(recording: Recording, rows: slice) -> Floats:
    columns = (recording.dataset.x, recording.dataset.y, recording.is_test)
    return np.column_stack([column[rows] for column in columns if column is not None])


def _reserve_beside(script: Path) -> Path:
    path, number = script.with_name(f"{script.stem}-points.npy"), 1
    while True:
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            return path
        number += 1
        path = script.with_name(f"{script.stem}-points-{number}.npy")


def _write_points(path: Path, recording: Recording, progress: Progress) -> None:
    rows, columns = len(recording.dataset), _points(recording, slice(0)).shape[1]
    with replacing(path) as file:
        header = {"descr": np.dtype(float).str, "fortran_order": False, "shape": (rows, columns)}
        np.lib.format.write_array_header_1_0(file, header)
        for block in blocks(rows):
            progress(block.start / rows)
            file.write(_points(recording, block).tobytes())
