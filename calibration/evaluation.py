"""Accuracy on a set with answers: as a whole, by kind of sheet, by stated confidence, and link by link."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from scanner.archive.archive import Archive
from scanner.archive.measure import Marked, figures, headline, measure
from scanner.intake.sources import open_page
from scanner.store import open_store
from scanner.townbyturn.dispute import settle
from scanner.townbyturn.freezing import thaw
from scanner.townbyturn.result import Result
from scanner.townbyturn.rules import LINKS, printed_deck
from scanner.townbyturn.sheets import stored_sheet
from scanner.townbyturn.verdict import SURE

BANDS = (0, 0.5, 0.7, 0.9, 0.95, 0.975, SURE, 0.997, 1.001)
_LEAST_OF_A_KIND = 10  # maps


class Evaluation(NamedTuple):
    marked: list[Marked]
    results: list[Result | None]
    """For each of `marked`, the result behind its record."""


class Band(NamedTuple):
    low: float
    maps: int
    stated: float
    right: float


def evaluate(answers: Path) -> Evaluation:
    with tempfile.TemporaryDirectory() as scratch:
        marked = measure(answers, printed_deck(), out=(out := Path(scratch, "results.jsonl")))
        with open_store(Archive(out).store) as database:

            def result(sheet: int, file: str) -> Result:
                return thaw(stored_sheet(database, sheet).state, printed_deck(), lambda page: open_page(file, page))

            records = [one.record for one in marked]
            return Evaluation(marked, [r["sheet"] and result(r["sheet"], r["file"]) for r in records])


def by_kind(marked: Sequence[Marked]) -> dict[str, dict[str, float]]:
    """The figures for each of the answers' tags, worst first."""
    kinds = defaultdict(list)
    for one in marked:
        for tag in (one.answer or {}).get("tags", ()):
            kinds[tag].append(one)
    shown = {tag: figures(some) for tag, some in kinds.items() if len(some) >= _LEAST_OF_A_KIND}
    return dict(sorted(shown.items(), key=lambda item: item[1]["right"]))


def reliability(marked: Sequence[Marked]) -> Iterator[Band]:
    for low, high in pairwise(BANDS):
        if some := [one for one in marked if one.record["checks"] and low <= one.record["confidence"] < high]:
            stated, right = sum(one.record["confidence"] for one in some), sum(one.right for one in some)
            yield Band(low, len(some), stated / len(some), right / len(some))


def link_rulings(evaluation: Evaluation) -> Counter[str]:
    """Over all 24 links of every map. Every link of a map that was not found counts as wrong."""
    counts = Counter[str]()
    for (answer, _), result in zip(*evaluation, strict=True):
        for link in LINKS if answer else ():
            counts["links"] += 1
            if answer and result and result.reading:
                truth = "road" if str(link) in answer["roads"] else "none"
                truth = "cancelled" if str(link) in answer["cancelled"] else truth
                ruling = settle(result, *link)
                right = ruling.link == truth
                counts.update(right=right, sure=ruling.sure, wrong_but_sure=ruling.sure and not right)
    return counts


def report(evaluation: Evaluation) -> Iterator[str]:
    marked, links = evaluation.marked, link_rulings(evaluation)
    yield from (f"wrong but sure: {one}" for one in marked if one.sure and not one.right)
    for tag, shown in list(by_kind(marked).items())[:12]:
        yield f"{tag:>26}: {shown['maps']:5} maps, right {shown['right']:.1%}, sure {shown['sure']:.1%}"
    for band in reliability(marked):
        yield f"confidence from {band.low:<5}: {band.maps:5} maps, stated {band.stated:.2%}, right {band.right:.2%}"
    for least in (0.9, 0.95, 0.975, SURE, 0.99, 0.995):
        some = [one.right for one in marked if (one.record["confidence"] or 0) >= least]
        yield f"were sure to start at {least}: {len(some) / len(marked):.1%} sure, {some.count(False)} of them wrong"
    asked = Counter(min(len(one.record["questions"]), 3) for one in marked if one.record["status"] == "unsure")
    yield f"unsure maps with one, two and more questions: {asked[1]}, {asked[2]}, {asked[3]}"
    yield (
        f"{links['links']} link rulings: right {links['right'] / links['links']:.2%}, "
        f"sure {links['sure'] / links['links']:.1%}, wrong but sure {links['wrong_but_sure']}"
    )
    yield headline(marked)
