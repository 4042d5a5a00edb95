"""The failures that users meet. Each message names the cause and the remedy."""


class TownscanError(Exception):
    """Something that the user can put right; the command prints it as one line."""

    exit_status = 1


class UnreadableFileError(TownscanError):
    """A file that is missing, empty, damaged or too large."""


class WrongCallError(TownscanError, ValueError):
    """An argument that makes no sense, such as an unknown card or cell."""

    exit_status = 2
