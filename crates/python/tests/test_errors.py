"""Bad input raises, and says where."""

import subprocess
import sys
import warnings

import gridrush
import numpy as np
import pytest

HUGE = np.broadcast_to(np.uint8(46), (10**6, 10**6))
MASKS = [[[0, 1, 0]], [[0, 0, 1]]]


@pytest.mark.parametrize(
    "function", [gridrush.solve, gridrush.paths, gridrush.distances, gridrush.best_moves]
)
@pytest.mark.parametrize("threads", [1, 4])
def test_the_first_bad_cell_is_named(function, threads):
    boards = gridrush.generate("queen-30", 3000, shape=(20, 20))
    boards[1700:, 3, 5] = ord("\n")
    with pytest.raises(gridrush.InputError, match="case 1700, row 3, column 5: stray character") as caught:
        function(boards, threads=threads)
    assert (caught.value.case, caught.value.row, caught.value.column) == (1700, 3, 5)


@pytest.mark.parametrize(
    ("boards", "error", "message"),
    [
        (["SF", ["S..", ".F"]], ValueError, "case 1, row 1, column 2: the row has 2 cells"),
        (["S\u00e9F"], ValueError, "case 0, row 0, column 1: stray character '\u00e9'"),
        (["SFS"], ValueError, "case 0, row 0, column 2: a second start"),
        (["SF", "..1"], ValueError, "case 1: no start"),
        ([""], ValueError, "case 0: a size is zero"),
        (np.zeros((2, 0, 3), np.uint8), ValueError, "case 0: a size is zero"),
        (np.zeros((3, 3), np.uint8), ValueError, r"\(cases, rows, cols\), not \(3, 3\); for one board"),
        (np.eye(3, dtype=np.uint8)[None], ValueError, r"case 0: it holds a mask.* gridrush\.boards\("),
        (np.eye(3, dtype=bool)[None], TypeError, r"gridrush\.boards\("),
        ([[[0, 1], [1, 0]]], TypeError, r"gridrush\.boards\("),
        (["S\0F"], ValueError, "column 1: stray character"),
        (["S..", "..F"], ValueError, r"case 0: no finish .* pass \[rows\]"),
        (HUGE[None], ValueError, "case 0: the size 1000000x1000000 is too large"),
        ([HUGE], ValueError, "case 0: the size 1000000x1000000 is too large"),
        (np.zeros((1, 3, 3)), TypeError, "uint8 array .* not float64"),
        ([np.zeros((3, 3), bool)], TypeError, "case 0 must be a uint8 array"),
        (["SF", 7], TypeError, "case 1: a board is a string"),
        ([["SF", None]], TypeError, "case 0, row 1: a row is a string"),
        (None, TypeError, "not NoneType"),
    ],
)
def test_a_wrong_batch_is_refused(boards, error, message):
    with pytest.raises(error, match=message):
        gridrush.solve(boards)


def test_a_refused_batch_leaves_nothing_for_the_next():
    boards = gridrush.generate("queen-30", 100, shape=(20, 20))
    expected = gridrush.solve(boards, threads=1)
    broken = boards[::-1].copy()
    broken[7, 3, 5] = ord("?")
    with pytest.raises(gridrush.InputError, match="case 7"):
        gridrush.solve(broken, threads=1)
    assert np.array_equal(gridrush.solve(boards, threads=1), expected)


GRID = gridrush.Map([[False, True, False]])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: gridrush.solve(["SF"], problem="maze"), ValueError, "stray character `S`"),
        (lambda: gridrush.solve(["SF"], problem="rook"), ValueError, "'queen' or 'maze'"),
        (lambda: gridrush.solve(["SF"], threads=-1), ValueError, "threads must be"),
        (lambda: gridrush.solve(["SF"], threads=513), ValueError, "from 0 to 512"),
        (lambda: gridrush.distances(["SF", "S.F"]), ValueError, "case 1: its size"),
        (lambda: gridrush.generate("rook", 1), ValueError, "there are queen-"),
        (lambda: gridrush.generate("queen-30", -1), ValueError, "cases must be"),
        (lambda: gridrush.generate("queen-30", 1, shape=(1, 1)), ValueError, "two cells"),
        (lambda: gridrush.generate("queen-30", 1, density=30), ValueError, "from 0 to 1"),
        (lambda: gridrush.generate("queen-30", 10**12), MemoryError, None),
        (lambda: gridrush.generate("queen-30", 2**63), MemoryError, None),
        (lambda: gridrush.generate("queen-small", 2**58), MemoryError, None),
        (lambda: gridrush.distances(np.broadcast_to(np.uint8(46), (10**10, 999, 999))), MemoryError, None),
        (lambda: gridrush.solve_file("absent"), FileNotFoundError, "absent"),
        (lambda: gridrush.Map([["."]]), TypeError, "numeric or bool array"),
        (lambda: gridrush.Map(np.zeros(4, bool)), ValueError, r"not \(4,\)"),
        (lambda: gridrush.Map(np.zeros((0, 4), bool)), ValueError, "zero"),
        (lambda: gridrush.Map(HUGE, "maze"), ValueError, "too large"),
        (lambda: gridrush.Map.load("absent"), FileNotFoundError, "absent"),
        (lambda: gridrush.load_scenarios("absent"), FileNotFoundError, "absent"),
        (lambda: gridrush.generate("queen-30", 2, first=2**64 - 1), ValueError, "last case"),
        (lambda: gridrush.boards(HUGE, (0, 0), None, "king"), ValueError, "too large"),
        (lambda: gridrush.boards(MASKS, (0, 0), (0, 2), "maze"), ValueError, "case 1: the goal .* on a wall"),
        (lambda: gridrush.boards(MASKS, (0, 0), (0, 0), "maze"), ValueError, "case 0: .* also the goal"),
        (lambda: gridrush.boards(MASKS, (0, 3), None, "maze"), ValueError, "outside"),
        (lambda: gridrush.boards(MASKS, [(0, 0)] * 3, None, "maze"), ValueError, "2 masks and 3 starts"),
        (lambda: gridrush.boards(MASKS, None, None, "maze"), ValueError, "a start or a goal"),
        (lambda: gridrush.distances("..F"), ValueError, "no start"),
        (lambda: gridrush.best_moves("S.."), ValueError, "no goal"),
        (lambda: gridrush.distances("0.1", by_keys=True), ValueError, "needs to_goal=True"),
        (lambda: gridrush.distances("0.1", dtype=bool), TypeError, "not bool"),
        (lambda: gridrush.distances("0.1", out=np.empty((1, 3))), ValueError, r"shape \(1, 1, 3\)"),
        (lambda: gridrush.distances("0.1", out=np.empty((1, 1, 6))[..., ::2]), ValueError, "contiguous"),
        (lambda: gridrush.best_moves("0.1", out=np.empty((1, 1, 3))), TypeError, "dtype uint8"),
        (
            lambda: GRID.moves([[0, 0]] * 2, [[0, 2], [0, -1]]),
            ValueError,
            "case 1: the goal at row 0, column -1",
        ),
        (lambda: GRID.moves([[0, 0]], []), ValueError, "1 starts and 0 goals"),
        (lambda: GRID.moves([0, 0, 0], [0, 2]), ValueError, r"\(n, 2\)"),
        (lambda: GRID.moves([[0.5, 0]], [[0, 2]]), TypeError, "integers"),
        (lambda: GRID.distances((1, 0)), ValueError, "outside the map of 1x3"),
    ],
)
def test_a_wrong_argument_is_refused(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    "function", [gridrush.solve, gridrush.paths, gridrush.distances, gridrush.best_moves]
)
def test_a_board_that_may_be_meant_for_steps_gets_a_warning_unless_its_problem_is_named(function):
    with pytest.warns(UserWarning, match="solved in queen moves"):
        function(["S.F"] * 9999 + ["S#F"])
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        function("S#F", problem="queen")
        function(["SXF", "0#1"])


