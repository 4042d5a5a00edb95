"""The state of a game, and its plain form for the store."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from scanner.squaretown.rules.tokens import Tokens
from scanner.squaretown.rules.town import Spot


@dataclass
class Player:
    name: str
    at: Spot
    tokens: Tokens = field(default_factory=Counter)
    score: int = 0
    misses: int = 0
    """Turns still to be missed."""
    doubled: bool = False
    bonus: int = 0
    protected: bool = False


class Move(NamedTuple):
    """A move that has yet to be made."""

    pawn: int
    steps: int | None = None
    """None until the die is rolled."""
    own: bool = True
    """False for a pawn that another player moves."""


class Task(NamedTuple):
    """Something to do on the square where a pawn has landed."""

    pawn: int
    kind: Literal["writing", "tokens", "meeting"]


@dataclass
class Game:
    players: list[Player]
    target: int
    full: bool
    """False where the pawns and tokens are on the table, and only the die, the turn and the score are kept."""
    spares: Tokens
    unlimited: bool = False
    """Spares are then counted all the same, and may fall below nothing."""
    tokens: dict[Spot, Tokens] = field(default_factory=dict)
    closed: set[Spot] = field(default_factory=set)
    turn: int = 0
    die: int | None = None
    move: Move | None = None
    tasks: list[Task] = field(default_factory=list)
    over: bool = False
    log: list[str] = field(default_factory=list)
    """What has just happened, latest last."""

    @property
    def winners(self) -> list[Player]:
        best = max(player.score for player in self.players)
        return [player for player in self.players if self.over and player.score == best > 0]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "players": [vars(player) for player in self.players],
            "tokens": [[spot, +tokens] for spot, tokens in self.tokens.items() if +tokens],
            "closed": sorted(self.closed),
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Game":
        game = cls(**data)
        game.players = [Player(**player) for player in data["players"]]
        for player in game.players:
            player.at, player.tokens = Spot(*player.at), Counter(player.tokens)
        game.spares, game.closed = Counter(data["spares"]), {Spot(*spot) for spot in data["closed"]}
        game.tokens = {Spot(*spot): Counter(tokens) for spot, tokens in data["tokens"]}
        game.move, game.tasks = data["move"] and Move(*data["move"]), [Task(*task) for task in data["tasks"]]
        return game
