"""Fewest moves, paths and distance fields on grids: queen moves, and mazes with keys and doors.

A queen board holds ``.``, ``X``, one ``S`` and one ``F``. A maze holds ``.``, ``#``, one start ``0``,
exits ``1``, keys ``a`` to ``f`` and doors ``A`` to ``F``. Wherever there is no path, the answer is -1.
"""

from ._native import InputError, Map, __version__, distances, generate, paths, solve, solve_file

__all__ = ["InputError", "Map", "__version__", "distances", "generate", "paths", "solve", "solve_file"]
