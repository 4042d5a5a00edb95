"""Town by Turn: from a flat sheet to evidence, and from evidence to a verdict."""
