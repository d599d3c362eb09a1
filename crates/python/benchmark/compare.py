"""Times gridrush on one thread beside its peers and its own command line, and prints Markdown tables.

    pip install ./crates/python numba pyastar2d scipy tcod
    python crates/python/benchmark/compare.py PATH_OF_THE_GRIDRUSH_COMMAND

All that are compared take turns, round after round, and each figure is the median of the rounds.
Every result is checked against gridrush's first.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

import gridrush
import numpy as np
import peers
from peers import Boards, Numbers

ROUNDS = 5
SIZES = [(64, 200), (1000, 3)]

Problem = Literal["queen", "maze", "king"]
PROBLEMS: dict[str, Problem] = {"queen": "queen", "walking": "maze", "king": "king", "keys": "maze"}
AS_MAZE = np.frombuffer(bytes.maketrans(b"XSF", b"#01"), np.uint8)

# Walking takes the queen's walls, and crosses them one cell at a time.
WORKLOADS = [
    ("queen", "random", "queen-30"),
    ("queen", "rooms", "queen-rooms"),
    ("queen", "labyrinth", "queen-labyrinth"),
    ("walking", "random", "queen-30"),
    ("walking", "rooms", "queen-rooms"),
    ("walking", "labyrinth", "queen-labyrinth"),
    ("king", "random", "queen-30"),
    ("king", "rooms", "queen-rooms"),
    ("king", "labyrinth", "queen-labyrinth"),
    ("keys", "random", "maze-random"),
    ("keys", "labyrinth", "maze-labyrinth"),
]


def generate(family: str, cases: int, side: int) -> Boards:
    return np.asarray(gridrush.generate(family, cases, shape=(side, side)), np.uint8)


def times(runs: dict[str, Callable[[], object]]) -> dict[str, float]:
    """The median seconds of each run."""
    samples: dict[str, list[float]] = {name: [] for name in runs}
    for _ in range(ROUNDS):
        for name, run in runs.items():
            began = time.perf_counter()
            run()
            samples[name].append(time.perf_counter() - began)
    return {name: statistics.median(seconds) for name, seconds in samples.items()}


def against_peers(rules: str, boards: Boards, wants_fields: bool) -> str:
    """Two cells of a row: gridrush's time for a board, and its lead over each peer."""
    search = {"queen": peers.queen, "walking": peers.walk, "king": peers.king, "keys": peers.maze}[rules]
    ours: Callable[..., Numbers] = gridrush.distances if wants_fields else gridrush.solve
    runs: dict[str, Callable[[], Numbers]] = {
        "gridrush": lambda: ours(boards, threads=1, problem=PROBLEMS[rules]),
        "numba": lambda: search(boards, wants_fields)[wants_fields],
    }
    if rules == "walking":
        runs |= {
            "tcod": peers.with_tcod(boards, wants_fields),
            "scipy": peers.with_scipy(boards, wants_fields),
        }
    expected = runs["gridrush"]()
    for name, run in runs.items():
        if not np.array_equal(run(), expected):
            sys.exit(f"{name} and gridrush differ")
    seconds = times(dict(runs))
    own = seconds.pop("gridrush")
    leads = ", ".join(f"{name} {theirs / own:.1f}" for name, theirs in seconds.items())
    return f"{own / len(boards) * 1e6:,.1f} | {leads}"


def print_peers() -> None:
    print("| Rules | Boards | Answer, µs | Times as fast as | Field, µs | Times as fast as |")
    print("|---|---|---|---|---|---|")
    for rules, kind, family in WORKLOADS:
        for side, cases in SIZES:
            boards = generate(family, cases, side)
            boards = AS_MAZE[boards] if rules == "walking" else boards
            cells = [against_peers(rules, boards, wants_fields) for wants_fields in (False, True)]
            print(f"| {rules} | {kind}, {side}\u00d7{side} | {' | '.join(cells)} |", flush=True)


def own_policy(boards: Boards, fields: Numbers, best: Boards) -> None:
    gridrush.distances(boards, threads=1, to_goal=True, out=fields)
    gridrush.best_moves(boards, threads=1, out=best)


