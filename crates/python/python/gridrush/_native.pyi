from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Literal, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Self

__all__ = ["InputError", "Map", "__version__", "distances", "generate", "paths", "solve", "solve_file"]

_Problem: TypeAlias = Literal["queen", "maze"]
_Board: TypeAlias = str | bytes | Sequence[str | bytes] | NDArray[np.uint8]
_Boards: TypeAlias = NDArray[np.uint8] | Iterable[_Board] | str | bytes

__version__: str

class InputError(ValueError):
    case: int | None
    row: int | None
    column: int | None

def solve(boards: _Boards, threads: int = 0, *, problem: _Problem | None = None) -> NDArray[np.int32]: ...
def paths(
    boards: _Boards, threads: int = 0, *, problem: _Problem | None = None
) -> list[NDArray[np.int32] | None]: ...
def distances(boards: _Boards, threads: int = 0, *, problem: _Problem | None = None) -> NDArray[np.int32]: ...
def solve_file(
    path: str | PathLike[str], threads: int = 0, *, problem: _Problem | None = None, mmap: bool = False
) -> NDArray[np.int32]: ...
def generate(
    family: str,
    cases: int,
    seed: int = 1,
    *,
    shape: tuple[int, int] | None = None,
    density: float | None = None,
    threads: int = 0,
) -> NDArray[np.uint8] | list[str]: ...

@final
class Map:
    def __new__(cls, walls: ArrayLike, problem: _Problem = "queen") -> Self: ...
    @property
    def shape(self) -> tuple[int, int]: ...
    @property
    def problem(self) -> _Problem: ...
    @property
    def walls(self) -> NDArray[np.bool_]: ...
    def moves(self, starts: ArrayLike, goals: ArrayLike, threads: int = 0) -> NDArray[np.int32]: ...
    def distances(self, source: ArrayLike) -> NDArray[np.int32]: ...
