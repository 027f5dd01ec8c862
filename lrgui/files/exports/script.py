"""Saving a run as a standalone NumPy script."""

from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np

from lrgui.common.cancellation import blocks, report_progress
from lrgui.explain.script import points, script
from lrgui.files.atomic import replacing
from lrgui.model.training.recording import Recording

MAX_INLINE_NUMBERS = 20_000


def export_script(path: Path, recording: Recording, iteration: int) -> None:
    """Writes the script. If it has many points, they go into a new file beside it."""
    is_large = recording.dataset.x.size > MAX_INLINE_NUMBERS
    with ExitStack() as undo:
        with replacing(path) as file:
            points_path = _reserve_beside(path.resolve()) if is_large else None
            if points_path:
                undo.callback(points_path.unlink)
                _write_points(points_path, recording)
            file.write(script(recording, iteration, points_path.name if points_path else None).encode())
            report_progress(1.0)
        undo.pop_all()


def _reserve_beside(script: Path) -> Path:
    path, number = script.with_name(f"{script.stem}-points.npy"), 1
    while True:
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            return path
        number += 1
        path = script.with_name(f"{script.stem}-points-{number}.npy")


def _write_points(path: Path, recording: Recording) -> None:
    rows, columns = len(recording.dataset), points(recording, slice(0)).shape[1]
    with replacing(path) as file:
        header = {"descr": np.dtype(float).str, "fortran_order": False, "shape": (rows, columns)}
        np.lib.format.write_array_header_1_0(file, header)
        for block in blocks(rows):
            report_progress(block.start / rows)
            file.write(points(recording, block).tobytes())
