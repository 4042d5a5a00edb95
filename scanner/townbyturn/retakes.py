"""Notice two photos of one sheet: the same landmarks, with their words written at the same spots."""

import json
from collections import defaultdict
from itertools import product
from typing import Any

from scanner.townbyturn.result import Result

# Half a letter's width: more than a word seems to move between two photos, and less than between two writers.
_SAME_SPOT = 0.06  # cells
_LEAST_WORDS, _MOST_OTHER_ROADS = 3, 2
_MOST_COMPARED = 50  # bounds the time spent on an archive of printed, and so nearly identical, maps


def fingerprint(result: Result) -> str | None:
    """For each landmark, its word's place on the upright map and half its length."""
    if not (result.reading and result.town):
        return None
    pose, writings = result.reading.verdict.pose, result.reading.evidence.writings
    spots = [(pose.unplace(w.box.x, w.box.y), w.box.length) for w in writings]
    found = {}
    for _, cell in result.town.landmarks:
        if inside := [(length / 2, x, y) for (x, y), length in spots if (int(x), int(y)) == cell]:
            found[str(cell)] = [round(value, 3) for value in max(inside)[::-1]]
    return json.dumps(found) if len(found) >= _LEAST_WORDS else None


class Retakes:
    """Finds an earlier match in constant time, by filing each map under the rough spot of two of its words."""

    def __init__(self) -> None:
        self._filed: dict[object, list[tuple[int, list[float], set[str]]]] = defaultdict(list)

    def earlier(self, sheet: int, record: dict[str, Any], fingerprint: str) -> int | None:
        """The sheet that this one probably repeats. If there is none, this one is filed."""
        spots, roads = json.loads(fingerprint), set(record["roads"])
        kind, values = (record["card_text"], *spots), [value for spot in spots.values() for value in spot]
        keys = [value / (2 * _SAME_SPOT) for value in values[:2] + values[3:5]]
        for box in product(*({int(key - 0.5), int(key + 0.5)} for key in keys)):
            for other, others, other_roads in self._filed.get((kind, box), [])[-_MOST_COMPARED:]:
                close = all(abs(one - two) < _SAME_SPOT for one, two in zip(values, others, strict=True))
                if close and len(roads ^ other_roads) <= _MOST_OTHER_ROADS:
                    return other
        self._filed[kind, tuple(map(int, keys))].append((sheet, values, roads))
        return None
