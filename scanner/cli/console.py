"""Results go to standard output; errors, questions and progress to standard error."""

import io
import sys

from scanner.wording import printable


def prepare_streams() -> None:
    """A name that the code page lacks is spelt out, not fatal."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def tell(message: object) -> None:
    sys.stdout.flush()
    print(printable(str(message)), file=sys.stderr)
