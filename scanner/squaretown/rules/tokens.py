"""The four kinds of token, and amounts of them in words."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import TypeAlias

from scanner.errors import WrongCallError
from scanner.wording import listed

KINDS = ("animals", "plants", "tools", "money")
ON_A_BOARD, IN_ALL = 2, 3  # of each kind for each board: laid out at the start, and with the spares
NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")

Tokens: TypeAlias = Counter[str]

NUMBER = rf"(?:[1-9][0-9]?|{'|'.join(NUMBER_WORDS)}|an?)"
KIND = r"(?:animals?|plants?|tools?|money|coins?)"
_EVERY = re.compile(rf"({NUMBER}) of (?:each|every ?thing|every)(?: kind| token| sort)?s?")
_SOME = re.compile(rf"({NUMBER}) ?({KIND})\b")


def number_of(word: str) -> int:
    return int(word) if word.isdigit() else NUMBER_WORDS.index(word) + 1 if word in NUMBER_WORDS else 1


def kind_of(word: str) -> str:
    return "money" if word.startswith(("money", "coin")) else f"{word.removesuffix('s')}s"


def plain_words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.lower()))


def amount(count: int | str, kind: str) -> str:
    return f"{count} {kind.removesuffix('s') if count in (1, '1', 'one', 'a', 'an') else kind}"


def tokens_text(tokens: Mapping[str, int]) -> str:
    some = [amount(tokens[kind], kind) for kind in KINDS if tokens.get(kind)]
    return listed(some) if some else "nothing"


def parse_request(text: str) -> dict[str, int]:
    """`Bring 2 plants and 2 tools`, `four animals` or `one of each`."""
    words = plain_words(text).removeprefix("bring ").removeprefix("me ")
    if every := _EVERY.fullmatch(words):
        return dict.fromkeys(KINDS, number_of(every[1]))
    wanted = Counter[str]()
    for count, kind in _SOME.findall(words):
        wanted[kind_of(kind)] += number_of(count)
    if not wanted or set(_SOME.sub(" ", words).split()) - {"and"}:
        raise WrongCallError(
            f"{text!r} is no request for tokens. Write it like '2 plants and 2 tools' or 'one of each', "
            "or 'other' for one that the players judge."
        )
    return {kind: wanted[kind] for kind in KINDS if kind in wanted}
