"""What a careful user would write without gridrush.

The numba searches take a whole batch in one compiled call, keep their buffers between boards, put a
wall around the board so that no step tests for the edge, and stop at the first goal.
"""

from collections.abc import Callable

import numba
import numpy as np
import pyastar2d
import scipy.sparse
import scipy.sparse.csgraph
import tcod.path
from numpy.typing import NDArray

Boards = NDArray[np.uint8]
Numbers = NDArray[np.int32]

WALL, QUEEN_WALL, START, EXIT, QUEEN, FINISH, FIRST_KEY, FIRST_DOOR = b"#X01SFaA"


@numba.njit
def load(board: Boards, cells: Boards, mark: int) -> int:
    """Copies a board between its walls, and gives the place of its start."""
    rows, cols = board.shape
    start = 0
    for row in range(rows):
        first = (row + 1) * (cols + 2) + 1
        for col in range(cols):
            cells[first + col] = board[row, col]
            if board[row, col] == mark:
                start = first + col
    return start


@numba.njit
def store(depths: Numbers, field: Numbers) -> None:
    rows, cols = field.shape
    for row in range(rows):
        first = (row + 1) * (cols + 2) + 1
        for col in range(cols):
            field[row, col] = depths[first + col]


@numba.njit
def queen(boards: Boards, wants_fields: bool) -> tuple[Numbers, Numbers]:
    """Breadth-first search that walks each line through a cell once."""
    cases, rows, cols = boards.shape
    stride, size = cols + 2, (rows + 2) * (cols + 2)
    moves, fields = np.full(cases, -1, np.int32), np.empty((cases * wants_fields, rows, cols), np.int32)
    cells, walked = np.full(size, QUEEN_WALL, np.uint8), np.empty(size, np.uint8)
    depths, queue = np.empty(size, np.int32), np.empty(size, np.uint32)
    steps = (1, stride - 1, stride, stride + 1)
    for case in range(cases):
        queue[0] = load(boards[case], cells, QUEEN)
        walked[:], depths[:] = 0, -1
        depths[queue[0]] = 0
        head, tail = 0, 1
        while head < tail and (wants_fields or moves[case] < 0):
            origin = queue[head]
            head += 1
            depth = depths[origin] + 1
            for line in range(4):
                if walked[origin] >> line & 1:
                    continue
                for step in (steps[line], -steps[line]):
                    cell = np.uint32(origin + step)
                    while cells[cell] != QUEEN_WALL:
                        walked[cell] |= 1 << line
                        if depths[cell] < 0:
                            depths[cell], queue[tail] = depth, cell
                            tail += 1
                            if cells[cell] == FINISH:
                                moves[case] = depth
                        cell = np.uint32(cell + step)
        if wants_fields:
            store(depths, fields[case])
    return moves, fields


@numba.njit(inline="always")
def flood(
    boards: Boards, wants_fields: bool, steps: tuple[int, ...], wall: int, start: int, goal: int
) -> tuple[Numbers, Numbers]:
    """Breadth-first search for moves to a neighbouring cell. A visited cell becomes a wall."""
    cases, rows, cols = boards.shape
    size = (rows + 2) * (cols + 2)
    moves, fields = np.full(cases, -1, np.int32), np.empty((cases * wants_fields, rows, cols), np.int32)
    cells, depths, queue = np.full(size, wall, np.uint8), np.empty(size, np.int32), np.empty(size, np.uint32)
    for case in range(cases):
        queue[0] = load(boards[case], cells, start)
        if wants_fields:
            depths[:] = -1
        depths[queue[0]], cells[queue[0]] = 0, wall
        head, tail = 0, 1
        while head < tail and (wants_fields or moves[case] < 0):
            origin = queue[head]
            head += 1
            depth = depths[origin] + 1
            for step in steps:
                cell = np.uint32(origin + step)
                if cells[cell] != wall:
                    if cells[cell] == goal and moves[case] < 0:
                        moves[case] = depth
                    cells[cell], depths[cell], queue[tail] = wall, depth, cell
                    tail += 1
        if wants_fields:
            store(depths, fields[case])
    return moves, fields


@numba.njit
def walk(boards: Boards, wants_fields: bool) -> tuple[Numbers, Numbers]:
    stride = boards.shape[2] + 2
    found: tuple[Numbers, Numbers] = flood(boards, wants_fields, (1, stride, -1, -stride), WALL, START, EXIT)
    return found


@numba.njit
def king(boards: Boards, wants_fields: bool) -> tuple[Numbers, Numbers]:
    stride = boards.shape[2] + 2
    steps = (1, stride - 1, stride, stride + 1, -1, 1 - stride, -stride, -1 - stride)
    found: tuple[Numbers, Numbers] = flood(boards, wants_fields, steps, QUEEN_WALL, QUEEN, FINISH)
    return found