def test_a_file_gets_the_warnings_of_the_command_line_but_not_its_notes(tmp_path):
    (tmp_path / "data").write_text("My boards\n1 3\nS#F\n")
    with pytest.warns(UserWarning, match=r"data: .*solved in queen moves") as caught:
        assert gridrush.solve_file(tmp_path / "data").tolist() == [-1]
    assert len(caught) == 1
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        gridrush.solve_file(tmp_path / "data", problem="queen")


def test_a_missing_file_raises_as_open_does(tmp_path):
    with pytest.raises(FileNotFoundError) as expected:
        open(tmp_path / "data").close()
    with pytest.raises(FileNotFoundError) as caught:
        gridrush.solve_file(tmp_path / "data")
    assert caught.value.errno == expected.value.errno
    assert sys.platform == "win32" or str(caught.value) == str(expected.value)


def test_a_dtype_with_axes_of_its_own_is_refused():
    for call in lambda **how: gridrush.distances("S.F", **how), lambda **how: GRID.nearest((0, 0), **how):
        with pytest.raises(TypeError, match="a single number"):
            call(dtype="(2,)i4")


@pytest.mark.parametrize("function", [gridrush.distances, gridrush.best_moves])
def test_out_cannot_be_the_boards(function):
    boards = gridrush.generate("queen-open", 2, shape=(4, 4))
    with pytest.raises(ValueError, match="out must not share memory"):
        function(boards, out=boards)


def test_a_board_without_a_start_names_the_calls_that_take_it():
    with pytest.raises(gridrush.InputError, match=r"no start.*to_goal=True"):
        gridrush.distances(gridrush.boards(np.zeros((2, 2)), None, (0, 0), "maze"))


def test_a_broken_file_is_located(tmp_path):
    (tmp_path / "data").write_text("1 2\nSF\n1 3\nS?F\n")
    with pytest.raises(gridrush.InputError, match="data:4:2: case 2: stray") as caught:
        gridrush.solve_file(tmp_path / "data")
    assert caught.value.case == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on the address space")
def test_a_search_without_memory_raises():
    script = """
import resource, numpy as np, gridrush
board = np.full((1, 4000, 4000), ord("."), np.uint8)
board[0, 0, 0] = ord("0")
grid = gridrush.Map(board[0] == 0, "maze")
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + (70 << 20), -1))
for function in gridrush.solve, gridrush.paths, gridrush.distances, lambda _: grid.distances((0, 0)):
    try:
        function(board)
    except MemoryError:
        print("raised")
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "raised\n" * 4


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on the address space")
def test_a_case_of_a_file_without_memory_raises(tmp_path):
    (tmp_path / "data").write_text("2000 2000\n0" + ("." * 1999 + "\n.") * 1999 + "." * 1999)
    script = """
import resource, gridrush
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + (120 << 20), -1))
try:
    gridrush.solve_file("data", 1)
except MemoryError as error:
    print(error)
"""
    message = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=tmp_path)
    assert message.startswith("data:1:1: case 1: this case may need")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on the address space")
def test_boards_of_varying_size_that_outgrow_the_memory_raise():
    script = """
import resource, numpy, gridrush
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + (100 << 20), -1))
for family in "queen-small", "queen-thin", "queen-skewed":
    try:
        gridrush.generate(family, 2 * 10**6, threads=2)
    except MemoryError:
        print("raised")
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "raised\n" * 3
