"""Play a game by the rules: roll, move, deal with the square, end the turn."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from scanner.errors import WrongCallError
from scanner.squaretown.rules.effects import Effect
from scanner.squaretown.rules.game import Game, Move, Player, Task
from scanner.squaretown.rules.moves import LONGEST_MOVE, Route, legal_ends, why_not
from scanner.squaretown.rules.outlook import can_be_scored
from scanner.squaretown.rules.tokens import IN_ALL, KINDS, ON_A_BOARD, Tokens, amount, tokens_text
from scanner.squaretown.rules.town import FEWEST_BOARDS, Spot, Town
from scanner.wording import counted, listed, sentence, tidy_name

PLAYERS, TARGETS, FACES = range(2, 13), range(1, 21), range(1, 7)
_LOGGED = 8  # lines


def new_game(
    town: Town, names: Sequence[str], target: int, start: Spot | None = None, full: bool = True, unlimited: bool = False
) -> Game:
    """The first name goes first. Every token starts among the spares: see `Referee.scatter`."""
    names = [tidy_name(name) for name in names]
    if len(town.boards) < FEWEST_BOARDS:
        raise WrongCallError(f"A town needs {FEWEST_BOARDS} boards or more. Add another.")
    if len(names) not in PLAYERS or len({name.casefold() for name in names}) < len(names):
        raise WrongCallError(f"A game takes {PLAYERS[0]} to {PLAYERS[-1]} players. Give each a name of their own.")
    if target not in TARGETS:
        raise WrongCallError(f"A target of {target} is impossible. Give one from {TARGETS[0]} to {TARGETS[-1]}.")
    if not town.crowns or start not in (None, *town.crowns):
        raise WrongCallError("The pawns start on a crown. Choose one, or mark one on a board.")
    spares = Counter(dict.fromkeys(KINDS, IN_ALL * len(town.boards)))
    players = [Player(name, start or town.crowns[0]) for name in names]
    return Game(players, target, full, spares, unlimited, move=Move(0))


@dataclass(frozen=True)
class Referee:
    """Each action changes `game`, or raises `WrongCallError` and leaves it as it was."""

    town: Town
    game: Game

    def note(self, text: str) -> None:
        self.game.log = [*self.game.log[1 - _LOGGED :], sentence(text)]

    def player(self, pawn: int) -> Player:
        if not 0 <= pawn < len(self.game.players):
            raise WrongCallError("There is no such player. Choose one of those in the game.")
        return self.game.players[pawn]

    def lying(self, spot: Spot) -> Tokens:
        return self.game.tokens.setdefault(spot, Counter())

    def available(self, source: Tokens, kind: str) -> int:
        return 99 if source is self.game.spares and self.game.unlimited else max(source[kind], 0)

    def hand_over(self, tokens: Tokens, source: Tokens, to: Tokens) -> None:
        """The one way in which tokens move, so that none is ever made or lost."""
        for kind, count in tokens.items():
            if kind not in KINDS:
                raise WrongCallError(f"{kind!r} is no kind of token. The kinds are {listed(KINDS)}.")
            if count > self.available(source, kind):
                raise WrongCallError(f"There is not {amount(count, kind)} to take there. Choose another kind.")
        tokens = tokens.copy()
        source.subtract(tokens)
        to.update(tokens)

    def scatter(self, chance: Random) -> None:
        """Two tokens of each kind on each board, at random, as far as the spares go."""
        for at in range(len(self.town.boards)):
            spots = [spot for spot in self.town.spots if spot.board == at]
            spots = [spot for spot in spots if spot not in (*self.town.crowns, *self.game.closed)] or spots
            chance.shuffle(spots)
            for place, kind in enumerate(KINDS * ON_A_BOARD):
                if self.available(self.game.spares, kind):
                    self.hand_over(Counter([kind]), self.game.spares, self.lying(spots[place % len(spots)]))

    def need_play(self) -> None:
        if self.game.over:
            raise WrongCallError("The game is over. Undo, or start another.")

    def roll(self, face: int) -> None:
        """A doubled roll and a bonus count only for a pawn's own moves."""
        self.need_play()
        game, move = self.game, self.game.move
        if face not in FACES:
            raise WrongCallError(f"A die has no {face}. Give a number from 1 to 6.")
        if game.full and (move is None or move.steps is not None):
            raise WrongCallError("No roll is due now. Finish the move or the turn first.")
        game.die = face
        if game.full and move:
            player, steps = game.players[move.pawn], face
            if move.own:
                steps, player.doubled = min(face * (1 + player.doubled) + player.bonus, LONGEST_MOVE), False
            game.move = move._replace(steps=steps)

    @property
    def ends(self) -> dict[Spot, Route]:
        move = self.game.move
        if self.game.over or not (move and move.steps):
            return {}
        return legal_ends(self.town, self.game.players[move.pawn].at, move.steps, self.game.closed)

    def is_written(self, spot: Spot) -> bool:
        board = self.town.boards[spot.board]
        return spot.square in board.written and spot.square != board.crown

    def effect(self, spot: Spot) -> Effect | None:
        """What the players have agreed that a square does."""
        return self.town.boards[spot.board].effects.get(spot.square)

    def company(self, pawn: int) -> list[int]:
        players = self.game.players
        return [other for other in range(len(players)) if other != pawn and players[other].at == players[pawn].at]

    def land(self, end: Spot) -> None:
        self.need_play()
        game, move = self.game, self.game.move
        if not (move and move.steps):
            raise WrongCallError("No move is due now. Roll first.")
        player = game.players[move.pawn]
        if end not in self.ends:
            raise WrongCallError(sentence(why_not(self.town, player.at, move.steps, end, game.closed)))
        player.at, game.move = end, None
        tasks = [Task(move.pawn, "writing")] * self.is_written(end)
        tasks += [Task(move.pawn, "tokens")] * bool(+self.lying(end))
        tasks += [Task(move.pawn, "meeting")] * bool(move.pawn == game.turn and self.company(move.pawn))
        game.tasks += tasks
        self.note(f"{player.name} lands on {end}")

    def need(self, task: Task) -> Player:
        self.need_play()
        if self.game.move or task not in self.game.tasks:
            raise WrongCallError("That cannot be done now. Finish the move first, or choose from what is offered.")
        return self.game.players[task.pawn]

    def pick_up(self, pawn: int) -> None:
        player = self.need(Task(pawn, "tokens"))
        self.game.tasks.remove(Task(pawn, "tokens"))
        self.note(f"{player.name} picks up {tokens_text(self.lying(player.at))}")
        self.hand_over(+self.lying(player.at), self.lying(player.at), player.tokens)

    def send(self, move: Move) -> None:
        """Start a further move. The mover takes the tokens from the square that it leaves."""
        if move.pawn == self.game.turn and Task(move.pawn, "tokens") in self.game.tasks:
            self.pick_up(move.pawn)
        self.game.tasks, self.game.move = [task for task in self.game.tasks if task.pawn != move.pawn], move

    def _met(self, other: int) -> Player:
        self.need(Task(self.game.turn, "meeting"))
        if other not in self.company(self.game.turn):
            raise WrongCallError("That pawn is not on this square. Choose one that is.")
        return self.game.players[other]

    def rob(self, other: int, kind: str) -> None:
        victim, thief = self._met(other), self.game.players[self.game.turn]
        if victim.protected:
            raise WrongCallError(f"{victim.name} is safe from theft. Push them, or leave them be.")
        self.hand_over(Counter([kind]), victim.tokens, thief.tokens)
        self.game.tasks.remove(Task(self.game.turn, "meeting"))
        self.note(f"{thief.name} takes {amount(1, kind)} from {victim.name}")

    def push(self, other: int) -> None:
        victim = self._met(other)
        self.game.tasks.remove(Task(self.game.turn, "meeting"))
        self.send(Move(other, own=False))
        self.note(f"{self.game.players[self.game.turn].name} pushes {victim.name}")

    def _score(self, player: Player) -> None:
        board = self.town.boards[player.at.board]
        if player.at.square == board.crown and board.bring and Counter(board.bring) <= player.tokens:
            self.hand_over(Counter(board.bring), player.tokens, self.game.spares)
            player.score += 1
            self.note(f"{player.name} brings {tokens_text(board.bring)} and scores")

    @property
    def may_end_turn(self) -> bool:
        game = self.game
        return not game.over and not (game.full and (game.move or any(task.kind == "writing" for task in game.tasks)))

    def end_turn(self) -> None:
        """The mover takes any tokens that are still there. A meeting, and a pushed pawn's tokens, may be let go."""
        self.need_play()
        game = self.game
        if not self.may_end_turn:
            raise WrongCallError("The turn is not finished. Make the move and obey the writing first.")
        if game.full:
            if Task(game.turn, "tokens") in game.tasks:
                self.pick_up(game.turn)
            self._score(game.players[game.turn])
        game.tasks, game.die, game.move = [], None, None
        if self.settle():
            return
        game.turn = (game.turn + 1) % len(game.players)
        while (player := game.players[game.turn]).misses:
            player.misses, game.turn = player.misses - 1, (game.turn + 1) % len(game.players)
            self.note(f"{player.name} misses a turn")
        game.move = Move(game.turn)

    def settle(self) -> bool:
        """End the game if somebody has reached the target, or nobody can score. Returns whether it is over."""
        game = self.game
        if any(player.score >= game.target for player in game.players):
            self.finish()
        elif game.full and not can_be_scored(self.town, game):
            self.note("no further point can be scored")
            self.finish()
        return game.over

    def finish(self) -> None:
        self.need_play()
        game = self.game
        game.over, game.move, game.tasks = True, None, []
        if winners := game.winners:
            verb = "share the win" if winners[1:] else "wins"
            self.note(f"{listed(winner.name for winner in winners)} {verb} with {counted(winners[0].score, 'point')}")
        else:
            self.note("nobody wins")
