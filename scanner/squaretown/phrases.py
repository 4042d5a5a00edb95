"""What a square's writing says, by scoring every usual wording against the letter reader."""

from collections.abc import Iterator
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from scanner.arrays import Floats
from scanner.ink.letters import Reader, word_fits
from scanner.ink.models import sigmoid, softmax
from scanner.squaretown.lines import Block, read_block, searched
from scanner.squaretown.rules.effects import Effect
from scanner.squaretown.rules.tokens import KINDS, NUMBER_WORDS, amount, parse_request

_CROPS = ((1, 1), (1.12, 1.15), (1.06, 0.88), (1.2, 1), (1, 1.3))  # growth of a line's window, in width and height
_READERS: dict[Reader, float] = {"lines": 0.65, "letters": 0.35}  # weights; each has digits that it is wrongly sure of
_SHORTLIST = 60  # wordings that are scored on every crop
_POOLING = 0.1  # 0 would take the mean of the crops, and infinity the best
_TOTALS, _TOTAL_ODDS = (1, 2, 3, 4, 5, 12), (-4, -2, -2, 0, -2, -9)  # tokens in all, and log odds; the rules say four
_LEAST_FIT, _PLAIN_FIT = 0.3, 1.2  # nats a letter, of 2.9 for perfect writing: to be offered, and to be relied on
_KIND_TRUST = 0.4  # of the odds between kinds, as a blurred word can win wrongly by 6 nats
_LEAST_BRING = -3.0  # nats for that word over none, any of `_VERBS` or a usual effect; below this, it is an effect
_VERBS = ("gain", "take", "get", "lose", "drop", "place", "swap")
_EFFECTS = (
    "miss a turn", "miss a go", "skip a turn", "lose a turn", "miss 2 turns", "roll again", "go again",
    "double next roll", "double your next roll", "move a player", "move another player", "safe from theft",
    "add 1 to rolls", "close a square", "move a board",
    *map(" ".join, product(("move", "go back", "go forward"), "123456", ("", "more", "squares"))),
    *(
        f"{verb} {amount(count, kind)}"
        for verb in _VERBS
        for count in ("a", 1, 2, 3, 4, "one", "two")
        for kind in (*KINDS, "tokens")
    ),
)  # fmt: skip


class Request(NamedTuple):
    bring: dict[str, int] | None
    chance: float


def _request_wordings() -> Iterator[str]:
    for count in (1, 2, 3, *NUMBER_WORDS[:3]):
        endings = ("each", "each token", "each kind", "every kind", "every token", "everything")
        yield from (f"{count} of {ending}" for ending in endings)
    for counts in (tuple(map(str, range(1, 13))), NUMBER_WORDS):
        yield from (amount(count, kind) for count in counts for kind in KINDS)
        for kinds, some, joint in product(permutations(KINDS, 2), product(counts[:6], repeat=2), (" and ", " ")):
            yield joint.join(map(amount, some, kinds))


@cache
def _requests() -> tuple[tuple[str, ...], list[dict[str, int]]]:
    wordings = list(_request_wordings())
    return tuple(f"bring{wording}".replace(" ", "") for wording in wordings), list(map(parse_request, wordings))


def _pooled_fits(readings: list[Floats], wordings: tuple[str, ...]) -> Floats:
    """Between the readings' mean and their best, as a crop that cuts a letter off says little against a wording."""
    fits = np.array([word_fits(frames, wordings, after_anything=True)[0] for frames in readings])
    return (np.logaddexp.reduce(_POOLING * fits) - np.log(len(fits))) / _POOLING


def _likeliest_effect(frames: Floats) -> tuple[str, float]:
    """Its wording, and its fit in nats a letter."""
    spelt = tuple(wording.replace(" ", "") for wording in _EFFECTS)
    fits = word_fits(frames, spelt, after_anything=True)[0]
    best = int(fits.argmax())
    return _EFFECTS[best], float(fits[best] / len(spelt[best]))


def read_request(block: Block) -> Request:
    """None for a request that no usual wording fits."""
    wordings, meanings = _requests()
    framings = block, searched(block)
    rough = np.array([word_fits(read_block(framed), wordings, after_anything=True)[0] for framed in framings])
    if (rough / list(map(len, wordings))).max() <= _LEAST_FIT:
        return Request(None, 0)
    first, second = ([read_block(f, grow, reader) for grow, f in product(_CROPS, framings)] for reader in _READERS)
    short = np.argsort(-rough.sum(0))[:_SHORTLIST].tolist()
    spelt = tuple(wordings[at] for at in short)
    fits = np.average([_pooled_fits(first, spelt), _pooled_fits(second, spelt)], 0, list(_READERS.values()))
    totals = np.array([sum(meanings[at].values()) for at in short])
    chances = softmax(fits + np.interp(totals, _TOTALS, _TOTAL_ODDS))
    best = int(chances.argmax())
    bring, fit = meanings[short[best]], fits[best] / len(spelt[best])
    as_effects = [spelt[best].replace("bring", verb) for verb in ("", *_VERBS)]
    as_effects += [_likeliest_effect(frames)[0].replace(" ", "") for frames in first[:2]]
    # `lines` has met so many requests that it sees Bring in any blur, so the other reader judges this.
    with_bring, *without = _pooled_fits(second, (spelt[best], *as_effects))
    if fit <= _LEAST_FIT or with_bring < max(without) + _LEAST_BRING:
        return Request(None, 0)
    chance = sum(chance for at, chance in zip(short, chances, strict=True) if meanings[at] == bring)
    other_kinds = fits[[meanings[at].keys() != bring.keys() for at in short]].max(initial=-np.inf)
    chance = min(chance, sigmoid(_KIND_TRUST * (fits[best] - other_kinds)))
    return Request(bring, float(chance * np.interp(fit, (_LEAST_FIT, _PLAIN_FIT), (0, 1))))


def suggest_effect(block: Block) -> Effect | None:
    wording, fit = _likeliest_effect(read_block(block))
    return Effect.parse(wording) if fit > _PLAIN_FIT else None
