"""The rules, written down as plainly as possible."""

from collections import deque

import numpy as np

STEPS = [(-1, 0), (0, -1), (0, 1), (1, 0)]
LINES = [*STEPS, (-1, -1), (-1, 1), (1, -1), (1, 1)]


def rows_of(board):
    return [bytes(row).decode() for row in board]


def moves_from(rows, state, is_queen):
    row, col, keys = state
    for down, right in LINES if is_queen else STEPS:
        r, c = row + down, col + right
        while 0 <= r < len(rows) and 0 <= c < len(rows[0]) and rows[r][c] not in "X#":
            cell = rows[r][c]
            if is_queen:
                yield r, c, keys
                r, c = r + down, c + right
                continue
            if cell not in "ABCDEF" or cell.lower() in keys:
                yield r, c, keys | {cell} if cell in "abcdef" else keys
            break


def distances(rows):
    is_queen = any("S" in row for row in rows)
    start = divmod("".join(rows).index("S" if is_queen else "0"), len(rows[0]))
    field = np.full((len(rows), len(rows[0])), -1)
    depths = {(*start, frozenset()): 0}
    queue = deque(depths)
    while queue:
        state = queue.popleft()
        if field[state[:2]] < 0:
            field[state[:2]] = depths[state]
        for other in moves_from(rows, state, is_queen):
            if other not in depths:
                depths[other] = depths[state] + 1
                queue.append(other)
    return field


def answer(rows):
    goal = "F" if any("S" in row for row in rows) else "1"
    found = distances(rows)[np.array([[cell == goal for cell in row] for row in rows])]
    return min(found[found >= 0], default=-1)
