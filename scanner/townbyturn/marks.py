"""Run the sheet model over a flattened map."""

import cv2
import numpy as np

from scanner.ink.arrays import Floats, Pixels
from scanner.ink.contrast import bare_paper, ink_strength


def sheet_input(grey: Pixels) -> Floats:
    """2×H×W: the ink, and the paper's shade, in which a finger or a pencil on the sheet shows."""
    paper = bare_paper(grey, 17)
    return np.stack([ink_strength(grey, paper), paper * np.float32(0.5 / (cv2.mean(paper)[0] + 1)) - 0.5])
