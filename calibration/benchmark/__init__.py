"""Time every feature through each interface. Figures are ratios to a yardstick that is measured in the same run."""

import tempfile
from pathlib import Path

from calibration.benchmark import commands, library, page
from calibration.benchmark.inputs import compose_inputs, yardstick


def run(data: Path | None, scaling: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        inputs = compose_inputs(data, Path(scratch))
        unit = yardstick(inputs.photos)
        print(f"yardstick: {1000 * unit:.0f} ms of CPU, in which OpenCV decodes one 12-megapixel photo")
        parts = [commands.scaling] if scaling else [library.stages, library.features, commands.features, page.features]
        for name, seconds in (row for part in parts for row in part(inputs)):
            print(f"{name:<64}{1000 * seconds:10.1f} ms {seconds / unit:8.2f}", flush=True)
