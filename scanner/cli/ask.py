"""Walk the players through a sheet's open questions."""

import sys
from typing import Protocol, Self, TypeVar

from scanner.cli.console import tell
from scanner.errors import WrongCallError
from scanner.questions import Question


class Questioned(Protocol):
    @property
    def place(self) -> str: ...

    @property
    def questions(self) -> tuple[Question, ...]: ...

    def fix(self, *fixes: str) -> Self: ...


Sheet = TypeVar("Sheet", bound=Questioned)


def _ruling(question: Question, answer: str) -> str:
    if answer.lower() in ("y", "yes", "n", "no"):
        ruling = question.yes if answer.lower().startswith("y") else question.no
        if ruling is None:
            raise WrongCallError(question.otherwise)
        return ruling
    return answer if "=" in answer else f"{question.about}={answer}"


def ask(sheet: Sheet) -> Sheet:
    """Each answer is applied at once, as it may settle the other questions. The end of input leaves them open."""
    skipped = set[str]()
    while question := next((open for open in sheet.questions if open.about not in skipped), None):
        tell(f"{sheet.place}: {question.text}")
        print(f"{'y, n, a' if question.yes else 'A'} ruling, or Enter to skip: ", end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.readline()):
            tell("")
            break
        try:
            if line.strip():
                sheet = sheet.fix(_ruling(question, line.strip()))
            else:
                skipped.add(question.about)
        except WrongCallError as error:
            tell(error)
    return sheet
