import numpy as np
import pypdfium2
import pytest

import scanner
from calibration.generator.clear import clear_town, plan_of
from calibration.generator.drawing import Role
from calibration.generator.library import Library
from calibration.generator.photo import photograph_page
from scanner.townbyturn.rules import TownMap, best_network, printed_deck


@pytest.mark.parametrize(("options", "width"), [((), 595), (("--paper", "Letter", "--large-print"), 612)])
def test_a_printed_map_is_drawn_on_photographed_and_scored(townscan, options, width):
    assert townscan("print", "kit.pdf", *options).status == 0
    with pypdfium2.PdfDocument("kit.pdf") as kit:
        text = " ".join(page.get_textpage().get_text_range() for page in kit)
        assert round(kit[0].get_width()) == width
        page = np.array(kit[0].render(scale=2.5).to_pil().convert("L"))
    assert all(f"{word} at {cell}" in text for card in printed_deck() for word, cell in card.landmarks)
    assert "before you decorate" in text
    assert "blank" in scanner.score_photo(page).message

    card, rng, (grid,) = printed_deck()[9], np.random.default_rng(1), scanner.find_grids(page)
    drawing = clear_town(rng, Library(), plan_of(card, TownMap(best_network(card), card.landmarks)))
    marks = [m for m in drawing.marks if m.role is not Role.GRID and np.abs(np.vstack(m.strokes).mean(0) - 2).max() < 2]
    result = scanner.score_photo(photograph_page(rng, page, marks, grid.locate, (1600, 1200)))
    assert (result.card, result.score) == (card, 3)
