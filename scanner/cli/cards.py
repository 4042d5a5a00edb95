"""`townscan cards`."""

import json

from scanner.cli.options import AsJson, CardFile, CardName
from scanner.townbyturn.rules import best_network, find_card, load_deck


def cards(card: CardName = None, cards: CardFile = None, as_json: AsJson = False) -> None:
    """List the deck, or one card of it."""
    deck = load_deck(cards)
    for shown in deck if card is None else [find_card(card, deck)]:
        if as_json:
            best = best_network(shown)
            record = {
                "card": shown.number,
                "landmarks": {word: str(cell) for word, cell in shown.landmarks},
                "visit": str(shown.visit),
                "closed": str(shown.closed),
                "limit": shown.limit,
                "shortest_network": best and [str(link) for link in sorted(best)],
            }
            print(json.dumps(record))
        else:
            print(f"{shown.number or '-':>2}  {shown}")
