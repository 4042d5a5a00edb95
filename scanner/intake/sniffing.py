"""Tell, from a file's start, whether something found in a folder is worth reading."""

from scanner.intake.listing import Item
from scanner.pictures import HEADER_BYTES, bears_signature


def is_photo(item: Item) -> bool:
    """No for the product's own pictures, and for notes, films and the like.

    A broken picture is a yes, to be reported.
    """
    with item.location.open() as file:
        if bears_signature(start := file.read(HEADER_BYTES)):
            return False
    if item.meant_as_picture:
        return True
    from scanner.intake.sources import starts_like_picture  # slow to import, and most files are named for what they are

    return starts_like_picture(start)
