"""Whether anybody can still score."""

from collections import Counter

from scanner.squaretown.rules.game import Game, Player
from scanner.squaretown.rules.tokens import KINDS
from scanner.squaretown.rules.town import Spot, Town


def _has_hope(town: Town, game: Game, player: Player, reach: frozenset[Spot]) -> bool:
    boards = [town.boards[spot.board] for spot in town.crowns if spot in reach]
    effects = [
        board.effects.get(square)
        for at, square in reach
        if square in (board := town.boards[at]).written and square != board.crown
    ]
    known = [effect for effect in effects if effect and effect.action not in ("other", "board")]
    if len(known) < len(effects) or any(not board.bring for board in boards):
        return True  # only the players can tell
    parts_with_tokens = any(effect.action in ("drop", "lose", "swap") for effect in known)
    supply = sum((game.tokens.get(spot, Counter()) for spot in reach), player.tokens.copy())
    for other in game.players:
        if other is not player and other.at in reach and (parts_with_tokens or not other.protected):
            supply += other.tokens
    for kind in KINDS:
        if any(effect.hands_out(kind) for effect in known):
            supply[kind] += 99 if game.unlimited else game.spares[kind]
    return any(Counter(board.bring) <= supply for board in boards)


def can_be_scored(town: Town, game: Game) -> bool:
    """It errs towards yes: a game never ends on a guess about unagreed writing."""
    track = town.graph.without(game.closed - {player.at for player in game.players})
    reaches = track.networks(player.at for player in game.players)
    return any(_has_hope(town, game, p, reach) for reach in reaches for p in game.players if p.at in reach)
