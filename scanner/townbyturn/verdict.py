"""From evidence and rulings to a card, a map, a score and the questions that remain. A pure function."""

from dataclasses import dataclass

from scanner.questions import Question
from scanner.townbyturn import asking
from scanner.townbyturn.certainty import Risks, find_risks, weigh_risks
from scanner.townbyturn.doubts import LinkReading, find_doubts, likeliest_town, read_links, unclear_cells
from scanner.townbyturn.evidence import Evidence
from scanner.townbyturn.identify import Hypothesis, Identifier
from scanner.townbyturn.pose import POSES, Pose
from scanner.townbyturn.rules import LINKS, Card, Cell, Deck, Link, Score, TownMap, printed_deck, score
from scanner.townbyturn.rules.deck import with_cards
from scanner.townbyturn.rulings import Rulings

SURE = 0.987  # the least confidence that is called sure; `docs/accuracy.md` shows what other values would give
_CARD_FITS = 0.5  # the least chance of the best card at which a score is offered
_GIVEN_FITS = 0.025  # the least chance, by the sheet alone, at which the caller's card goes unquestioned


@dataclass(frozen=True)
class Verdict:
    card: Card | None
    pose: Pose
    town: TownMap
    links: dict[Link, LinkReading]
    score: Score | None
    confidence: float
    """The chance that the card and all three checks are right."""
    card_confidence: float
    """The chance that the card and the pose are."""
    pose_confidence: float
    unclear: dict[Cell, float]
    """For cells as they lie in the photo: the chance, given the card, that their landmarks are not as in `town`."""
    support: float
    """See `Hypothesis.support`."""
    questions: tuple[Question, ...]
    risks: Risks | None = None


def _weightiest(questions: list[Question], doubt: float) -> list[Question]:
    """The fewest questions, one for each place, whose answers would leave the result sure."""
    asked: dict[str, Question] = {}
    for question in sorted(questions, key=lambda question: -question.weight):
        if doubt <= 1 - SURE:
            break
        asked.setdefault(question.about, question)
        doubt -= question.weight
    return list(asked.values())


def _about_rivals(card: Card, best: Hypothesis, rivals: list[Hypothesis]) -> list[Question]:
    cards, poses = [h for h in rivals if h.card != card], [h for h in rivals if h.card == card]
    questions = [asking.about_card(card, cards[0].card, sum(h.weight for h in cards))] if cards else []
    return questions + ([asking.about_pose(best, poses[0], sum(h.weight for h in poses))] if poses else [])


def verdict(evidence: Evidence, rulings: Rulings, card: Card | None = None, deck: Deck | None = None) -> Verdict:
    """`card` is what the caller believes, and is questioned if the sheet disagrees; a ruled card is not."""
    given = rulings.card or card
    deck = with_cards(deck or printed_deck(), [given] if given else [])
    given = given and next(known for known in deck if known.same_as(given))
    poses = [
        pose
        for pose in POSES
        if rulings.quarters in (None, pose.quarters) and rulings.mirrored in (None, pose.mirrored)
    ]
    identifier = Identifier(evidence, deck)
    hypotheses = identifier.hypotheses(given, poses)
    best = hypotheses[0]
    if sum(h.weight for h in hypotheses if h.card == best.card) < _CARD_FITS:
        best = next(h for h in hypotheses if h.card is None)

    links = read_links(evidence, best.pose, rulings)
    town = likeliest_town(evidence, best, links, rulings)
    questions = asking.about_sheet(evidence, town, best.card, rulings)
    pose_confidence = sum(h.weight for h in hypotheses if h.pose == best.pose)
    if best.card is None:
        return Verdict(
            None, best.pose, town, links, None, 0, 0, pose_confidence, {}, 0, (asking.about_unknown_card(), *questions)
        )

    card_confidence = best.weight
    if card and not rulings.card:
        unaided = identifier.hypotheses(None, poses)
        if sum(h.weight for h in unaided if h.card == given) < _GIVEN_FITS:
            questions.insert(0, asking.about_given_card(best.card, unaided[0].card))
            card_confidence = 0
    played = best.card
    doubts = find_doubts(evidence, best, links, town, rulings)
    ink = evidence.marks.links * [[rulings.links.get(link, "road") == "road"] for link in LINKS]
    holds, weights = weigh_risks(risks := find_risks(ink, town, played, links, doubts))
    confidence = best.weight * holds
    if confidence < SURE:
        asked = [asking.about_doubt(doubt, weight, town, played, links) for doubt, weight in weights.items()]
        questions += _weightiest(asked + _about_rivals(played, best, hypotheses[1:]), 1 - confidence)
        if not questions and "photo" not in rulings.accepted:  # so many small doubts that none could be weighed
            questions.append(asking.about_everything())
    chances = confidence, card_confidence, pose_confidence, unclear_cells(doubts, town, best.pose), best.support
    return Verdict(best.card, best.pose, town, links, score(town, best.card), *chances, tuple(questions), risks)
