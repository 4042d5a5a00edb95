"""One upright page, decoded only as finely as it is needed."""

from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np
from PIL import Image

from scanner.arrays import Pixels

Mode: TypeAlias = Literal["L", "RGB"]


def _on_white(image: Image.Image, mode: Mode) -> Image.Image:
    """Pillow's own conversion clips deep greys to white and turns a transparent ground black."""
    if image.mode.startswith(("I", "F")):
        values = np.nan_to_num(np.asarray(image, np.float32)).clip(0)
        image = Image.fromarray((values * (255 / max(float(values.max()), 1e-6))).astype(np.uint8))
    elif image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    elif image.mode == "LAB":
        image = image.getchannel("L")
    return image if image.mode == mode else image.convert(mode)


class Page:
    """`decode(longest, mode)` gives the upright picture, in any mode and at any size from `longest` pixels up."""

    def __init__(
        self, size: tuple[int, int], decode: Callable[[int, Mode], Image.Image], taken: str | None = None
    ) -> None:
        self.size = size
        self.taken = taken
        """The date on which the photo was taken, where the file says."""
        self._decode = decode
        self._decoded: dict[Mode, Image.Image] = {}

    @classmethod
    def later(cls, size: tuple[int, int], open_page: Callable[[], "Page"]) -> "Page":
        """A page whose file is opened only if its pixels are asked for."""
        return cls(size, lambda longest, mode: open_page()._decode(longest, mode))

    def copy(self) -> "Page":
        """The same page with nothing decoded, so that a list of pages holds no pixels."""
        return Page(self.size, self._decode, self.taken)

    def pixels(self, longest: int, mode: Mode = "L") -> Pixels:
        """The page with its longer side between `longest` and twice that, or whole if it is smaller."""
        longest = max(1, min(longest, max(self.size)))
        if mode not in self._decoded or max(self._decoded[mode].size) < longest:
            self._decoded[mode] = _on_white(self._decode(longest, mode), mode)
        image = self._decoded[mode]
        factor = max(image.size) // longest
        return np.asarray(image.reduce(factor) if factor > 1 else image)
