"""Run the sheet model over a flattened map: links, marks in cells, and where the writing is.

The card is left out on purpose: knowing the winning route would invent roads.
"""

from typing import NamedTuple

import numpy as np

from scanner.arrays import Floats
from scanner.ink.flatten import FlatSheet
from scanner.ink.models import FITTED, run_model, sigmoid, softmax
from scanner.ink.strips import TextBox
from scanner.townbyturn.network import TIPS, link_settings
from scanner.townbyturn.rules import CELLS, LINKS
from scanner.townbyturn.text_maps import find_texts
from scanner.townbyturn.views import VIEWS, halved, run_view, sheet_input

SCALE, MARGIN = 128, 0.5  # of the flat sheet: pixels a cell, and cells around the grid
INK_KINDS = ("road", "cancel", "picture", "cross", "text")
_CLEAR = 0.001  # a doubt, or a chance of ink on a blank link, that needs no second look
_LOOKS = ((1, 0.003), (2, 0.006), (4, 0.02), (8, 0))  # views of a link in all, and the doubt that calls for more
_MOST_TIP = 2.25  # log odds that a link's setting may add or take. Sure is 4.6, so the ink must favour what is sure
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


def survey(sheet: FlatSheet) -> Survey:
    (lattice,), (maps,) = run_model("sheet", sheet_input(halved(sheet))[None])
    return Survey(lattice, maps, find_texts(maps, sheet.margin))


def _hidden(first: Floats, second: Floats) -> Floats:
    return np.where(np.isnan(second), first, (first + second) / 2)[:, 3]


def _doubts(first: Floats, second: Floats, settings: Floats) -> Floats:
    return 1 - link_chances(first, second, settings).max(1) + sigmoid(-np.abs(_hidden(first, second)))


def link_scores(sheet: FlatSheet, seen: Survey) -> tuple[Floats, Floats]:
    """24×4 each (blank, road, cancelled; hidden): the sheet model's, and the link model's or NaN if not asked."""
    first = seen.lattice[:4, *LINK_PLACES.T].T.astype(float)
    second = np.full_like(first, np.nan)
    settings, by_ink, done = settings_of_links(seen, first, second), softmax(first[:, :3]), 0
    # The sheet model's sure mistakes are mostly missed roads: faint, under a picture, or redrawn beside a cancelling.
    asked = (by_ink.argmax(1) != 1) & (by_ink[:, 0] < 1 - _CLEAR) | (_doubts(first, second, settings) > _CLEAR)
    for views, clear in _LOOKS:
        if not asked.any():
            break
        more = sum(run_view("link", sheet, LINK_PLACES[asked], view)[0][:, :4] for view in VIEWS[done:views])
        second[asked], done = (done * np.nan_to_num(second[asked]) + more) / views, views
        asked &= _doubts(first, second, settings) > clear
    return first, second


def link_chances(first: Floats, second: Floats, settings: Floats | None = None) -> Floats:
    """N×3, from `link_scores`; without `settings`, by the ink alone."""
    both = FITTED["sheet_share"] * first + FITTED["close_share"] * second
    scores = np.where(np.isnan(second), FITTED["sheet_alone"] * first, both)[:, :3] + (0, 0, FITTED["cancelled_bias"])
    if settings is not None:
        scores[:, 1] += (settings @ [FITTED[f"{tip}_bias"] for tip in TIPS]).clip(-_MOST_TIP, _MOST_TIP)
    return softmax(scores)


def settings_of_links(seen: Survey, first: Floats, second: Floats) -> Floats:
    picture, word = seen.lattice[[4, 7]][:, *CELL_PLACES.T]
    return link_settings(link_chances(first, second), (picture > 0) & (word > 0))


def read_marks(sheet: FlatSheet, seen: Survey) -> Marks:
    first, second = link_scores(sheet, seen)
    hidden = sigmoid(2 * (_hidden(first, second) - _HIDDEN_FROM))
    links = link_chances(first, second, settings_of_links(seen, first, second))
    return Marks(links, hidden, *sigmoid(seen.lattice[3:, *CELL_PLACES.T].astype(float)))
