from collections import Counter
from itertools import product

from playwright.sync_api import expect

from scanner.squaretown import legal_ends
from scanner.squaretown.tabletop import Tabletop
from scanner.store import open_store
from tests.samples import BOARDS, MAPS


def tabletop(tmp_path):
    with open_store(tmp_path / "data/games.townscan") as database:
        return Tabletop.load(database)


def tap(page, name, exact=True):
    """Waits until the page has drawn the server's answer."""
    page.get_by_role("button", name=name, exact=exact).first.click()
    page.wait_for_function("() => !busy")


def join_three_boards(night, visit):
    page = visit(f"{night.url}#squaretown")
    page.get_by_label("Photograph a board").set_input_files(BOARDS)
    expect(page.get_by_role("link", name="Board C")).to_be_visible()
    page.wait_for_function("() => !busy")
    return page


def start(page, full):
    page.get_by_label("Players in order").fill("Ada, Ben")
    page.get_by_label("Full game").set_checked(full)
    tap(page, "Start the game")


def best_move(top):
    """A real die's face and an end: towards the tokens that board A's crown wants, then to that crown."""
    town, player = top.town, top.game.players[top.game.turn]
    lacking = Counter(town.boards[0].bring) - player.tokens
    goals = [spot for spot, tokens in top.game.tokens.items() if tokens & lacking] if lacking else town.crowns[:1]
    goals = goals if top.game.turn == 0 else town.crowns[2:]
    moves = [(face, end) for face in range(1, 7) for end in legal_ends(town, player.at, face)]
    if top.game.turn:  # Ben keeps off the tokens
        moves = [move for move in moves if not +top.game.tokens.get(move[1], Counter())]
    return min(product(moves, goals), key=lambda pair: len(town.graph.route(pair[0][1], pair[1])))[0]


def test_three_boards_are_scanned_joined_and_played_to_a_win(night, visit, inspect, tmp_path):
    page = join_three_boards(night, visit)
    inspect(page, "town")
    boards = [page.locator(f"[data-board={letter}]") for letter in "BC"]
    boards[0].drag_to(boards[1])
    page.wait_for_function("() => !busy")
    assert [place[:2] for place in tabletop(tmp_path).layout] == [(0, 0), (0, 1), (1, 0)]
    start(page, full=True)
    inspect(page, "referee")
    for turn in range(120):
        if (top := tabletop(tmp_path)).game.over:
            break
        face, end = best_move(top)
        tap(page, f"Rolled {face}")
        if turn == 2:
            inspect(page, "ends")
            night.restart()
            page.reload()
            tap(page, "Undo")
            tap(page, f"Rolled {face}")
        page.locator(f"[data-end={end}]").click()
        page.wait_for_function("() => !busy")
        for choice in ("We will do it ourselves", "We have done it"):
            if page.get_by_role("button", name=choice).count():
                tap(page, choice)
        tap(page, "End the turn")
    expect(page.get_by_role("heading", name="Ada wins with 1 point.")).to_be_visible()
    inspect(page, "won")


def test_a_suggested_effect_waits_for_a_yes(night, visit, inspect, tmp_path):
    page = join_three_boards(night, visit)
    start(page, full=True)
    town = tabletop(tmp_path).town
    spot, effect = next(
        (s, e) for s in town.spots if (e := town.boards[s.board].suggested.get(s.square)) and e.action == "gain"
    )
    page.get_by_text("Change by hand").click()
    page.get_by_label("Pawns, tokens or writing on").select_option(str(town.graph.neighbours[spot][0]))
    tap(page, "Use")
    inspect(page, "by-hand")
    tap(page, "Put Ada here")
    tap(page, "Rolled 1")
    page.locator(f".townview [data-spot={spot}]").click()
    expect(page.get_by_text(f"Does it say: {effect}?")).to_be_visible()
    inspect(page, "writing")
    assert not tabletop(tmp_path).game.players[0].tokens
    tap(page, "Yes, it does")
    tap(page, "Do it")
    assert tabletop(tmp_path).game.players[0].tokens.total() == min(effect.times, 3)


def test_the_short_game_and_the_board_editor(night, visit, inspect, tmp_path):
    page = join_three_boards(night, visit)
    page.get_by_label("Add another board").set_input_files(MAPS["map-2"])
    expect(page.get_by_text("looks like a Town by Turn map")).to_be_visible()
    page.get_by_role("link", name="Board A").click()
    expect(page.get_by_role("heading", name="Board A")).to_be_visible()
    inspect(page, "board")
    page.locator("[data-spot=A10]").click()
    inspect(page, "square")
    tap(page, "The crown")
    assert tabletop(tmp_path).town.boards[0].crown == 10
    tap(page, "Undo")
    page.get_by_role("link", name="Back to the town").click()
    start(page, full=False)
    tap(page, "Rolled 2")
    page.locator(".townview [data-spot=A10]").click()
    town = tabletop(tmp_path).town
    expect(page.get_by_text(f"land on {', '.join(map(str, legal_ends(town, town.spot('A10'), 2)))}.")).to_be_visible()
    inspect(page, "short-game")
    tap(page, "Next player")
    tap(page, "A point to Ben")
    expect(page.get_by_role("heading", name="Ben wins")).to_be_visible()
