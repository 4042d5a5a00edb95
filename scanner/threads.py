"""Keep the numeric libraries on one thread: the arrays are small, and a batch gives each core its own sheet."""

import os

ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)


def use_one_thread() -> None:
    """Takes effect only before NumPy and OpenCV are imported, where it also saves a third of their start-up."""
    for name, value in ONE_THREAD.items():
        os.environ.setdefault(name, value)
