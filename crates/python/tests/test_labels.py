"""Boards from masks, and their distances to the goal and best moves."""

import gridrush
import numpy as np
import oracle
import pytest

WALLS = np.random.default_rng(4).random((5, 7, 9)) < 0.3
WALLS[:, 0, 0] = WALLS[:, 6, 4:] = False
GOALS = np.array([(6, col) for col in range(4, 9)])


@pytest.mark.parametrize(
    ("problem", "characters"), [("queen", b".XSF"), ("king", b".XSF"), ("maze", b".#01")]
)
def test_masks_and_ends_give_boards_and_their_labels(problem, characters):
    floor, wall, start, goal = characters
    expected = np.where(WALLS, wall, floor)
    expected[np.arange(5), GOALS[:, 0], GOALS[:, 1]] = goal
    boards = gridrush.boards(WALLS, None, GOALS, problem)
    assert boards.dtype == np.uint8
    assert np.array_equal(boards, expected)
    fields = gridrush.distances(boards, problem=problem, to_goal=True)
    moves = gridrush.best_moves(boards, problem=problem)
    for board, field, best in zip(boards, fields, moves, strict=True):
        assert np.array_equal((field, best), oracle.labels(oracle.rows_of(board), problem))
    assert np.array_equal(
        gridrush.distances(gridrush.boards(WALLS, GOALS, None, problem), problem=problem), fields
    )
    expected[:, 0, 0] = start
    assert np.array_equal(gridrush.boards(WALLS, (0, 0), GOALS, problem), expected)
    assert np.array_equal(gridrush.solve(expected.astype(np.uint8), problem=problem), fields[:, 0, 0])


def test_a_mask_may_have_any_numeric_dtype_and_any_strides():
    expected = gridrush.boards(WALLS, (0, 0), GOALS, "maze")
    for walls in [
        WALLS * 0.25,
        WALLS * np.int16(-256),
        np.where(WALLS, np.nan, -0.0).astype(">f2"),
        WALLS * 1j,
        (WALLS * np.uint8(2)).view(bool),
        np.asfortranarray(WALLS),
        WALLS.tolist(),
    ]:
        assert np.array_equal(gridrush.boards(walls, (0, 0), np.asfortranarray(GOALS), "maze"), expected)
        assert np.array_equal(gridrush.Map(walls[0]).walls, WALLS[0])
    assert np.array_equal(gridrush.boards(WALLS[2], (0, 0), GOALS, "maze")[2], expected[2])
    assert gridrush.boards(WALLS[:0], (0, 0), [], "maze").shape == (0, 7, 9)


def test_each_key_set_has_its_labels():
    rows = ["a.#b.C1", ".A..B#.", "c#.a.F."]
    fields = gridrush.distances([rows], to_goal=True, by_keys=True)
    moves = gridrush.best_moves([rows], by_keys=True)
    assert fields.shape == moves.shape == (1, 64, 3, 7)
    for key_set in range(64):
        assert np.array_equal((fields[0, key_set], moves[0, key_set]), oracle.labels(rows, "maze", key_set))
    assert np.array_equal(gridrush.distances([rows], to_goal=True), fields[:, 0])
    assert np.array_equal(gridrush.best_moves([rows]), moves[:, 0])


@pytest.mark.parametrize("dtype", [np.int8, "int16", int, np.float32, float])
def test_a_field_comes_in_any_dtype_and_into_any_array(dtype):
    boards = gridrush.generate("queen-30", 900, shape=(20, 20))
    expected = gridrush.distances(boards)
    out = np.empty(boards.shape, dtype)
    assert gridrush.distances(boards, threads=3, out=out) is out
    fields = gridrush.distances(boards, dtype=dtype)
    assert fields.dtype == out.dtype
    assert np.array_equal(fields, expected)
    assert np.array_equal(out, expected)


def test_a_value_that_does_not_fit_is_an_error():
    assert gridrush.distances("0" + "." * 127, dtype=np.int8).max() == 127
    assert gridrush.distances("0" + "." * 255, dtype=np.uint8).max() == 255
    with pytest.raises(ValueError, match="case 1: the distance 128 does not fit int8"):
        gridrush.distances(["0#" + "." * 127, "0" + "." * 128], dtype=np.int8)
    with pytest.raises(ValueError, match=r"-1, .* does not fit uint16"):
        gridrush.distances("0#.", dtype=np.uint16)
