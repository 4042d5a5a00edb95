"""The usual things that a written square makes happen."""

import re
from typing import NamedTuple

from scanner.errors import WrongCallError
from scanner.squaretown.rules.tokens import KIND, NUMBER, amount, kind_of, number_of, plain_words
from scanner.wording import counted

_COUNT = rf"(?P<count>{NUMBER})"
_TOKENS = rf"(?:{_COUNT} ?)?(?:(?P<kind>{KIND})|tokens?)"
_SQUARES = r"(?: (?:more|squares?|spaces?))*"
_FORMS = {
    "miss": rf"(?:miss|skip|lose) (?:your next|{_COUNT}) (?:turns?|go|goes)",
    "again": r"(?:roll|go|throw) again|(?:take |have )?(?:another|an extra) (?:turn|go|roll)",
    "double": r"double (?:the |your )?(?:next )?(?:roll|throw)",
    "move": rf"(?:move|go)(?: back| forwards?| on)? {_COUNT}{_SQUARES}",
    "shove": rf"move (?:an?|another|any) (?:player|pawn)(?: {_COUNT}{_SQUARES})?",
    "gain": rf"(?:gain|take|get|find) {_TOKENS}",
    "lose": rf"(?:lose|pay) {_TOKENS}",
    "drop": rf"drop {_TOKENS}",
    "place": rf"(?:place|put) {_TOKENS}(?: anywhere)?",
    "swap": rf"(?:swap|trade) {_TOKENS}",
    "bonus": rf"add {_COUNT} to (?:every |all |your )?(?:rolls?|moves?)",
    "protect": r"safe from (?:theft|thieves)|nobody can (?:rob|steal from) you",
    "close": r"close (?:a|any) square(?: for good)?",
    "board": r"move (?:a|any) board",
    "other": r"other|something else",
}
_WORDINGS = {
    "again": "roll again",
    "double": "double the next roll",
    "protect": "safe from theft",
    "close": "close a square",
    "board": "move a board",
    "other": "something else",
}


class Effect(NamedTuple):
    action: str
    times: int = 1
    """Turns, squares or tokens. For `shove`, 0 stands for a roll of the die."""
    kind: str | None = None
    """None where the player chooses."""

    def __str__(self) -> str:
        if self.action in _WORDINGS:
            return _WORDINGS[self.action]
        return {
            "miss": f"miss {counted(self.times, 'turn')}",
            "move": f"move {counted(self.times, 'square')}",
            "shove": "move another player" + (f" {counted(self.times, 'square')}" if self.times else ""),
            "bonus": f"add {self.times} to every roll",
        }.get(self.action, f"{self.action} {amount(self.times, self.kind or 'tokens')}")

    def hands_out(self, kind: str) -> bool:
        """Whether it can bring that kind out of the spares. A swap names what is given up."""
        return self.action == "swap" or (self.action in ("gain", "place") and self.kind in (None, kind))

    @classmethod
    def parse(cls, text: str) -> "Effect":
        for action, form in _FORMS.items():
            if found := re.fullmatch(form, plain_words(text)):
                count, kind = (found.groupdict().get(name) for name in ("count", "kind"))
                return cls(action, number_of(count) if count else int(action != "shove"), kind and kind_of(kind))
        raise WrongCallError(
            f"{text!r} is no usual effect. Write it like 'miss a turn', 'gain 2 plants' or 'move 3', "
            "or 'other' for one that the players carry out."
        )


EXAMPLES = tuple(Effect(action, int(action != "shove")) for action in _FORMS)
"""One effect of each usual kind."""
