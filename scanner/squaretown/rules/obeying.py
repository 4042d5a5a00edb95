"""Carry out what a square says, and what the players do by hand."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from scanner.errors import WrongCallError
from scanner.squaretown.rules.effects import Effect
from scanner.squaretown.rules.game import Move, Task
from scanner.squaretown.rules.referee import Referee
from scanner.squaretown.rules.tokens import KINDS, Tokens, amount, tokens_text
from scanner.squaretown.rules.town import Spot
from scanner.wording import counted


class Choice(NamedTuple):
    """What an effect leaves to the player."""

    kinds: Sequence[str] = ()
    """Of the tokens gained, lost, dropped, placed or given in a swap."""
    wanted: Sequence[str] = ()
    """Of the tokens taken in a swap."""
    spot: Spot | None = None
    pawn: int | None = None


class Needs(NamedTuple):
    """What a `Choice` has to hold."""

    kinds: int = 0
    offered: Tokens | None = None
    """What `kinds` may be chosen from."""
    wanted: int = 0
    spot: bool = False
    pawn: bool = False


def _source(referee: Referee, pawn: int, effect: Effect) -> Tokens:
    return referee.game.spares if effect.action in ("gain", "place") else referee.game.players[pawn].tokens


def needs(referee: Referee, pawn: int, effect: Effect) -> Needs:
    """An effect on more tokens than there are acts on those that there are."""
    if effect.action not in ("gain", "place", "lose", "drop", "swap"):
        return Needs(spot=effect.action == "close", pawn=effect.action == "shove")
    source = _source(referee, pawn, effect)
    offered = +Counter({kind: referee.available(source, kind) for kind in KINDS if effect.kind in (None, kind)})
    count = min(effect.times, offered.total())
    return Needs(count, offered, count * (effect.action == "swap"), bool(count) and effect.action == "place")


def _move_tokens(referee: Referee, pawn: int, effect: Effect, choice: Choice, needed: Needs) -> str:
    player, spares, offered = referee.game.players[pawn], referee.game.spares, needed.offered or Counter()
    forced = len(offered) == 1 or needed.kinds == offered.total()
    tokens = Counter(list(offered.elements())[: needed.kinds] if forced else choice.kinds)
    if tokens.total() != needed.kinds or not tokens <= offered or len(choice.wanted) != needed.wanted:
        raise WrongCallError(f"Choose {counted(needed.kinds, 'token')} from those on offer.")
    wanted = Counter(choice.wanted)
    if any(kind not in KINDS or wanted[kind] > referee.available(spares, kind) + tokens[kind] for kind in wanted):
        raise WrongCallError(f"The spares hold only {tokens_text(spares)}. Choose from those.")
    to = {"gain": player.tokens, "drop": referee.lying(player.at), "place": referee.lying(choice.spot or player.at)}
    if effect.action == "drop" and Task(pawn, "tokens") in referee.game.tasks:
        referee.pick_up(pawn)  # or what is dropped would be picked up again
    referee.hand_over(tokens, _source(referee, pawn, effect), to.get(effect.action, spares))
    referee.hand_over(wanted, spares, player.tokens)
    return f"{effect.action}s {tokens_text(tokens)}" + (f" for {tokens_text(wanted)}" if wanted else "")


def obey(referee: Referee, pawn: int, choice: Choice) -> None:
    """Only an effect that the players have agreed. They carry out `other`, and the moving of a board, by hand."""
    game, player = referee.game, referee.need(task := Task(pawn, "writing"))
    if (effect := referee.effect(player.at)) is None:
        raise WrongCallError(f"Nobody has said what {player.at} does. Read it and agree on its effect first.")
    needed = needs(referee, pawn, effect)
    if needed.spot and (choice.spot is None or choice.spot in game.closed):
        raise WrongCallError("Choose a square that is open.")
    if needed.pawn and (choice.pawn is None or referee.player(choice.pawn) is player):
        raise WrongCallError("Choose another player.")
    done = f"obeys: {effect}" if needed.offered is None else _move_tokens(referee, pawn, effect, choice, needed)
    game.tasks.remove(task)
    referee.note(f"{player.name} {done}")
    match effect.action:
        case "miss":
            player.misses += effect.times
        case "double":
            player.doubled = True
        case "bonus":
            player.bonus += effect.times
        case "protect":
            player.protected = True
        case "close" if choice.spot:
            game.closed.add(choice.spot)
        case "again" | "move":
            referee.send(Move(pawn, effect.times if effect.action == "move" else None, pawn == game.turn))
        case "shove" if choice.pawn is not None:
            referee.send(Move(choice.pawn, effect.times or None, own=False))


def waive(referee: Referee, pawn: int) -> None:
    """The players have dealt with the writing themselves."""
    referee.need(task := Task(pawn, "writing"))
    referee.game.tasks.remove(task)


def put_pawn(referee: Referee, pawn: int, spot: Spot) -> None:
    """Nothing happens where it is put."""
    player = referee.player(pawn)
    player.at, referee.game.tasks = spot, [task for task in referee.game.tasks if task.pawn != pawn]
    referee.note(f"{player.name} is put on {spot}")


def give(referee: Referee, holder: int | Spot, kind: str, more: bool) -> None:
    """One token from the spares to a player or a square, or back."""
    tokens = referee.lying(holder) if isinstance(holder, Spot) else referee.player(holder).tokens
    referee.hand_over(Counter([kind]), *(referee.game.spares, tokens)[:: 1 if more else -1])
    name = holder if isinstance(holder, Spot) else referee.player(holder).name
    referee.note(f"{name} {'gets' if more else 'gives back'} {amount(1, kind)}")


def award(referee: Referee, pawn: int, more: bool) -> None:
    """A point given or taken back."""
    player = referee.player(pawn)
    referee.need_play()
    player.score = max(0, player.score + (1 if more else -1))
    referee.note(f"{player.name} has {counted(player.score, 'point')}")
    if player.score >= referee.game.target:
        referee.finish()
