import numpy as np
import pytest

from scanner.townbyturn.identify import _placings
from scanner.townbyturn.labels import Labels
from scanner.townbyturn.pose import POSES
from scanner.townbyturn.rules import CELLS, Card, Cell

CARD = Card.parse("DRAW: zebra at A1; castle at D1; pizza at A4; wizard at C3. VISIT: B2. CLOSED: D4. LIMIT: 10")


def likeliest(**cells):
    """Each cell has a writing that plainly says the given word, or that is illegible."""
    fits = np.array(
        [[1 if not text else 1e5 if text == word else 1e-3 for word in CARD.words] for text in cells.values()]
    )
    places = np.eye(len(CELLS))[[CELLS.index(Cell.parse(cell)) for cell in cells]]
    labels = Labels(fits, np.ones(len(cells)), np.full(len(cells), 0.02), places, [], np.zeros((len(cells), 2)))
    weights = _placings(labels, fits, [0.03] * 4, [1] * len(CELLS), CARD, POSES[0])
    return {str(cell): word for word, cell in max(weights, key=weights.get)}


@pytest.mark.parametrize("order", [1, -1])
def test_an_illegible_word_is_taken_for_the_other_half_of_a_swap(order):
    cells = dict([("A1", "castle"), ("D1", ""), ("A4", "pizza"), ("C3", "wizard")][::order])
    assert likeliest(**cells) == cells | {"D1": "zebra"}


def test_it_is_taken_for_its_cells_own_word_when_nothing_was_swapped():
    cells = {"A1": "zebra", "D1": "", "A4": "pizza", "C3": "wizard"}
    assert likeliest(**cells) == cells | {"D1": "castle"}


def test_a_landmark_that_is_missing_slipped_next_door_rather_than_far_off():
    assert likeliest(B4="", C1="", A1="zebra", C3="wizard") == {
        "B4": "pizza",
        "C1": "castle",
        "A1": "zebra",
        "C3": "wizard",
    }
