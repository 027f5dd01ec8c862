"""JSON with arrays in it, kept in a zip. The arrays' bytes follow each other in one member."""

import json
import math
from collections.abc import Iterator
from typing import Any
from zipfile import ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from numpy.typing import NDArray

from lrgui.common.cancellation import report_progress

_ARRAYS = "arrays.bin"
_TYPES = {"float64": "<f8", "int64": "<i8", "int32": "<i4", "int16": "<i2", "int8": "i1", "bool": "u1"}
_BLOCK_VALUES = 500_000


def write_json(archive: ZipFile, name: str, content: object) -> list[NDArray[Any]]:
    """Returns the arrays in `content`, of which only the type and the shape were written."""
    arrays = []

    def describe(value: object) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise TypeError(f"{value!r} cannot be saved")
        arrays.append(value)
        return {"array": value.dtype.name, "shape": value.shape}

    archive.writestr(ZipInfo(name), json.dumps(content, default=describe))
    return arrays


def write_arrays(archive: ZipFile, arrays: list[NDArray[Any]]) -> None:
    total, done = sum(array.size for array in arrays), 0
    with archive.open(ZipInfo(_ARRAYS), "w", force_zip64=True) as member:
        for array in arrays:
            for block in _blocks(array):
                report_progress(done / total)
                member.write(block.astype(_TYPES[array.dtype.name]).tobytes())
                done += block.size


def check_members(archive: ZipFile, file_size: int) -> None:
    """Refuses packed or locked members, so that reading needs no more memory than the file's size."""
    for member in archive.infolist():
        is_encrypted = member.flag_bits & 1
        if member.compress_type != ZIP_STORED or is_encrypted or member.file_size > file_size:
            raise BadZipFile(member.filename)


def read_with_arrays(archive: ZipFile, name: str) -> Any:
    total = archive.getinfo(_ARRAYS).file_size
    with archive.open(_ARRAYS) as member:

        def fill(entry: dict[str, Any]) -> object:
            if "array" not in entry:
                return entry
            stored, shape = np.dtype(_TYPES[entry["array"]]), [int(length) for length in entry["shape"]]
            if math.prod(shape) * stored.itemsize > total - member.tell():
                raise BadZipFile(_ARRAYS)
            array = np.empty(shape, entry["array"])
            for block in _blocks(array):
                report_progress(member.tell() / total)
                block[:] = np.frombuffer(member.read(block.size * stored.itemsize), stored).reshape(
                    block.shape
                )
            return array

        content = json.loads(archive.read(name), object_hook=fill)
        if member.read(1):  # the checksum is compared only at the member's end
            raise BadZipFile(_ARRAYS)
    return content


def _blocks(array: NDArray[Any]) -> Iterator[NDArray[Any]]:
    if array.size:
        rows = max(1, _BLOCK_VALUES // array[0].size)
        for start in range(0, len(array), rows):
            yield array[start : start + rows]