@numba.njit
def policy(boards: Boards, fields: Numbers, best: Boards) -> None:
    """Writes the distances to the exit and the best moves of mazes without keys, from one search."""
    cases, rows, cols = boards.shape
    stride, size = cols + 2, (rows + 2) * (cols + 2)
    cells, depths, queue = np.full(size, WALL, np.uint8), np.empty(size, np.int32), np.empty(size, np.uint32)
    back = np.empty(size, np.uint8)
    for case in range(cases):
        queue[0] = load(boards[case], cells, EXIT)
        depths[:], back[:] = -1, 0
        depths[queue[0]] = 0
        head, tail = 0, 1
        while head < tail:
            origin = queue[head]
            head += 1
            depth = depths[origin] + 1
            for step, opposite in ((stride, 1), (-1, 4), (-stride, 16), (1, 64)):
                cell = np.uint32(origin + step)
                if cells[cell] != WALL:
                    if depths[cell] < 0:
                        depths[cell], queue[tail] = depth, cell
                        tail += 1
                    if depths[cell] == depth:
                        back[cell] |= opposite
        store(depths, fields[case])
        store(back, best[case])


@numba.njit
def maze(boards: Boards, wants_fields: bool) -> tuple[Numbers, Numbers]:
    """Breadth-first search with a bit for each cell and key set."""
    cases, rows, cols = boards.shape
    stride, size = cols + 2, (rows + 2) * (cols + 2)
    moves, fields = np.full(cases, -1, np.int32), np.empty((cases * wants_fields, rows, cols), np.int32)
    cells, seen = np.full(size, WALL, np.uint8), np.empty(size, np.int64)
    depths, queue = np.empty(size, np.int32), np.empty(64 * size, np.uint32)
    for case in range(cases):
        start = load(boards[case], cells, START)
        seen[:] = 0
        if wants_fields:
            depths[:] = -1
        seen[start], depths[start], queue[0] = 1, 0, start << 6
        head, tail, level_end, depth = 0, 1, 0, 0
        while head < tail and (wants_fields or moves[case] < 0):
            if head == level_end:
                level_end, depth = tail, depth + 1
            origin, held = queue[head] >> 6, np.int64(queue[head] & 63)
            head += 1
            for step in (1, stride, -1, -stride):
                cell = np.uint32(origin + step)
                kind, keys = cells[cell], held
                if kind >= FIRST_KEY:
                    keys |= 1 << (kind - FIRST_KEY)
                elif kind == WALL or (kind >= FIRST_DOOR and not held >> (kind - FIRST_DOOR) & 1):
                    continue
                if not seen[cell] >> keys & 1:
                    if seen[cell] == 0:
                        depths[cell] = depth
                        if kind == EXIT and moves[case] < 0:
                            moves[case] = depth
                    seen[cell] |= 1 << keys
                    queue[tail] = cell << 6 | keys
                    tail += 1
        if wants_fields:
            store(depths, fields[case])
    return moves, fields


def place_of(board: Boards, mark: int) -> tuple[int, int]:
    row, col = np.argwhere(board == mark)[0]
    return int(row), int(col)


def with_tcod(boards: Boards, wants_fields: bool) -> Callable[[], Numbers]:
    """Dijkstra for a field, and A* for one answer. The cost arrays are made beforehand."""
    jobs = [
        ((board != WALL).astype(np.int8), place_of(board, START), place_of(board, EXIT)) for board in boards
    ]

    def field(costs: NDArray[np.int8], start: tuple[int, int], _: tuple[int, int]) -> Numbers:
        depths = tcod.path.maxarray(costs.shape, np.int32)
        depths[start] = 0
        tcod.path.dijkstra2d(depths, costs, 1, None, out=depths)
        return np.where(depths == np.iinfo(np.int32).max, np.int32(-1), depths)

    def answer(costs: NDArray[np.int8], start: tuple[int, int], goal: tuple[int, int]) -> int:
        finder = tcod.path.Pathfinder(tcod.path.SimpleGraph(cost=costs, cardinal=1, diagonal=0))
        finder.add_root(start)
        return len(finder.path_to(goal)) - 1 or -1

    return lambda: np.array([field(*job) if wants_fields else answer(*job) for job in jobs], np.int32)


def with_scipy(boards: Boards, wants_fields: bool) -> Callable[[], Numbers]:
    """Unweighted Dijkstra, which cannot stop at a goal. The graphs are built beforehand."""

    def graph_of(board: Boards) -> object:
        free, index = board != WALL, np.arange(board.size, dtype=np.int32).reshape(board.shape)
        across, down = index[:, :-1][free[:, :-1] & free[:, 1:]], index[:-1][free[:-1] & free[1:]]
        one, other = np.r_[across, down], np.r_[across + 1, down + board.shape[1]]
        edges = (np.ones(2 * len(one)), (np.r_[one, other], np.r_[other, one]))
        return scipy.sparse.csr_matrix(edges, shape=(board.size, board.size))

    jobs = [(graph_of(board), np.argmax(board == START), np.argmax(board == EXIT)) for board in boards]

    def run() -> Numbers:
        found = []
        for graph, start, goal in jobs:
            depths = scipy.sparse.csgraph.dijkstra(graph, indices=start, unweighted=True)
            found.append(depths.reshape(boards.shape[1:]) if wants_fields else depths[goal])
        moves: Numbers = np.nan_to_num(np.array(found), posinf=-1).astype(np.int32)
        return moves

    return run


def with_pyastar2d(walls: NDArray[np.bool_], pairs: Numbers, diagonal: bool) -> Callable[[], list[int]]:
    """A* for each pair of ends, which gives the moves of each path. The weights are made beforehand."""
    weights = np.where(walls, np.inf, 1).astype(np.float32)
    return lambda: [len(pyastar2d.astar_path(weights, start, goal, diagonal)) - 1 for start, goal in pairs]
