"""Names the formats that people bring but lrgui does not read, so that the message can say what to do."""

import re

from lrgui.common.messages import InputError

_PACKED = {
    rb"\x1f\x8b": "gzip",
    rb"BZh\d1AY": "bzip2",
    rb"\xfd7zXZ": "xz",
    rb"7z\xbc\xaf": "7z",
    rb"Rar!\x1a": "RAR",
}
_TEXT_START = rb"(\xef\xbb\xbf)?\s*"
_OTHER = {
    rb"# Created by Octave": "Octave",
    rb"\x93NUMPY": "NumPy",
    rb"\x80[\x02-\x05]": "Python pickle",
    rb"PAR1\x15": "Parquet",
    rb"ARROW1\0": "Feather",
    rb"\x89HDF": "HDF5",
    rb"SQLite format 3\0": "SQLite",
    rb"%PDF-": "PDF",
    rb"\{\\rtf": "RTF",
    rb"\x89PNG": "PNG",
    rb"\xff\xd8\xff": "JPEG",
    _TEXT_START + rb'(\{\s*"|\[\s*(\{|\[[ \r]*\n))': "JSON",
    _TEXT_START + rb"(?i:<!doctype html|<html\b|<table\b)": "HTML",
    _TEXT_START + rb"<\?xml": "XML",
}
_BY_SUFFIX = {".rds": "R", ".rda": "R", ".rdata": "R", ".sas7bdat": "SAS"}


def refuse_other_format(start: bytes, suffix: str) -> None:
    if name := _BY_SUFFIX.get(suffix.lower()) or _first_match(_OTHER, start):
        raise InputError("lrgui does not read {format} files. Save the table as CSV or xlsx.", format=name)
    if name := _first_match(_PACKED, start):
        raise InputError("It is packed with {format}. Unpack it and open the table inside.", format=name)


def _first_match(signatures: dict[bytes, str], start: bytes) -> str | None:
    return next((name for signature, name in signatures.items() if re.match(signature, start)), None)
