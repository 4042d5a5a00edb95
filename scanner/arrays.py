"""The arrays that pass between stages.

Points are (x, y), with y downwards and a pixel's centre at whole numbers. On a sheet the unit is
one cell, and (0, 0) is the grid's first corner. Pictures are indexed [y, x].
"""

from typing import Any, TypeAlias

from numpy.typing import NDArray

# OpenCV's stubs return arrays of any number type, so these names document rather than enforce.
Pixels: TypeAlias = NDArray[Any]
"""uint8, H×W for grey or H×W×3 for RGB."""
Floats: TypeAlias = NDArray[Any]
Points: TypeAlias = NDArray[Any]
"""Floats whose last axis is (x, y)."""
