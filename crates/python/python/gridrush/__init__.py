"""Fewest moves, paths and distance fields on grids: queen and king moves, and mazes with keys and doors.

A queen or king board holds ``.``, ``X``, one ``S`` and one ``F``. A maze holds ``.``, ``#``, one start ``0``,
exits ``1``, keys ``a`` to ``f`` and doors ``A`` to ``F``. ``boards`` makes either from masks of walls, and
``Map`` takes one mask as it is. Wherever there is no path, the answer is -1.
"""

# Import NumPy now, so that a broken installation raises ImportError and not a panic in the first call.
import numpy as _numpy  # noqa: F401

from ._native import (
    InputError,
    Map,
    __version__,
    best_moves,
    boards,
    distances,
    generate,
    load_scenarios,
    paths,
    solve,
    solve_file,
)

__all__ = [
    "InputError",
    "Map",
    "__version__",
    "best_moves",
    "boards",
    "distances",
    "generate",
    "load_scenarios",
    "paths",
    "solve",
    "solve_file",
]
