"""The data sets that come with the program, or that it generates."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from logreg_gui.bundled import resource
from logreg_gui.core.data.edits import Revision
from logreg_gui.core.data.generators import GENERATORS, Recipe, generate
from logreg_gui.core.data.roles import Columns, propose_columns
from logreg_gui.core.data.split import Holdout
from logreg_gui.core.document import Document, points_document
from logreg_gui.core.messages import Message
from logreg_gui.core.model.settings import ModelSettings
from logreg_gui.files import reading


@dataclass(frozen=True)
class Sample:
    title: str
    build: Callable[[], Document]
    note: Message


def _breast_cancer() -> Document:
    """The sample on two features, because all thirty are separable and have no best model."""
    table = reading.read_table(resource("samples/breast-cancer.csv")).table
    features = ("mean radius", "mean texture")
    return Document(Revision(table), Columns("diagnosis", features, ("malignant",), ("benign",)))


def _whole_table(name: str, test_share: float = 0.0, l2: float = 1.0) -> Document:
    """Every other column predicts the last. Each of these is separable, and so needs a penalty."""
    table = reading.read_table(resource(f"samples/{name}.csv")).table
    columns, _ = propose_columns(table, label=table.names[-1], features=table.names[:-1])
    return Document(Revision(table), columns, Holdout(test_share), ModelSettings(l2=l2))


def generated(recipe: Recipe) -> Document:
    document = points_document(generate(recipe))
    groups = tuple((str(k),) for k in range(GENERATORS[recipe.shape].classes))
    return replace(document, columns=document.columns.with_groups(groups))


SAMPLES = {
    "testset": Sample(
        "testSet.txt (generated)",
        lambda: points_document(reading.read_table(resource("samples/testSet.txt")).table),
        Message(
            "These points were generated to look like the textbook's testSet.txt. "
            "Open the book's own file to get the book's digits."
        ),
    ),
    "breast_cancer": Sample(
        "Breast cancer (Wisconsin)",
        _breast_cancer,
        Message(
            "Class 1 is malignant. Two of the 30 features are in use; the Data page chooses "
            "others. Data by Wolberg, Street and Mangasarian (UCI, CC BY 4.0)."
        ),
    ),
    "iris": Sample(
        "Iris (three species)",
        lambda: _whole_table("iris"),
        Message(
            "Each row is a flower, measured in centimetres. The L2 penalty starts at 1. "
            "Data by R. A. Fisher (UCI, CC BY 4.0)."
        ),
    ),
    "digits": Sample(
        "Handwritten digits (8×8)",
        lambda: _whole_table("digits", 0.25, l2=30.0),
        Message(
            "Each row is a picture of a digit, 8 pixels by 8. The L2 penalty starts at 30. "
            "Data by E. Alpaydin (UCI, CC BY 4.0)."
        ),
    ),
    "messages": Sample(
        "Spam messages (made up)",
        lambda: _whole_table("messages", 0.25),
        Message(
            "These messages are made up and model-labelled: a language model wrote them and "
            "chose which are spam. Real spam is harder. The L2 penalty starts at 1."
        ),
    ),
}
