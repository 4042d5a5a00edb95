"""Run the sheet model over a flattened map: links, marks in cells, and where the writing is.

The card is left out on purpose: knowing the winning route would invent roads.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scanner.arrays import Floats, Pixels
from scanner.ink.contrast import ink_and_shade
from scanner.ink.flatten import FlatSheet, shrunk
from scanner.ink.models import FITTED, run_model, sigmoid, softmax
from scanner.ink.strips import TextBox
from scanner.townbyturn.network import link_roles
from scanner.townbyturn.rules import CELLS, LINKS
from scanner.townbyturn.text_maps import find_texts

SCALE, MARGIN = 128, 0.5  # of the flat sheet: pixels a cell, and cells around the grid
INK_KINDS = ("road", "cancel", "picture", "cross", "text")
_CLEAR_LINK = 0.01  # the doubt below which a link gets no second look
_MOST_TIP = 2.0  # log odds that a link's role may add or take. Sure is 3.7, so the ink must favour what is sure
_HIDDEN_FROM = -3.0  # a score; a covered link must not pass for blank, and open ones reach it on 1 sheet in 1,500

# The sheet model's lattice has a place every half cell. These are rows of y and x on it.
LINK_PLACES = np.array([np.add(*link)[::-1] + 1 for link in LINKS])
CELL_PLACES = 2 * np.array(CELLS)[:, ::-1] + 1


class Marks(NamedTuple):
    """Chances, in the order of `LINKS` and `CELLS`, with the sheet lying as it does in the photo."""

    links: Floats  # 24×3: blank, road, cancelled
    link_hidden: Floats
    cell_hidden: Floats
    picture: Floats
    cross: Floats
    struck: Floats
    word: Floats


class Survey(NamedTuple):
    lattice: Floats  # 8×9×9 scores: blank, road, cancelled; hidden; picture, X, struck out, word
    maps: Floats  # scores: seven as in `text_maps`, and one for each of `INK_KINDS`
    texts: list[tuple[TextBox, float]]


def sheet_input(grey: Pixels) -> Floats:
    return ink_and_shade(grey, 17)


def close_crop(sheet: Pixels, y: int, x: int, upright: bool = False) -> Pixels:
    """2×1¼ cells of a flat sheet, or of maps of one, around a place. A link's two cells lie side by side.

    So the crop of a link that runs down the sheet is transposed, and a cell's is if `upright`.
    """
    if upright or y % 2 == 0:
        sheet, y, x = sheet.swapaxes(-1, -2), x, y
    eighth = sheet.shape[-1] // 40
    return sheet[..., (4 * y - 1) * eighth : (4 * y + 9) * eighth, (4 * x - 4) * eighth : (4 * x + 12) * eighth]


def _halved(sheet: FlatSheet) -> Pixels:
    return shrunk(sheet.pixels, len(sheet.pixels) // 2)


def close_inputs(sheet: FlatSheet, places: Floats, upright: bool = False) -> Floats:
    half = _halved(sheet)
    return np.stack([sheet_input(np.ascontiguousarray(close_crop(half, y, x, upright))) for y, x in places.tolist()])


def survey(sheet: FlatSheet) -> Survey:
    (lattice,), (maps,) = run_model("sheet", sheet_input(_halved(sheet))[None])
    return Survey(lattice, maps, find_texts(maps, sheet.margin))


def link_doubts(scores: Floats) -> Floats:
    """For rows that start with blank, road, cancelled and hidden."""
    return 1 - softmax(scores[:, :3]).max(1) + sigmoid(scores[:, 3])


def link_scores(sheet: FlatSheet, seen: Survey) -> tuple[Floats, Floats]:
    """24×4 each (blank, road, cancelled; hidden): the sheet model's, and the close model's or NaN if not asked."""
    first = seen.lattice[:4, *LINK_PLACES.T].T.astype(float)
    second = np.full_like(first, np.nan)
    if len(asked := np.flatnonzero(link_doubts(first) > _CLEAR_LINK)):
        crops = close_inputs(sheet, LINK_PLACES[asked])
        second[asked] = run_model("close", crops)[0][:, :4]
        if (still := link_doubts(first[asked] + second[asked]) > _CLEAR_LINK).any():
            views = [run_model("close", np.flip(crops[still], axes))[0][:, :4] for axes in (2, 3, (2, 3))]
            second[asked[still]] = np.mean([second[asked[still]], *views], axis=0)
    return first, second


def link_chances(first: Floats, second: Floats, roles: Sequence[str] = ()) -> Floats:
    """N×3, from `link_scores`; without `roles`, by the ink alone."""
    both = FITTED["sheet_share"] * first + FITTED["close_share"] * second
    scores = np.where(np.isnan(second), FITTED["sheet_alone"] * first, both)[:, :3] + (0, 0, FITTED["cancelled_bias"])
    if roles:
        scores[:, 1] += np.clip([FITTED[f"{role}_bias"] for role in roles], -_MOST_TIP, _MOST_TIP)
    return softmax(scores)


def roles_of_links(seen: Survey, first: Floats, second: Floats) -> list[str]:
    picture, word = seen.lattice[[4, 7]][:, *CELL_PLACES.T]
    return link_roles(link_chances(first, second)[:, 1] > 0.5, (picture > 0) & (word > 0))


def read_marks(sheet: FlatSheet, seen: Survey) -> Marks:
    first, second = link_scores(sheet, seen)
    hidden = sigmoid(2 * (np.nanmean([first[:, 3], second[:, 3]], axis=0) - _HIDDEN_FROM))
    links = link_chances(first, second, roles_of_links(seen, first, second))
    return Marks(links, hidden, *sigmoid(seen.lattice[3:, *CELL_PLACES.T].astype(float)))
