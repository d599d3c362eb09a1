"""Every function against the oracle, for every form of input."""

import gzip
import re
from pathlib import Path

import gridrush
import numpy as np
import oracle
import pytest

KINDS = [
    ("queen-30", None),
    ("queen-labyrinth", None),
    ("queen-30", "king"),
    ("maze-random", None),
    ("maze-crowded", None),
]


@pytest.mark.parametrize(("family", "problem"), KINDS)
@pytest.mark.parametrize("shape", [(9, 11), (20, 67)])
def test_answers_paths_and_fields_are_the_oracles(family, problem, shape):
    boards = gridrush.generate(family, 6, seed=2, shape=shape)
    moves = gridrush.solve(boards, problem=problem)
    paths = gridrush.paths(boards, problem=problem)
    fields = gridrush.distances(boards, problem=problem)
    assert moves.dtype == fields.dtype == np.int32
    for board, answer, path, field in zip(boards, moves, paths, fields, strict=True):
        rows = oracle.rows_of(board)
        assert answer == oracle.answer(rows, problem)
        assert np.array_equal(field, oracle.distances(rows, problem))
        assert (path is None) == (answer < 0)
        if path is not None:
            assert path.shape == (answer + 1, 2)
            assert chr(board[tuple(path[0])]) + chr(board[tuple(path[-1])]) in ("SF", "01")


def test_every_form_of_a_batch_gives_the_same_answers():
    boards = gridrush.generate("queen-30", 500, shape=(20, 31))
    expected = gridrush.solve(boards, threads=1)
    texts = [oracle.rows_of(board) for board in boards]
    frozen = boards.copy()
    frozen.flags.writeable = False
    for form in [
        texts,
        ("\n".join(rows) for rows in texts),
        [("\r\n  " + "\r\n  ".join(rows)).encode() for rows in texts],
        list(boards),
        frozen,
        np.asfortranarray(boards),
        boards.transpose(0, 2, 1),
        boards[:, ::-1, ::-1],
        np.repeat(boards, 2, axis=0)[::2],
    ]:
        assert np.array_equal(gridrush.solve(form, threads=3), expected)
    assert len(set(expected)) > 3


def test_one_board_and_no_board():
    assert gridrush.solve("a.0A1").tolist() == [6]
    assert gridrush.solve([]).shape == (0,)
    assert gridrush.paths([]) == []
    assert gridrush.distances(np.empty((0, 4, 5), np.uint8)).shape == (0, 4, 5)


def test_boards_of_varying_size_are_strings_and_depend_only_on_their_seed():
    boards = gridrush.generate("maze-small", 50, seed=9)
    assert boards[:20] == gridrush.generate("maze-small", 20, 9) != gridrush.generate("maze-small", 20)
    assert gridrush.solve(boards).tolist() == [oracle.answer(board.split()) for board in boards]
    assert (gridrush.generate("queen-30", 2, shape=(30, 30), density=0) != ord("X")).all()


@pytest.mark.parametrize(("family", "shape"), [("maze-small", None), ("queen-30", (6, 7))])
def test_a_stream_of_batches_is_one_long_batch(family, shape):
    whole = gridrush.generate(family, 900, 3, shape=shape)
    shape = shape and np.array(shape, np.uint64)
    for first in np.array([0, 1, 300], np.uint64):
        part = gridrush.generate(family, np.uint64(600), np.uint64(3), first=first, shape=shape)
        assert np.array_equal(part, whole[int(first) :][:600])
    assert len(gridrush.generate(family, 1, first=2**64 - 1, shape=shape)) == 1


def test_a_file_may_be_plain_mapped_compressed_or_scenarios(tmp_path):
    text = b"2\n1 5\na.0A1\n1 3\nSXF\n"
    (tmp_path / "plain").write_bytes(text)
    (tmp_path / "packed").write_bytes(gzip.compress(text))
    for name, mmap in [("plain", False), ("plain", True), ("packed", False)]:
        assert gridrush.solve_file(tmp_path / name, mmap=mmap).tolist() == [6, -1]
    (tmp_path / "m.map").write_text("height 1\nwidth 3\nmap\n...\n")
    (tmp_path / "m.scen").write_text("version 1\n0 m.map 3 1 0 0 2 0 2\n")
    assert gridrush.solve_file(str(tmp_path / "m.scen"), problem="maze").tolist() == [2]


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs" / "python.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), {})
    assert np.load("training.npz")["policy"].shape == (10_000, 32, 32)
    assert Path("paths.png").stat().st_size > 1000
