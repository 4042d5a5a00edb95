"""Measure how blurred a flattened grid is."""

import numpy as np

from scanner.ink.flatten import FlatSheet

_REACH = 0.19  # cells on either side of a grid line


def blur(sheet: FlatSheet) -> float:
    """The distance in cells over which a grid line fades into paper, in the worse direction.

    It is a line's depth over its steepest slope, so a broad pen does not count as blur.
    """
    size, reach = round(len(sheet.pixels) / sheet.scale - 2 * sheet.margin), round(_REACH * sheet.scale)
    start, widths = round(sheet.margin * sheet.scale), []
    for pixels in (sheet.pixels, sheet.pixels.T):
        bands = [
            pixels[at - reach : at + reach, start : start + size * sheet.scale]
            for at in start + sheet.scale * np.arange(1, size)
        ]
        profiles = np.stack(bands).reshape(size - 1, 2 * reach, -1, 32)[..., :8].mean(3, dtype=np.float32)
        depths = np.median(profiles, axis=1) - profiles.min(1)
        widths.append(np.median(depths / (np.abs(np.diff(profiles, axis=1)).max(1) + 1e-3)))
    return float(max(widths)) / sheet.scale
