import json
from collections import Counter
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner import WrongCallError
from scanner.squaretown import Referee, new_game
from scanner.squaretown.rules.effects import Effect
from scanner.squaretown.rules.game import Game
from scanner.squaretown.rules.obeying import Choice, award, give, needs, obey, put_pawn
from scanner.squaretown.rules.tokens import KINDS
from scanner.squaretown.rules.town import Town
from tests.squaretown.towns import cross, random_town


def start(effect=None, target=1, full=True, **changes):
    """Ann and Bob on A9; A1, one square away, has the effect."""
    writing = {"written": frozenset({1, 9}), "effects": {1: Effect.parse(effect)}} if effect else {}
    town = Town.arranged([cross(**writing | changes), cross(), cross()])
    referee = Referee(town, new_game(town, ["Ann", "Bob"], target, full=full))
    referee.hand_over(Counter(plants=2), referee.game.spares, referee.lying(town.spot("C0")))
    return referee


def go(referee, face, end):
    referee.roll(face)
    referee.land(referee.town.spot(end))


def random_step(referee, chance):
    game = referee.game
    if game.move and not game.move.steps:
        return referee.roll(chance.randint(1, 6))
    if game.move:
        end, route = chance.choice(list(referee.ends.items()))
        assert all(route[at] != route[at + 2] for at in range(len(route) - 2))
        assert all(to in referee.town.graph.neighbours[at] for at, to in pairwise(route))
        return referee.land(end)
    if not game.tasks or (referee.may_end_turn and chance.random() < 0.3):
        return referee.end_turn()
    pawn, kind = chance.choice(game.tasks)
    if kind == "tokens":
        return referee.pick_up(pawn)
    if kind == "meeting":
        other = chance.choice(referee.company(pawn) or [None])
        if other is None:
            return game.tasks.remove((pawn, kind))
        loot = [] if game.players[other].protected else list(+game.players[other].tokens)
        return referee.rob(other, chance.choice(loot)) if loot and chance.random() < 0.5 else referee.push(other)
    needed = needs(referee, pawn, referee.effect(game.players[pawn].at))
    kinds = chance.sample(list((needed.offered or Counter()).elements()), needed.kinds)
    wanted = chance.sample([*(+game.spares).elements(), *kinds], needed.wanted)
    spot = chance.choice([spot for spot in referee.town.spots if spot not in game.closed] or [None])
    return obey(referee, pawn, Choice(kinds, wanted, spot, (pawn + 1) % len(game.players)))


@given(st.integers(), st.booleans())
def test_whole_random_games_conserve_tokens_and_never_turn_back(seed, unlimited):
    town = random_town(chance := Random(seed))
    game = new_game(town, "ABCD"[: chance.randint(2, 4)], chance.randint(1, 2), unlimited=unlimited)
    Referee(town, game).scatter(chance)
    for _ in range(2000):
        random_step(Referee(town, game), chance)
        heaps = [*game.tokens.values(), *(player.tokens for player in game.players)]
        assert all(sum(heap[kind] for heap in [game.spares, *heaps]) == 3 * len(town.boards) for kind in KINDS)
        assert all(count >= 0 for heap in heaps + [game.spares] * (not unlimited) for count in heap.values())
        if game.over:
            assert all(winner.score == max(player.score for player in game.players) for winner in game.winners)
            break
        if chance.random() < 0.05:
            game = Game.from_dict(json.loads(json.dumps(game.to_dict())))


def test_bringing_the_tokens_to_a_crown_wins():
    referee = start()
    put_pawn(referee, 0, referee.town.spot("C1"))
    go(referee, 1, "C0")
    referee.end_turn()
    go(referee, 1, "A1")
    referee.end_turn()
    go(referee, 6, "C9")
    referee.end_turn()
    assert [player.name for player in referee.game.winners] == ["Ann"]
    assert (referee.game.players[0].tokens.total(), referee.game.spares["plants"]) == (0, 9)


def test_a_pushed_pawn_obeys_but_cannot_score():
    referee = start()
    put_pawn(referee, 1, referee.town.spot("A1"))
    for _ in range(2):
        give(referee, 1, "plants", more=True)
    go(referee, 1, "A1")
    referee.push(1)
    go(referee, 3, "A9")
    referee.end_turn()
    assert (referee.game.players[1].score, referee.game.turn, referee.game.over) == (0, 1, False)


def test_a_protected_player_cannot_be_robbed():
    referee = start("safe from theft")
    give(referee, 0, "tools", more=True)
    for pawn in (0, 1):
        go(referee, 1, "A1")
        obey(referee, pawn, Choice())
        if not pawn:
            referee.end_turn()
    with pytest.raises(WrongCallError, match="safe from theft"):
        referee.rob(0, "tools")


@pytest.mark.parametrize(("effect", "steps"), [("double next roll", 6), ("add 2 to every roll", 5), ("gain 1 tool", 3)])
def test_an_effect_changes_the_next_move(effect, steps):
    referee = start(effect)
    go(referee, 1, "A1")
    obey(referee, 0, Choice())
    referee.end_turn()
    go(referee, 2, "A0")
    referee.end_turn()
    referee.roll(3)
    assert referee.game.move == (0, steps, True)


def test_a_missed_turn_is_passed_over():
    referee = start("miss a turn")
    go(referee, 1, "A1")
    with pytest.raises(WrongCallError, match="obey the writing"):
        referee.end_turn()
    obey(referee, 0, Choice())
    referee.end_turn()
    go(referee, 2, "A0")
    referee.end_turn()
    assert referee.game.turn == 1


def test_a_guess_is_never_acted_on():
    referee = start(written=frozenset({1}), suggested={1: Effect("gain", 2, "tools")})
    go(referee, 1, "A1")
    with pytest.raises(WrongCallError, match="agree"):
        obey(referee, 0, Choice())
    assert not referee.game.players[0].tokens


@pytest.mark.parametrize(
    ("effect", "over"), [(None, True), ("gain 1 tool", True), ("gain 1 plant", False), ("other", False)]
)
def test_the_game_ends_when_nobody_can_score(effect, over):
    referee = start(effect)
    give(referee, referee.town.spot("C0"), "plants", more=False)
    go(referee, 2, "A0")
    referee.end_turn()
    assert (referee.game.over, referee.game.winners) == (over, [])


def test_the_short_game_keeps_only_the_die_the_turn_and_the_score():
    referee = start(target=2, full=False)
    referee.roll(4)
    referee.end_turn()
    assert (referee.game.turn, referee.game.die) == (1, None)
    for _ in range(2):
        award(referee, 1, more=True)
    assert referee.game.log[-1] == "Bob wins with 2 points."
