"""The boards on the table, how they lie, and the game on them. Each change is stored as a step that can be undone."""

import json
import sqlite3
from dataclasses import dataclass, field

from scanner.errors import WrongCallError
from scanner.squaretown.records import load_scan
from scanner.squaretown.rules.game import Game
from scanner.squaretown.rules.referee import Referee
from scanner.squaretown.rules.town import LETTERS, MOST_BOARDS, Layout, Placement, Town, tidied
from scanner.squaretown.scan import Scan

_STEPS_KEPT = 300


@dataclass
class Tabletop:
    scans: list[Scan] = field(default_factory=list)
    photos: list[str] = field(default_factory=list)
    """For each board, its photo's hash."""
    layout: Layout = ()
    game: Game | None = None
    step: int = 0

    @property
    def town(self) -> Town:
        return Town(tuple(scan.need_board() for scan in self.scans), self.layout)

    @property
    def referee(self) -> Referee:
        if self.game is None:
            raise WrongCallError("No game is under way. Start one first.")
        return Referee(self.town, self.game)

    def scan(self, board: int) -> Scan:
        if not 0 <= board < len(self.scans):
            raise WrongCallError("That board is no longer on the table. Reload the page.")
        return self.scans[board]

    def add(self, scan: Scan, photo: str) -> None:
        """While the boards lie as suggested, so does the next; otherwise it takes the first free place."""
        if photo in self.photos:
            return
        if len(self.scans) == MOST_BOARDS:
            raise WrongCallError(f"A town has at most {MOST_BOARDS} boards. Take one off first.")
        as_suggested = not self.game and self.layout == Town.arranged(self.town.boards).layout
        taken = {place[:2] for place in self.layout}
        beside = {(column + x, row + y) for column, row in taken for x, y in ((1, 0), (0, 1))} - taken
        self.scans, self.photos = [*self.scans, scan], [*self.photos, photo]
        if as_suggested:
            self.layout = Town.arranged(self.town.boards).layout
        else:
            self.layout += (Placement(*min(beside, key=lambda place: (max(place), place[::-1]))),)

    def remove(self, board: int) -> None:
        self.scan(board)
        if self.game:
            raise WrongCallError(f"Board {LETTERS[board]} is in play. Move it aside, or end the game first.")
        del self.scans[board], self.photos[board]
        self.layout = tidied(self.layout[:board] + self.layout[board + 1 :])

    def correct(self, board: int, fixes: list[str]) -> None:
        before = self.scan(board)
        after = before.fix(*fixes)
        if self.game and after.outlines[: len(before.outlines)] != before.outlines:
            raise WrongCallError("A square cannot be removed during a game. Close it instead.")
        self.scans[board] = after

    @classmethod
    def load(cls, database: sqlite3.Connection) -> "Tabletop":
        if not (row := database.execute("SELECT step, state FROM tabletops ORDER BY step DESC LIMIT 1").fetchone()):
            return cls()
        state = json.loads(row[1])
        layout, game = tuple(Placement(*place) for place in state["layout"]), state["game"]
        return cls(
            list(map(load_scan, state["boards"])), state["photos"], layout, game and Game.from_dict(game), row[0]
        )

    def save(self, database: sqlite3.Connection) -> None:
        boards, game = [scan.to_dict() for scan in self.scans], self.game and self.game.to_dict()
        state = json.dumps({"photos": self.photos, "layout": self.layout, "game": game, "boards": boards})
        (self.step,) = database.execute("INSERT INTO tabletops (state) VALUES (?) RETURNING step", (state,)).fetchone()
        oldest = "SELECT step FROM tabletops ORDER BY step DESC LIMIT -1 OFFSET ?"
        database.execute(f"DELETE FROM tabletops WHERE step IN ({oldest})", (_STEPS_KEPT,))


def undo(database: sqlite3.Connection) -> None:
    if can_undo(database):
        database.execute("DELETE FROM tabletops WHERE step = (SELECT max(step) FROM tabletops)")


def can_undo(database: sqlite3.Connection) -> bool:
    return database.execute("SELECT step FROM tabletops LIMIT 1 OFFSET 1").fetchone() is not None


def clear(database: sqlite3.Connection) -> None:
    """For good, with every photo."""
    database.execute("DELETE FROM tabletops")
    database.execute("DELETE FROM board_photos")
