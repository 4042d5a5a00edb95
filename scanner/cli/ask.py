"""Walk the players through a map's open questions."""

import sys

from scanner.cli.console import tell
from scanner.errors import WrongCallError
from scanner.questions import Question
from scanner.townbyturn.result import Result


def _ruling(question: Question, answer: str) -> str:
    if answer.lower() in ("y", "yes", "n", "no"):
        ruling = question.yes if answer.lower().startswith("y") else question.no
        if ruling is None:
            raise WrongCallError(
                "Then name the card."
                if question.about == "card"
                else "Then say what differs, as in B2-C2=none or drum=B4."
            )
        return ruling
    return f"card={answer}" if question.about == "card" and "=" not in answer else answer


def ask(result: Result) -> Result:
    """Each answer is scored at once, as it may settle the other questions. The end of input leaves them open."""
    skipped = set[str]()
    while question := next((open for open in result.questions if open.about not in skipped), None):
        tell(f"{result.place}: {question.text}")
        print(
            "y, n, a ruling, or Enter to skip: " if question.yes else "Card, or Enter to skip: ",
            end="",
            file=sys.stderr,
            flush=True,
        )
        if not (line := sys.stdin.readline()):
            tell("")
            break
        try:
            if line.strip():
                result = result.fix(_ruling(question, line.strip()))
            else:
                skipped.add(question.about)
        except WrongCallError as error:
            tell(error)
    return result
