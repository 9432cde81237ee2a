"""The data sets that come with the program."""

from collections.abc import Callable
from dataclasses import dataclass

from logreg_gui.bundled import resource
from logreg_gui.core.document import Document, points_document
from logreg_gui.files.reading import read_table


@dataclass(frozen=True)
class Sample:
    title: str
    build: Callable[[], Document]
    note: str


SAMPLES = {
    "testset": Sample(
        "testSet.txt (generated)",
        lambda: points_document(read_table(resource("samples/testSet.txt")).table),
        "These points were generated to look like the textbook's testSet.txt. "
        "Open the book's own file to get the book's digits.",
    ),
}
