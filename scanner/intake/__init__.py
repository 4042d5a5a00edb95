"""From files to upright pages, within stated limits."""
