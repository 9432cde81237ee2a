"""Recognises workbooks, and the formats that are refused by name so as not to be misread."""

import re

from logreg_gui.core.messages import Action, InputError, Unreadable

NOT_TEXT = "This is a binary file, not a table. If it is text after all, give its encoding."

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SIGNATURES = {
    b"%PDF-": "a PDF document",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"\x1f\x8b": "a gzip archive",
    b"PAR1\x15": "a Parquet file",
    b"\x93NUMPY": "a NumPy array file",
    b"\x89HDF": "an HDF5 file",
    b"MATLAB 5.0 MAT": "a MATLAB file",
    b"SQLite format 3": "an SQLite database",
    b"$FL2": "an SPSS file",
    b"<stata_dta>": "a Stata file",
}
_ORANGE_TYPE = r"(?:[cdst]|continuous|discrete|string|time|[^\t\n ]+(?: [^\t\n ]+)+|)"
_ORANGE_ROLE = r"(?:class|meta|ignore|weight|[cmiw]|\w+=[^\t\n]*|)"
_TEXT_FORMATS = {
    "in the LIBSVM format": r"\A(?:#.*\n)*(?:[+-]?[\d.,]++(?:[ \t]+(?:qid|\d+):[+-]?[\d.eE+-]++)++"
    r"[ \t]*(?:#.*)?(?:\n|\Z))+\s*\Z",
    "in Weka's ARFF format": r"(?im)^[ \t]*@(?:relation|attribute)[ \t]",
    "in Orange's .tab format": rf"\A.*\t.*\n(?=.*\b(?:[cd]|continuous|discrete)\b)"
    rf"(?:{_ORANGE_TYPE}\t)++{_ORANGE_TYPE}\n(?:{_ORANGE_ROLE}\t)*+{_ORANGE_ROLE}\n",
    "JSON": r'\A\s*(?:\{\s*["}]|\[\s*[\[{])',
    "HTML or XML": r"(?i)\A\s*<(?:\?xml|!doctype|html|table)",
}
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19]")
_CLOCK_TIMES = re.compile(r"(?:[\d.+-]+[ \t]+\d\d?:[0-5]\d\s*)+")


def is_workbook(start: bytes) -> bool:
    return start.startswith(_WORKBOOK_SIGNATURES)


def refuse_other_binary_formats(start: bytes) -> None:
    for signature, name in _SIGNATURES.items():
        if start.startswith(signature):
            raise _refusal(name)


def refuse_other_text_formats(head: str) -> None:
    if len(_CONTROL_CHARACTER.findall(head)) > len(head) // 100:
        raise InputError(NOT_TEXT, Action.CHOOSE_ENCODING)
    for name, pattern in _TEXT_FORMATS.items():
        if re.search(pattern, head) and not _CLOCK_TIMES.fullmatch(head):
            raise _refusal(name)


def _refusal(name: str) -> Unreadable:
    text = "This is {name}, which cannot be read here. Save the data as CSV or as an xlsx workbook."
    return Unreadable(text, name=name)
