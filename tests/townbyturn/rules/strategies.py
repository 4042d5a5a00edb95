from hypothesis import strategies as st

from scanner.townbyturn.rules import CELLS, LINKS, Card, Landmark, TownMap, printed_deck

links = st.frozensets(st.sampled_from(LINKS), max_size=14)
words = st.from_regex(r"[a-zé]{2,9}( [a-z]{3,6})?", fullmatch=True).filter(
    lambda word: not {"at", "in", "and", "draw", "visit", "closed", "limit", "road"} & set(word.split())
)


@st.composite
def home_made_cards(draw):
    cells = draw(st.permutations(CELLS))
    names = draw(st.lists(words, min_size=4, max_size=4, unique=True))
    return Card(tuple(map(Landmark, names, cells)), cells[4], cells[5], draw(st.integers(1, 24)))


@st.composite
def played(draw, cards=None):
    """A card, and a map whose landmarks are mostly in place."""
    card = draw(st.sampled_from(printed_deck()) if cards is None else cards)
    marks = [mark for mark in card.landmarks if draw(st.integers(0, 5))]
    marks += draw(
        st.lists(st.builds(Landmark, st.sampled_from([*card.words, "ufo"]), st.sampled_from(CELLS)), max_size=2)
    )
    return card, TownMap(draw(links), tuple(marks), draw(st.frozensets(st.sampled_from(LINKS), max_size=2)))
