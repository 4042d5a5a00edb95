"""Put doubts into words, each with its place and what is at stake."""

from scanner.questions import Question
from scanner.townbyturn.doubts import Doubt, LinkReading
from scanner.townbyturn.evidence import Evidence
from scanner.townbyturn.identify import Hypothesis
from scanner.townbyturn.pose import Pose
from scanner.townbyturn.rules import Card, Link, TownMap, score
from scanner.townbyturn.rules.town import TURNS
from scanner.townbyturn.rulings import NAME_THE_CARD, Rulings
from scanner.wording import listed

# Both lie well past anything that the models were trained on, so their chances mean nothing there.
SMALLEST_CELL = 36  # pixels
MOST_BLUR = 0.05  # cells
_CORNERS = ("top left", "top right", "bottom right", "bottom left")
_RETAKE = "move closer, hold still and take the photo again"
_DARKEN = "take the photo again in softer light, with no flash or scan filter"
_UNCOVER = "or uncover it and take the photo again"


def _at_stake(doubt: Doubt, town: TownMap, card: Card, answer: str) -> str:
    now, then = score(town, card), score(doubt.applied(town), card)
    if then.points != now.points:
        return f"If {answer}, the map scores {then.points}."
    return "Together with another doubt, it can change the score."


def about_doubt(doubt: Doubt, weight: float, town: TownMap, card: Card, links: dict[Link, LinkReading]) -> Question:
    if link := doubt.link:
        one, other = link
        text = f"Is there a road from {one} to {other} that is not crossed out?"
        if doubt.cause == "hidden":
            text = f"Something hides the way from {one} to {other}. Is there a road? Say so, {_UNCOVER}."
        stake = _at_stake(doubt, town, card, "not" if link in town.roads else "so")
        no = "cancelled" if links[link].state == "cancelled" else "none"
        return Question(str(link), f"{text} {stake}", weight, f"{link}=road", f"{link}={no}")
    word, now = doubt.word, {cell for other, cell in town.landmarks if other == doubt.word}
    cell = min(now - set(doubt.cells) or set(doubt.cells) - now)
    text = {
        "unclear": f"Is there a picture labelled '{word}' in {cell}?",
        "bare": f"Does the word '{word}' in {cell} have a picture with it? Any simple mark will do.",
        "struck": (
            f"'{word}' in {cell} looks struck out. Does it count? Marks cannot be taken back, so usually it does."
        ),
        "hidden": f"Something hides part of {cell}. Is '{word}' there, with its picture? Say so, {_UNCOVER}.",
        "glare": f"Glare may hide a word in {cell}. Is its picture labelled '{word}'? Say so, or {_DARKEN}.",
    }[doubt.cause]
    stays, changes = (f"{word}={'+'.join(map(str, sorted(cells))) or 'none'}" for cells in (now, doubt.cells))
    yes, no = (stays, changes) if cell in now else (changes, stays)
    return Question(
        str(cell), f"{text} {_at_stake(doubt, town, card, 'not' if cell in now else 'so')}", weight, yes, no
    )


def _card_fix(card: Card) -> str:
    return f"card={card.number or card}"


def about_unknown_card() -> Question:
    return Question(
        "card",
        "No known card fits the words on this map. Which card was it? "
        "Give a word from it, or a home-made card's whole text.",
        otherwise=NAME_THE_CARD,
    )


def about_card(card: Card, rival: Card | None, weight: float) -> Question:
    other = f"({rival.name})" if rival else "a home-made one"
    return Question(
        "card",
        f"Is the card ({card.name})? It could be {other}, and every check depends on it.",
        weight,
        _card_fix(card),
        otherwise=NAME_THE_CARD,
    )


def about_given_card(given: Card, likely: Card | None) -> Question:
    looks = f"looks like the card ({likely.name})" if likely else "has other words"
    text = f"The sheet {looks}. Was it really played to ({given.name})? Every check depends on it."
    return Question("card", text, 1, _card_fix(given), _card_fix(likely) if likely else None, NAME_THE_CARD)


def _corner(pose: Pose) -> str:
    return _CORNERS[(pose.quarters + pose.mirrored) % 4]


def about_pose(best: Hypothesis, rival: Hypothesis, weight: float) -> Question:
    if best.pose.mirrored != rival.pose.mirrored:
        return Question(
            "turn",
            "Is the photo mirrored, as from a front camera? Every cell's name depends on it.",
            weight,
            "mirrored=yes",
            "mirrored=no",
        )
    text = (
        f"Is A1 at the photo's {_corner(best.pose)}, rather than its {_corner(rival.pose)}? "
        "Every cell's name depends on it."
    )
    return Question("turn", text, weight, f"turn={90 * best.pose.quarters}", f"turn={90 * rival.pose.quarters}")


def photo_fault(evidence: Evidence) -> tuple[str, str] | None:
    """What the map is too much of, and the remedy."""
    faults = {"small": evidence.grid.cell_pixels < SMALLEST_CELL, "blurred": evidence.blur > MOST_BLUR}
    if any(faults.values()):
        return listed([name for name, found in faults.items() if found]), _RETAKE
    return ("washed out", _DARKEN) if evidence.bleached else None


def about_everything() -> Question:
    return Question("photo", f"Much of the ink is unclear. Is the map as shown? If not, {_RETAKE}.", 1, "photo=ok")


def about_sheet(evidence: Evidence, town: TownMap, card: Card | None, rulings: Rulings) -> list[Question]:
    """Doubts that hang on no one place."""
    questions = []
    if (fault := photo_fault(evidence)) and "photo" not in rulings.accepted:
        text = f"The map is too {fault[0]} to read safely. Is it as shown? If not, {fault[1]}."
        questions.append(Question("photo", text, 1, "photo=ok"))
    marks = len(town.roads) + len(town.landmarks)
    # Taking roads away cannot connect anything, so without CONNECTIONS the answer changes nothing.
    if marks > TURNS and card and score(town, card).connections.passed and "marks" not in rulings.accepted:
        text = (
            f"The map has {marks} roads and landmarks, but a game has {TURNS} turns. Were they all drawn in play? "
            "Roads added as decoration do not count, and CAREFUL ROUTE hangs on them."
        )
        questions.append(Question("marks", text, 1, "marks=ok"))
    return questions
