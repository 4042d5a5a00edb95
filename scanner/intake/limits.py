"""Limits on input, each well above what phones and scanners produce. They are checked before decoding."""

MOST_BYTES = 500_000_000
MOST_PIXELS = 260_000_000  # the largest phone sensors give 200 million
MOST_PAGES = 2000
