from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias, final, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from typing_extensions import Self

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

_Problem: TypeAlias = Literal["queen", "maze", "king"]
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
@overload
def distances(
    boards: _Boards,
    threads: int = 0,
    *,
    problem: _Problem | None = None,
    to_goal: bool = False,
    by_keys: bool = False,
    dtype: None = None,
    out: None = None,
) -> NDArray[np.int32]: ...
@overload
def distances(
    boards: _Boards,
    threads: int = 0,
    *,
    problem: _Problem | None = None,
    to_goal: bool = False,
    by_keys: bool = False,
    dtype: DTypeLike | None = None,
    out: NDArray[Any] | None = None,
) -> NDArray[Any]: ...
def best_moves(
    boards: _Boards,
    *,
    threads: int = 0,
    problem: _Problem | None = None,
    by_keys: bool = False,
    out: NDArray[np.uint8] | None = None,
) -> NDArray[np.uint8]: ...
def boards(
    walls: ArrayLike,
    starts: ArrayLike | None,
    goals: ArrayLike | None,
    problem: _Problem,
    *,
    threads: int = 0,
) -> NDArray[np.uint8]: ...
def load_scenarios(path: str | PathLike[str]) -> tuple[NDArray[np.int32], NDArray[np.int32]]: ...
def solve_file(
    path: str | PathLike[str], threads: int = 0, *, problem: _Problem | None = None, mmap: bool = False
) -> NDArray[np.int32]: ...
def generate(
    family: str,
    cases: int,
    seed: int = 1,
    *,
    first: int = 0,
    shape: tuple[int, int] | None = None,
    density: float | None = None,
    threads: int = 0,
) -> NDArray[np.uint8] | list[str]: ...

@final
class Map:
    def __new__(cls, walls: ArrayLike, problem: _Problem = "queen") -> Self: ...
    @staticmethod
    def load(path: str | PathLike[str], problem: _Problem = "queen") -> Map: ...
    @property
    def shape(self) -> tuple[int, int]: ...
    @property
    def problem(self) -> _Problem: ...
    @property
    def walls(self) -> NDArray[np.bool_]: ...
    def moves(self, starts: ArrayLike, goals: ArrayLike, threads: int = 0) -> NDArray[np.int32]: ...
    def paths(
        self, starts: ArrayLike, goals: ArrayLike, *, threads: int = 0
    ) -> list[NDArray[np.int32] | None]: ...
    @overload
    def distances(
        self, source: ArrayLike, *, threads: int = 0, dtype: None = None, out: None = None
    ) -> NDArray[np.int32]: ...
    @overload
    def distances(
        self,
        source: ArrayLike,
        *,
        threads: int = 0,
        dtype: DTypeLike | None = None,
        out: NDArray[Any] | None = None,
    ) -> NDArray[Any]: ...
    @overload
    def nearest(self, sources: ArrayLike, *, dtype: None = None, out: None = None) -> NDArray[np.int32]: ...
    @overload
    def nearest(
        self, sources: ArrayLike, *, dtype: DTypeLike | None = None, out: NDArray[Any] | None = None
    ) -> NDArray[Any]: ...
