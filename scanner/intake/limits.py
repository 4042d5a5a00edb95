"""Limits on input, each well above what phones and scanners produce. They are checked before decoding."""

MOST_BYTES = 500_000_000
MOST_PIXELS = 260_000_000  # the largest phone sensors give 200 million
MOST_PAGES = 2000
MOST_IN_ZIP = 50_000  # files
MOST_SWELLING = 200  # a zip file's contents over its size, beyond the first `MOST_BYTES`; BMP scans reach about 100
