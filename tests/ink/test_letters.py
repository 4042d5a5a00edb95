from itertools import groupby, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from scanner.ink import letters
from scanner.ink.alphabet import SYMBOLS, spell


@given(st.integers(0, 999), st.text("ab", min_size=1, max_size=3))
def test_a_words_fit_is_the_sum_over_every_path_that_spells_it(seed, word):
    frames = np.zeros((1, 6, len(SYMBOLS)))
    frames[0, :, :3] = np.random.default_rng(seed).dirichlet(np.ones(3), 6)
    paths = (p for p in product(range(3), repeat=6) if [symbol for symbol, _ in groupby(p) if symbol] == spell(word))
    total = sum((frames[0, range(6), path] + letters._SLIP).prod() for path in paths)
    expected = np.log(total) + letters._NATS_A_LETTER * len(word) + letters._NATS_A_WORD
    assert np.isclose(letters.word_fits(frames, ("zz", word, "b"))[0, 1], expected)


def test_accents_and_case_do_not_matter():
    assert spell("Café 2") == spell("cafe 2")
