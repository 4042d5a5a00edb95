"""Score many files at once."""