def print_policy() -> None:
    """Times fields and best moves together. The results take 1 GB, so page faults matter."""
    boards = AS_MAZE[generate("queen-labyrinth", 200_000, 31)]

    def new_arrays() -> tuple[Numbers, Boards]:
        return np.empty(boards.shape, np.int32), np.empty(boards.shape, np.uint8)

    ours = new_arrays()
    theirs = new_arrays()
    own_policy(boards, *ours)
    peers.policy(boards, *theirs)
    if not (np.array_equal(ours[0], theirs[0]) and np.array_equal(ours[1], theirs[1])):
        sys.exit("numba and gridrush differ")
    jobs: dict[str, dict[str, Callable[[], object]]] = {
        "existing arrays": {
            "gridrush": lambda: own_policy(boards, *ours),
            "numba": lambda: peers.policy(boards, *theirs),
        },
        "new arrays": {
            "gridrush": lambda: own_policy(boards, *new_arrays()),
            "numba": lambda: peers.policy(boards, *new_arrays()),
        },
    }
    print("| 200,000 labyrinths of 31\u00d731 | gridrush, s | numba, s | Times as fast |\n|---|---|---|---|")
    for name, runs in jobs.items():
        own, other = times(runs).values()
        print(f"| Fields and best moves, into {name} | {own:.2f} | {other:.2f} | {other / own:.1f} |")


def on_one_map(problem: Problem, family: str) -> str:
    """Three cells of a row: `nearest` over one field, the time of a path, and its lead over A*."""
    walls = generate(family, 1, 1000)[0] == ord("X")
    grid = gridrush.Map(walls, problem)
    # The ends are drawn from the region that most cells lie in.
    rng = np.random.default_rng(1)
    fields = grid.distances(rng.permutation(np.argwhere(~walls))[:5])
    connected = np.argwhere(max(fields >= 0, key=np.sum)).astype(np.int32)
    ends = rng.permutation(connected)[:100]
    runs: dict[str, Callable[[], object]] = {
        "fields": lambda: [grid.distances(end) is None for end in ends[:10]],
        "nearest": lambda: [grid.nearest(ends) is None for _ in range(10)],
        "paths": lambda: grid.paths(ends[:20], ends[20:40], threads=1),
    }
    if problem != "queen":
        a_star = peers.with_pyastar2d(walls, np.stack([ends[:20], ends[20:40]], 1), problem == "king")
        if a_star() != grid.moves(ends[:20], ends[20:40]).tolist():
            sys.exit("pyastar2d and gridrush differ")
        runs["pyastar2d"] = a_star
    seconds = times(runs)
    lead = f"{seconds['pyastar2d'] / seconds['paths']:.1f}" if "pyastar2d" in seconds else ""
    return f"{seconds['nearest'] / seconds['fields']:.2f} | {seconds['paths'] / 20 * 1e6:,.0f} | {lead}"


def print_maps() -> None:
    print("| Rules | Map | `nearest` of 100 over one field | Path, µs | Times as fast as pyastar2d |")
    print("|---|---|---|---|---|")
    for rules, kind, family in WORKLOADS:
        if rules != "keys":
            print(f"| {rules} | {kind}, 1000\u00d71000 | {on_one_map(PROBLEMS[rules], family)} |", flush=True)


def print_command_line(command: str) -> None:
    print("| Batch | Python, ms | Command line, ms | Ratio |\n|---|---|---|---|")
    batches = [
        ("queen-30", 8, 10**6),
        ("queen-30", 64, 40_000),
        ("queen-30", 1000, 150),
        ("maze-random", 50, 50_000),
    ]
    for family, side, cases in batches:
        with tempfile.TemporaryDirectory() as folder:
            dataset, sides = Path(folder, "dataset"), f"--rows {side} --cols {side} --cases {cases}".split()
            subprocess.run([command, "generate", family, *sides, "-o", dataset], check=True)
            solve = [command, "solve", str(dataset), "--threads", "1"]
            runs: dict[str, Callable[[], object]] = {
                "python": partial(gridrush.solve, generate(family, cases, side), threads=1),
                "command": partial(subprocess.run, solve, stdout=subprocess.DEVNULL, check=True),
            }
            own, theirs = times(runs).values()
        name = f"{cases:,} of `{family}`, {side}\u00d7{side}"
        print(f"| {name} | {own * 1e3:.0f} | {theirs * 1e3:.0f} | {own / theirs:.2f} |", flush=True)


def print_small_calls() -> None:
    calls = 2000
    boards = generate("queen-30", calls, 8)
    texts = [["\n".join(bytes(row).decode() for row in board)] for board in boards]
    arrays = [board[None] for board in boards]
    seconds = times(
        {
            "a string": lambda: [gridrush.solve(text) for text in texts],
            "an array": lambda: [gridrush.solve(array) for array in arrays],
        }
    )
    for form, total in seconds.items():
        print(f"A call for one 8\u00d78 board as {form} takes {total / calls * 1e6:.1f} µs.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print_peers()
    print()
    print_policy()
    print()
    print_maps()
    print()
    print_command_line(sys.argv[1])
    print()
    print_small_calls()
