"""CPU time in the library, once the models are loaded."""

import cProfile
import pstats

import scanner
from calibration.benchmark.inputs import Inputs, Rows, mean_time
from scanner import squaretown

_STAGES = {
    "decode": ("_decode",),
    "find crossings": ("find_crossings",),
    "join them into grids": ("find_lattices", "grids_in"),
    "flatten": ("flatten",),
    "sheet model": ("survey",),
    "second look at links": ("link_scores",),
    "second look at cells": ("look_closer",),
    "search of cells": ("sweep",),
    "read words": ("read_writings", "with_mirror_images"),
    "verdict": ("verdict",),
}


def stages(inputs: Inputs) -> Rows:
    """Under a profiler, which slows the stages that are mostly Python."""
    scanner.score_photo(inputs.photos[0])
    with cProfile.Profile() as profile:
        for photo in inputs.photos:
            scanner.score_photo(photo)
    calls = pstats.Stats(profile).get_stats_profile().func_profiles
    for stage, names in _STAGES.items():
        yield f"stage: {stage}", sum(calls[name].cumtime for name in names if name in calls) / len(inputs.photos)


def features(inputs: Inputs) -> Rows:
    yield "library: 12 megapixels", mean_time(scanner.score_photo, inputs.photos)
    yield "library: chat size", mean_time(scanner.score_photo, inputs.chat)
    for name, path in inputs.others.items():
        yield f"library: {name}", mean_time(scanner.score_photo, [path] * 3)
    results = [result for result in map(scanner.score_photo, inputs.photos[:6]) if result.town]
    yield "library: a correction", mean_time(lambda result: result.fix("B2-C2=road").to_dict(), results)
    yield "library: overlay", mean_time(scanner.Result.overlay, results)
    scanner.check(results[0], "A1-A2").evidence()
    yield "library: evidence picture", mean_time(lambda result: scanner.check(result, "B2-C2").evidence(), results)
    yield "library: a Squaretown board", mean_time(squaretown.scan_board, inputs.boards)
