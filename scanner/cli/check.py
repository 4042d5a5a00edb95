"""`townscan check`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from scanner import api
from scanner.cli.maps import one_map_at_most, results_under
from scanner.cli.options import AsJson, CardFile, CardName, Fixes, MapNumber, PageNumber
from scanner.townbyturn.rules import find_card, load_deck
from scanner.townbyturn.rules.cells import parse_cell_pair
from scanner.wording import wrapped


def check(
    photo: Annotated[str, Argument(metavar="PHOTO", help="A photo of the map.")],
    cells: Annotated[list[str], Argument(metavar="CELL CELL", help="Two cells, such as B2 C2 or B2-C2.")],
    card: CardName = None,
    cards: CardFile = None,
    fixes: Fixes = None,
    as_json: AsJson = False,
    evidence: Annotated[
        Path | None, Option(metavar="OUT.png", help="Save the disputed stretch, enlarged.", readable=False)
    ] = None,
    page: PageNumber = None,
    map_number: MapNumber = None,
) -> None:
    """Settle whether two cells are joined."""
    parse_cell_pair(" ".join(cells))  # a slip is reported before the photo is read
    deck = load_deck(cards)
    results = one_map_at_most(
        results_under([photo], None if card is None else find_card(card, deck), deck, page, map_number), "A dispute"
    )
    result = next((result for result in results if result.town), results[0])
    dispute = api.check(result.fix(*fixes or ()), *cells)
    if evidence:
        from scanner.pictures import save_picture

        save_picture(dispute.evidence(), evidence)
    if as_json:
        print(json.dumps(dispute.to_dict()))
    else:
        print("\n".join(part for line in str(dispute).splitlines() for part in wrapped("", line)))
