"""Bytes to text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, TextIO

from logreg_gui.core.messages import Action, InputError, Kind, Message
from logreg_gui.core.progress import report
from logreg_gui.files.reading.formats import NOT_TEXT

_USUAL_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
_SAMPLE_BYTES = 1 << 16


def guess_encoding(file: BinaryIO) -> str:
    from charset_normalizer import from_bytes

    # Tables are full of digits and punctuation, which the default threshold takes for garbage.
    matches = from_bytes(_telling_part(file), cp_isolation=_USUAL_ENCODINGS, threshold=10)
    if not matches:
        raise InputError(NOT_TEXT, Action.CHOOSE_ENCODING)
    # Other text is hardly ever valid UTF-8 by chance, which outweighs how it reads.
    best = min(matches, key=lambda match: match.encoding != "utf_8")
    return codecs.lookup(best.encoding).name


def encoding_notes(guessed: str) -> tuple[Message, ...]:
    if guessed.startswith("utf"):
        return ()
    name = "Windows-1252 (Western)" if guessed == "cp1252" else "GBK (Chinese)"
    text = "The encoding is guessed to be {name}. If letters look wrong, choose another."
    return (Message(text, Kind.GUESS, name=name),)


def _telling_part(file: BinaryIO) -> bytes:
    """The first block that is more than ASCII, since ASCII says nothing of the encoding."""
    file.seek(0)
    while block := file.read(_SAMPLE_BYTES):
        if b"\0" in block:
            return block
        if not block.isascii():
            return block + file.readline()
        report(0.0)
    return b""


@contextmanager
def decoded(file: BinaryIO, encoding: str) -> Iterator[TextIO]:
    """The file as text, with every kind of line end as a line feed."""
    file.seek(0)
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        text = io.TextIOWrapper(file, codec)
    except (LookupError, ValueError):
        wording = "“{encoding}” is not the name of a text encoding."
        raise InputError(wording, encoding=encoding) from None
    try:
        yield text
    except UnicodeError as error:
        wording = "Line {line} is not {encoding} text. Choose another encoding."
        raise InputError(wording, line=_line_of(error, file, codec), encoding=encoding) from None
    finally:
        text.detach()


def _line_of(error: UnicodeError, file: BinaryIO, codec: str) -> int:
    if not isinstance(error, UnicodeDecodeError):
        return 1
    position = max(0, file.tell() - len(error.object) + error.start)
    file.seek(0)
    before = file.read(position).decode(codec, errors="replace")
    return io.StringIO(before, newline=None).read().count("\n") + 1
