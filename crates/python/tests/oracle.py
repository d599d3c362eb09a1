"""The rules, written down as plainly as possible."""

from collections import deque
from functools import cache

import numpy as np

DIRECTIONS = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]


def rows_of(board):
    return [bytes(row).decode() for row in board]


def problem_of(rows):
    return "maze" if set("01") & set("".join(rows)) else "queen"


def entered(cell, keys, problem):
    """The keys that are held on a cell, or None if one cannot stand there."""
    if cell in "X#" or (problem == "maze" and cell in "ABCDEF" and cell.lower() not in keys):
        return None
    return keys | {cell} if cell in "abcdef" else keys


def moves_from(rows, state, problem):
    """Each move's direction, and the state after it."""
    row, col, keys = state
    for direction in range(0, 8, 2 if problem == "maze" else 1):
        down, right = DIRECTIONS[direction]
        r, c = row + down, col + right
        while 0 <= r < len(rows) and 0 <= c < len(rows[0]):
            held = entered(rows[r][c], keys, problem)
            if held is None:
                break
            yield direction, (r, c, held)
            if problem != "queen":
                break
            r, c = r + down, c + right


def depths_from(rows, state, problem):
    depths = {state: 0}
    queue = deque(depths)
    while queue:
        state = queue.popleft()
        for _, other in moves_from(rows, state, problem):
            if other not in depths:
                depths[other] = depths[state] + 1
                queue.append(other)
    return depths


def distances(rows, problem=None):
    problem = problem or problem_of(rows)
    start = divmod("".join(rows).index("0" if problem == "maze" else "S"), len(rows[0]))
    field = np.full((len(rows), len(rows[0])), -1)
    for state, depth in reversed(depths_from(rows, (*start, frozenset()), problem).items()):
        field[state[:2]] = depth
    return field


def cost_to_go(rows, state, problem):
    goal = "1" if problem == "maze" else "F"
    depths = depths_from(rows, state, problem)
    return min((depth for (row, col, _), depth in depths.items() if rows[row][col] == goal), default=-1)


def labels(rows, problem, key_set=0):
    """The distance to a goal and the best moves of each cell, by a search from that cell."""
    keys = frozenset(key for bit, key in enumerate("abcdef") if key_set >> bit & 1)
    cost = cache(lambda state: cost_to_go(rows, state, problem))
    field = np.full((len(rows), len(rows[0])), -1)
    best = np.zeros_like(field)
    for row, col in np.ndindex(field.shape):
        held = entered(rows[row][col], keys, problem)
        if held is not None:
            field[row, col] = cost((row, col, held))
            for direction, after in moves_from(rows, (row, col, held), problem):
                if field[row, col] > 0 and cost(after) == field[row, col] - 1:
                    best[row, col] |= 1 << direction
    return field, best


def answer(rows, problem=None):
    problem = problem or problem_of(rows)
    start = divmod("".join(rows).index("0" if problem == "maze" else "S"), len(rows[0]))
    return cost_to_go(rows, (*start, frozenset()), problem)
