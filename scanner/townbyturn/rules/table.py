"""A group at the table: who sits where, which cards are left, and how far the game has got."""

from dataclasses import asdict, dataclass, field, replace
from random import Random
from typing import Any

from scanner.errors import WrongCallError
from scanner.townbyturn.rules.games import MAPS
from scanner.townbyturn.rules.town import TURNS
from scanner.wording import tidy_name

PLAYERS = range(4, 13)
PLANNING_SECONDS = 60


@dataclass
class Round:
    """One map of a game. Cards are held as their text."""

    starter: str
    keeper: str
    player: str
    """Whose turn it is."""
    card: str | None = None
    turns: int = 0
    """How many have been taken, where the group counts them."""
    timer_ends: float | None = None
    sheet: int | None = None


@dataclass
class Table:
    players: list[str] = field(default_factory=list)
    used: list[str] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)
    open_planning: bool = False
    rounds: list[Round] = field(default_factory=list)
    """Empty between games."""
    finished: bool = False

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Table":
        return replace(cls(**data), rounds=[Round(**played) for played in data["rounds"]])

    @property
    def playing(self) -> bool:
        return bool(self.rounds) and not self.finished

    @property
    def round(self) -> Round:
        if not self.playing:
            raise WrongCallError("No game is under way. Start one first.")
        return self.rounds[-1]

    def after(self, player: str, steps: int = 1) -> str:
        return self.players[(self.players.index(player) + steps) % len(self.players)]

    def join(self, name: str, after: str | None = None) -> None:
        name = tidy_name(name)
        if name.casefold() in (player.casefold() for player in self.players):
            raise WrongCallError(f"{name} is already at the table. Add an initial to tell two apart.")
        if len(self.players) == PLAYERS[-1]:
            raise WrongCallError(f"The table is full at {PLAYERS[-1]} players. Somebody has to leave first.")
        self.players.insert(self.players.index(after) + 1 if after in self.players else len(self.players), name)

    def leave(self, name: str) -> None:
        """The next in the seating takes over their turn or their job."""
        if name not in self.players:
            return
        if self.playing:
            if len(self.players) <= 2:
                raise WrongCallError("A game cannot go on with one player. End it first.")
            now, heir = self.round, self.after(name)
            now.starter = heir if now.starter == name and not now.turns else now.starter
            now.player, now.keeper = (heir if who == name else who for who in (now.player, now.keeper))
        self.players.remove(name)

    def left(self, deck: list[str]) -> list[str]:
        """The cards that may be dealt."""
        out = {*self.used, *self.set_aside, *(played.card for played in self.rounds if self.playing)}
        return [card for card in deck if card not in out]

    def start(self, deck: list[str], open_planning: bool, first: str | None = None) -> None:
        if self.playing:
            raise WrongCallError("A game is under way. Finish or end it first.")
        if len(self.players) not in PLAYERS:
            raise WrongCallError(
                f"A game takes {PLAYERS[0]} to {PLAYERS[-1]} players. Add their names in seating order."
            )
        if len(self.left(deck)) < MAPS:
            self.used = []
        starter = first if first in self.players else self.players[0]
        self.open_planning, self.finished = open_planning, False
        self.rounds = [Round(starter, self.after(starter), starter)]

    def choose(self, card: str) -> None:
        """A swap costs nothing: the card that it replaces goes back in the deck."""
        if self.round.sheet is not None:
            raise WrongCallError("This map has been scored. Change its card on the map itself.")
        if card in (played.card for played in self.rounds[:-1]):
            raise WrongCallError("That card has been played in this game. Each map needs a new one.")
        self.round.card, self.round.timer_ends = card, None

    def deal(self, deck: list[str], chance: Random) -> None:
        if not self.left(deck):
            self.used = []
        if not self.left(deck):
            raise WrongCallError("Every other card is set aside. Put some back in the deck.")
        self.choose(chance.choice(self.left(deck)))

    def put_aside(self) -> None:
        if self.round.card and self.round.sheet is None:
            self.set_aside += [self.round.card] * (self.round.card not in self.set_aside)
            self.round.card = self.round.timer_ends = None

    def take_turn(self, steps: int = 1) -> None:
        """-1 takes a turn back."""
        if 0 <= self.round.turns + steps <= TURNS:
            self.round.turns, self.round.player = self.round.turns + steps, self.after(self.round.player, steps)
            self.round.timer_ends = None

    def record(self, sheet: int) -> None:
        """A second photo of a map takes the place of the first."""
        if sheet in (played.sheet for played in self.rounds[:-1]):
            raise WrongCallError("That photo has been counted already in this game. Photograph the new map.")
        self.round.sheet, self.round.timer_ends = sheet, None

    def finish_round(self, card: str) -> None:
        """`card` is the one that the map was scored by. The next map starts with whoever would have been next."""
        now = self.round
        now.card = card
        self.used += [card] * (card not in self.used)
        if len(self.rounds) == MAPS:
            self.finished = True
        else:
            starter = self.after(now.player, TURNS - now.turns)
            self.rounds.append(Round(starter, self.after(now.keeper), starter))
