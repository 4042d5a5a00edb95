"""Keep the numeric libraries on one thread: the arrays are small, and a batch gives each core its own sheet."""

import os


def use_one_thread() -> None:
    """Takes effect only before NumPy and OpenCV are imported, where it also saves a third of their start-up."""
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(name, "1")
