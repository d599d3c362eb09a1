"""Every call of the release b7c0bdb, with its arguments by position and by name."""

import gridrush
import numpy as np


def test_the_functions_take_what_they_did(tmp_path):
    boards = gridrush.generate(family="queen-30", cases=2, seed=1, shape=(1, 3), density=0.0, threads=1)
    assert np.array_equal(boards, gridrush.generate("queen-30", 2, 1, shape=(1, 3), density=0.0))
    for function, expected in [
        (gridrush.solve, [2]),
        (gridrush.paths, [[[0, 0], [0, 1], [0, 2]]]),
        (gridrush.distances, [[[0, 1, 2]]]),
    ]:
        for result in function(["0.1"], 1), function(boards=["0.1"], threads=1, problem="maze"):
            assert np.asarray(result).dtype == np.int32
            assert np.array_equal(result, expected)
    (tmp_path / "data").write_text("1 2\nSF\n")
    assert gridrush.solve_file(path=tmp_path / "data", threads=1, problem="queen", mmap=True).tolist() == [1]
    assert issubclass(gridrush.InputError, ValueError)
    assert isinstance(gridrush.__version__, str)


def test_a_map_takes_what_it_did():
    assert gridrush.Map([[False]]).problem == "queen"
    grid = gridrush.Map(walls=[[False, False, True]], problem="maze")
    assert (grid.shape, grid.walls.dtype) == ((1, 3), bool)
    for moves in grid.moves([[0, 0]], [[0, 1]], 1), grid.moves(starts=[[0, 0]], goals=[[0, 1]], threads=1):
        assert moves.tolist() == [1]
    assert grid.distances(source=(0, 1)).tolist() == [[1, 0, -1]]
