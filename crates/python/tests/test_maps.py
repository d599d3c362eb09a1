"""`Map`, and the loaders of Moving AI files."""

import gzip
import pickle
from itertools import pairwise
from pathlib import Path

import gridrush
import numpy as np
import oracle
import pytest

WALLS = np.random.default_rng(1).random((40, 70)) < 0.3
WALLS[5, 6] = False
CELLS = np.argwhere(np.ones_like(WALLS)).astype(np.uint8)
PROBLEMS = ["queen", "maze", "king"]


@pytest.mark.parametrize("problem", PROBLEMS)
def test_pairs_paths_and_fields_are_the_oracles(problem):
    grid = pickle.loads(pickle.dumps(gridrush.Map(WALLS, problem)))
    assert (grid.shape, grid.problem) == ((40, 70), problem)
    cells = np.where(WALLS, "#", ".")
    cells[5, 6] = "0" if problem == "maze" else "S"
    rows = ["".join(row) for row in cells]
    expected = oracle.distances(rows, problem)
    assert np.array_equal(grid.distances((5, 6)), expected)
    for starts, goals in [(np.broadcast_to([5, 6], CELLS.shape), CELLS), ((5, 6), CELLS), (CELLS, (5, 6))]:
        assert np.array_equal(grid.moves(starts, goals, threads=3), expected.ravel())
    assert grid.moves((5, 6), (5, 6)).tolist() == [0]
    assert (grid.distances(np.argwhere(WALLS)[0]) == -1).all()
    assert grid.moves([], []).shape == grid.moves((0, 0), []).shape == (0,)

    for goal, path in zip(CELLS[::4], grid.paths((5, 6), CELLS[::4], threads=3), strict=True):
        assert expected[tuple(goal)] == (-1 if path is None else len(path) - 1)
        if path is not None:
            assert path[[0, -1]].tolist() == [[5, 6], goal.tolist()]
            for before, after in pairwise((*cell, frozenset()) for cell in path.tolist()):
                assert after in (state for _, state in oracle.moves_from(rows, before, problem))


@pytest.mark.parametrize("problem", PROBLEMS)
def test_many_sources_give_a_field_each_or_one_from_the_nearest(problem):
    grid = gridrush.Map(WALLS, problem)
    sources = CELLS[::23]
    fields = grid.distances(sources, threads=3, dtype=np.int16)
    assert np.array_equal(fields, [grid.distances(source) for source in sources])
    assert np.array_equal(grid.nearest(sources), fields.view(np.uint16).min(axis=0).view(np.int16))
    assert grid.distances([]).shape == (0, 40, 70)
    assert (grid.nearest([]) == -1).all()


def test_the_walls_cannot_be_written():
    walls = gridrush.Map(WALLS, "king").walls
    with pytest.raises(ValueError, match="read-only"):
        walls[0, 0] = True


def test_a_map_that_the_second_release_pickled_opens():
    grid = pickle.loads((Path(__file__).parent / "map-b7c0bdb.pickle").read_bytes())
    assert (grid.problem, grid.walls.tolist()) == ("maze", [[False, True, False], [False, False, False]])
    assert grid.moves([[0, 0]], [[0, 2]]).tolist() == [4]


def test_moving_ai_files_are_loaded(tmp_path):
    (tmp_path / "m.map").write_bytes(
        gzip.compress(b"type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.T.\r\n...\r\n")
    )
    scenarios = "version 1\n0\tm.map\t3\t2\t0\t0\t2\t0\t2.8\n0\tm.map\t3\t2\t2\t1\t0\t1\t2\n"
    (tmp_path / "m.scen").write_text(scenarios)
    starts, goals = gridrush.load_scenarios(tmp_path / "m.scen")
    assert (starts.tolist(), goals.tolist()) == ([[0, 0], [1, 2]], [[0, 2], [1, 0]])
    for problem in PROBLEMS:
        moves = gridrush.Map.load(tmp_path / "m.map", problem).moves(starts, goals)
        assert np.array_equal(moves, gridrush.solve_file(tmp_path / "m.scen", problem=problem))

    for line, message in [
        ("0 other.map 3 2 0 0 1 1 1", "names the maps"),
        ("0 m.map 3 2", "m.scen:4: expected nine"),
    ]:
        (tmp_path / "m.scen").write_text(scenarios + line)
        with pytest.raises(ValueError, match=message):
            gridrush.load_scenarios(tmp_path / "m.scen")
    with pytest.raises(gridrush.InputError, match=r"m\.scen:1: expected the `height` line"):
        gridrush.Map.load(tmp_path / "m.scen")
